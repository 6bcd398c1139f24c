import sys

import pytest

from qiaopin.decoder.model import load_model
from qiaopin.ui.cli.main import main


@pytest.fixture
def run(tiny_store, tmp_path, monkeypatch, capsys):
    model = load_model(tiny_store)
    monkeypatch.setattr("qiaopin.decoder.model.load_model", lambda: model)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["qiaopin", "dict", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return err if stop.value.code else out

    return run


def test_words(run):
    assert run("add", "乐芸行", "yue", "yun", "hang", "--tag", "nt") == "乐芸行\tyue yun hang\n"
    run("add", "-好-")
    assert run("list") == "-好-\thao\t\town\n乐芸行\tyue yun hang\tnt\town\n"
    run("remove", "乐芸行", "yue'yun'hang")
    assert run("list", "yue") == ""
    assert run("add", "你好", "ni") == "qiaopin: Cannot add it: 你好 needs 2 syllables, not 1.\n"


def test_dictionaries(run, tmp_path):
    (tmp_path / "a.csv").write_text("词库,ci ku\n策略,ce\n世界,shi jie\n", "utf-8")
    assert run("import", "a.csv").splitlines() == [
        "a.csv (CSV): took 2 words and 0 phrases; skipped 1.",
        "Skipped a.csv:2: 策略 needs 2 syllables, not 1.",
    ]
    run("export", "out.dict.yaml")
    assert "词库\tci ku\t1\n" in (tmp_path / "out.dict.yaml").read_text("utf-8")
    run("disable", "a.csv")
    assert run("dictionaries").endswith("a.csv\toff\t2\n")
    run("drop", "a.csv")
    assert "no imported dictionary 'own'" in run("drop", "own")
    assert "Cannot write" in run("export", "missing/out")


def test_phrases_and_marks(run):
    run("phrase", "add", "dz", "两\n行", "--position", "2")
    assert run("phrase", "list") == "dz\t2\t两\\n行\n"
    run("phrase", "remove", "dz")
    assert run("phrase", "list") == ""
    run("pin", "shi", "事")
    run("hide", "师姐")
    assert run("marked") == "事\tpinned\tshi\n师姐\thidden\n"
    run("restore", "事")
    assert run("marked") == "师姐\thidden\n"


def test_retrain_and_undo(run, tmp_path):
    (tmp_path / "a.txt").write_text("我的妮德门。\n妮德门很好。\n他和妮德门去北京。\n", "utf-8")
    assert "Learned from" in run("retrain", "a.txt")
    assert "nothing new" in run("retrain", "a.txt")
    assert run("retrain", "--undo") == ""
    assert "no retraining" in run("retrain", "--undo")
