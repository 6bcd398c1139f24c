import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

import qiaopin
from qiaopin.data import model_store
from qiaopin.ime.settings import save_settings, settings_file
from qiaopin.ui.cli.main import cli


@pytest.fixture
def run(tiny_store):
    def run(command, *arguments, stdin=None):
        arguments = [command, "--fast", "--model", str(tiny_store), *arguments]
        return CliRunner().invoke(cli, arguments, stdin, catch_exceptions=False).stdout.splitlines()

    return run


@pytest.mark.parametrize(
    ("arguments", "best"),
    [
        (["nihao"], "你好"),
        (["ni", "hao"], "你好"),
        (["ta", "--context", "妹妹，"], "她"),
        (["bzj;", "--scheme", "sogou"], "北京"),
        (["lanjin", "--fuzzy", "n-l,in-ing"], "南京"),
        (["toufa", "--traditional"], "頭髮"),
        (['"nihao",3.5shijie.'], "“你好”，3.5世界。"),
        (["nihao, zaijian"], "你好，再见"),
        (["hello world"], "hello world"),
        (["wo yong www.a.cn/ni"], "我用 www.a.cn/ni"),
        (["v12"], "壹拾贰元整"),
        (["nihaoshijie" * 90], "你好世界" * 90),
    ],
    ids=lambda value: str(value)[:30],
)
def test_convert(run, arguments, best):
    assert run("convert", "-n", "1", *arguments) == [best]


def test_convert_answers_each_line_of_stdin(run):
    assert len(run("convert", "ni")) == 5
    stdin = "nihao\r\n\r\n你好ma\r\n".encode("gbk")
    assert run("convert", stdin=stdin) == ["你好", "", "你好吗"]


def test_keystrokes_keep_lines_paired_and_store_nothing(run, home):
    answers = run("convert", "--keystrokes", stdin="ta\t妹妹，\n\n12\nta\n")
    assert re.fullmatch(r"她 他\t\d+,\d+", answers[0])
    assert answers[1:3] == ["\t", "\t"] and answers[3].startswith("他 她")
    assert list(home.iterdir()) == []


def test_type_learns_for_the_next_command(run):
    assert run("type", "shijian{Pick:实践}") == ["实践"]
    assert run("convert", "shijian", "-n", "1") == ["实践"]


def test_type_as_json_and_from_stdin(run):
    (answer,) = run("type", "--json", "-n", "1", "wo,nihao")
    assert json.loads(answer) == {"committed": "我，", "preedit": "ni hao", "candidates": ["你好"]}
    assert run("type", "-", stdin="{Shift}a{Enter}b\nni{Space}\n") == ["a\\nb", "你"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--scheme", "wubi"], "wubi"),
        (["--fuzzy", "b-p"], "b-p"),
        (["--model", "absent.sqlite"], "absent.sqlite"),
        (["--keystrokes"], "stdin"),
    ],
)
def test_bad_options_name_their_cause(run, arguments, cause):
    with pytest.raises(qiaopin.QiaopinError, match=cause):
        run("convert", "ni", *arguments)


def test_a_wrong_setting_stops_a_command(run):
    settings_file().write_text("page_size = 0")
    with pytest.raises(qiaopin.QiaopinError, match="page_size"):
        run("convert", "ni")


def test_a_home_that_cannot_be_made_is_named(run, home):
    home.write_text("a file")
    with pytest.raises(qiaopin.QiaopinError, match="Cannot create the folder"):
        run("type", "ni")


def test_a_process_answers_as_it_reads_and_outlives_a_damaged_scorer(tiny_store, tmp_path):
    (scorer := tmp_path / "scorer.zip").write_text("damaged")
    command = [sys.executable, "-m", "qiaopin.ui", "type", "-", "--model", tiny_store]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*command, "--scorer", scorer], encoding="utf-8", **pipes) as process:
        print("nihao{Space}", file=process.stdin, flush=True)
        assert process.stdout.readline() == "你好\n"
        (message,) = process.communicate()[1].splitlines()
    assert "scorer.zip" in message and process.returncode == 0


def test_the_python_api(tiny_store, monkeypatch):
    monkeypatch.setattr(model_store, "SHIPPED_STORE", tiny_store)
    save_settings({"neural_scorer": False})
    assert qiaopin.convert("ta", context="妹妹，", n=2) == ["她", "他"]
    assert qiaopin.convert("") == qiaopin.convert("ni", n=0) == []
    assert qiaopin.replay(qiaopin.Session(), "nihao{Space}").committed == "你好"
