import json
import subprocess
import sys

import pytest
from tiny_model import DICTIONARY, TEXT


@pytest.fixture
def qiaopin(tmp_path):
    (tmp_path / "words.txt").write_text(DICTIONARY.replace("|", "\n"), encoding="utf-8")
    (tmp_path / "text.txt").write_bytes(TEXT.replace("\n", "\r\n").encode("gbk"))

    def run(line):
        command = [sys.executable, "-m", "qiaopin.ui", *line.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run


def test_a_model_is_trained_exported_mixed_used_and_measured(qiaopin, tmp_path):
    (tmp_path / "other.txt").write_text("师姐和平。" * 9, encoding="utf-8")
    train = "train lm --lexicon words.txt --output"
    assert qiaopin(f"{train} a.sqlite --arpa a.arpa text.txt").returncode == 0
    assert qiaopin(f"{train} b.sqlite --part 0.2 a.arpa other.txt").returncode == 0
    converted = [
        qiaopin(f"convert --fast -n 1 --model {name}.sqlite shijieheping").stdout for name in "ab"
    ]
    assert converted == ["世界和平\n", "师姐和平\n"]
    figures = json.loads(qiaopin("eval --fast --json --model a.sqlite other.txt").stdout)
    assert (figures["clauses"], figures["character_error"], figures["first_right"]) == (9, 50, 0)
    assert not list(tmp_path.glob("*.counts"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train lm --lexicon words.txt --output m empty.txt", "no Chinese text in empty.txt"),
        ("train lm --lexicon text.txt --output m text.txt", "text.txt:2"),
        ("train lm --output m --part 0.5 nothing*", "No file matches"),
        ("train lm --output m", "at least one file"),
        ("eval --fast bad.tsv", "bad.tsv:2"),
    ],
)
def test_bad_input_gets_one_line(qiaopin, tmp_path, line, cause):
    (tmp_path / "empty.txt").write_text("hello\n")
    (tmp_path / "bad.tsv").write_text("nihao\t你好\t\tni hao\nnihao\t你好\n", encoding="utf-8")
    result = qiaopin(line)
    assert result.returncode == 1
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_damaged_scorer_gets_one_message_and_typing_goes_on(qiaopin, tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    result = qiaopin("convert -n 1 --scorer cut.zip nihao")
    assert (result.returncode, result.stdout) == (0, "你好\n")
    assert "cut.zip" in result.stderr
    assert result.stderr.count("\n") == 1
