import subprocess
import sys
from subprocess import PIPE

import pytest

QIAOPIN = [sys.executable, "-m", "qiaopin.ui"]


def run(*arguments, data=b"", cwd=None):
    done = subprocess.run([*QIAOPIN, *arguments], input=data, capture_output=True, cwd=cwd)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


@pytest.mark.parametrize(
    ("command", "encoding", "output"),
    [
        ("segment", "gbk", "我 爱 上海\n\n北京\n"),
        ("tag", "utf-16", "我/r 爱/v 上海/ns\n\n北京/ns\n"),
        ("annotate", "utf-8-sig", "我(wǒ) 爱(ài) 上海(shàng hǎi)\n\n北京(běi jīng)\n"),
    ],
)
def test_one_line_out_for_each_line_in(command, encoding, output):
    assert run(command, data="我爱上海\r\n\r北京".encode(encoding)) == (0, output, "")


def test_empty_and_binary_input():
    assert run("segment") == (0, "", "")
    assert run("tag", data=bytes(range(256))) == (1, "", "qiaopin: stdin is not a text file.\n")


def test_each_line_is_answered_before_the_next_arrives():
    with subprocess.Popen([*QIAOPIN, "segment"], stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        for line in "上海\n", "北京\n":
            process.stdin.write(line.encode())
            assert process.stdout.readline().decode() == line


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "big.txt").write_text("我爱上海\n" * 300_000, "utf-8")
    with subprocess.Popen(
        [*QIAOPIN, "segment", tmp_path / "big.txt"], stdout=PIPE, stderr=PIPE
    ) as process:
        assert process.stdout.readline().decode() == "我 爱 上海\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_trained_model_is_used(tmp_path):
    (tmp_path / "bank.txt").write_text("我爱/VERB 上海/PROPN\n" * 3, "utf-8")
    status, _, error = run("train", "tagger", "--output", "bank.txt", "bank.txt", cwd=tmp_path)
    assert (status, error) == (1, "qiaopin: The output bank.txt is also an input.\n")
    assert run("train", "tagger", "--output", "model", "bank.txt", cwd=tmp_path) == (0, "", "")
    _, output, _ = run(
        "tag", "--model", "model", "--format", "conllu", data="我爱上海".encode(), cwd=tmp_path
    )
    assert "1\t我爱\t_\tVERB\t_\t" in output
