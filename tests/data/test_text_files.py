import gzip
import io
import random

import pytest

from qiaopin.data import text_files
from qiaopin.data.errors import QiaopinError
from qiaopin.data.text_files import read_blocks, read_lines, split_lines

ENCODINGS = ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-16-be"]


class Trickle(io.BytesIO):
    """A slow pipe."""

    def read1(self, size):
        return super().read1(3)


def lines_of(data, encoding=None, stream=io.BytesIO):
    return list(split_lines(read_blocks(stream(data), "in", encoding), "in"))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "lines", [["联通和移动", "学习", "ok"], ["上海 浦东", "", "abc，好"], ["plain"]]
)
def test_every_encoding_and_line_end_reads_alike(encoding, end, lines):
    assert lines_of("".join(line + end for line in lines).encode(encoding)) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
@pytest.mark.parametrize("line", ["联通", "好，", "“好", "到哪了?", "InnoDB 存"])
def test_one_short_line_is_read_right(encoding, line):
    assert lines_of(f"{line}\n".encode(encoding)) == [line]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_slow_pipe_reads_alike(encoding):
    data = "ab\r\n上海浦东\r\n开发".encode(encoding)
    assert lines_of(data, stream=Trickle) == ["ab", "上海浦东", "开发"]


@pytest.mark.parametrize("text", ["café", "nǐ hǎo", "привет мир", "25°C ±1", "é", "😀", "a\x1b[0m"])
def test_utf8_without_hanzi_is_not_taken_for_gbk(text):
    assert lines_of(text.encode()) == [text]


def test_gbk_after_a_long_ascii_head():
    assert lines_of(b"abc\n" * 400_000 + "你好\n".encode("gbk"))[-2:] == ["abc", "你好"]


def test_a_named_encoding_is_used():
    assert lines_of("臺灣".encode("big5"), "big5") == ["臺灣"]


@pytest.mark.parametrize("encoding", ["nonsense", "base64"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(QiaopinError, match="is not an encoding"):
        lines_of(b"a", encoding)


@pytest.mark.parametrize(
    "data",
    [random.Random(0).randbytes(3000), bytes(100), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\0\1\2\3"],
)
def test_a_binary_file_is_refused(data):
    with pytest.raises(QiaopinError, match="in is not a text file"):
        lines_of(data)


@pytest.mark.parametrize("good_lines", [2, 200_000])
def test_a_bad_byte_names_its_line(good_lines):
    with pytest.raises(QiaopinError, match=f"in:{good_lines + 1}: not valid utf-8"):
        lines_of("你好\n".encode() * good_lines + b"\xff\n")


def test_a_long_line_is_whole_up_to_the_limit(monkeypatch):
    line = "长" * 1_500_000
    assert lines_of(line.encode()) == [line]
    monkeypatch.setattr(text_files, "MAX_LINE", 1_000_000)
    with pytest.raises(QiaopinError, match="more than 1,000,000"):
        lines_of(line.encode())


def test_compressed_files(tmp_path):
    file = tmp_path / "a.txt.gz"
    file.write_bytes(gzip.compress("你好\n".encode("gbk")))
    assert list(read_lines(file)) == ["你好"]
    file.write_bytes(file.read_bytes()[:-10])
    with pytest.raises(QiaopinError, match="Cannot read"):
        list(read_lines(file))
