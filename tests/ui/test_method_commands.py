import random
import subprocess
import sys

import pytest
from click.testing import CliRunner
from tiny_model import DICTIONARY, TEXT

from qiaopin import QiaopinError, TextTool
from qiaopin.data.folders import cache_folder
from qiaopin.ime.comparison import text_models
from qiaopin.ime.comparison.results import chosen_methods
from qiaopin.ime.comparison.split import split_treebanks, text_of
from qiaopin.lm.tagging import methods
from qiaopin.lm.tagging.model_files import load_arrays, to_lines
from qiaopin.lm.tagging.vocabulary import Vocabulary
from qiaopin.ui.cli.main import cli

SLOTS = "我/r 我们/r 他/r", "现在/d 先/d 再/d", "去/v 想/v", "北京/ns 西安/ns 学校/n 机场/n 南京/ns"


@pytest.fixture
def qiaopin(tmp_path, monkeypatch):
    """Runs a command here, among small files, with an empty lexicon for taggers."""
    monkeypatch.chdir(tmp_path)
    chance = random.Random(0)
    bank = (" ".join(chance.choice(slot.split()) for slot in SLOTS) for _ in range(300))
    (tmp_path / "bank.txt").write_text("\n".join(bank), encoding="gbk")
    (tmp_path / "words.txt").write_text(DICTIONARY.replace("|", "\n"), encoding="utf-8")
    (tmp_path / "text.txt").write_text(TEXT, encoding="utf-16")
    (tmp_path / "empty.txt").touch()
    (tmp_path / "bad.txt").write_text("我/r 去/v\n我/r 去 学校/n\n", encoding="utf-8")
    lexicon = TextTool().model.lexicon.word_classes[:1]
    no_words = Vocabulary(TextTool().model.characters, [], lexicon, lexicon)
    for module in methods, text_models:
        monkeypatch.setattr(module, "shipped_lexicon", lambda: no_words)

    def run(line):
        result = CliRunner().invoke(cli, line, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.mark.parametrize(
    "options",
    [
        "--order 1",
        "--smoothing laplace",
        "--smoothing additive --delta 0.5 --order 2",
        "--smoothing good-turing --order 1",
        "--method hmm",
        "--method neural --window 2 --epochs 1",
    ],
)
def test_convert_takes_what_train_lm_wrote(qiaopin, options):
    qiaopin(f"train lm --lexicon words.txt --output model {options} text.txt")
    fast = "" if "neural" in options else "--fast"
    assert qiaopin(f"convert {fast} --model model -n 1 womenxianzaiqubeijing") == "我们现在去北京\n"


def test_nearest_lists_words_with_their_cosines(qiaopin):
    qiaopin("train lm --lexicon words.txt --output model --method neural text.txt")
    rows = [line.split("\t") for line in qiaopin("nearest 北京 --model model -n 3").splitlines()]
    cosines = [float(cosine) for word, cosine in rows if word in TEXT and word != "北京"]
    assert 1 >= cosines[0] >= cosines[1] >= cosines[2]


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ("--method hmm", "hmm"),
        ("--method maxent --optimiser iis", "maxent-iis"),
        ("--method svm --kernel rbf", "svm-rbf"),
    ],
)
def test_train_tagger_follows_its_options(qiaopin, tmp_path, options, method):
    qiaopin(f"train tagger --output model {options} bank.txt")
    assert to_lines(load_arrays(tmp_path / "model")["method"]) == [method]
    assert [token.tag for token in TextTool("model").tag("我们先去机场")] == ["r", "d", "v", "n"]


def test_segment_follows_its_method():
    command = [sys.executable, "-m", "qiaopin.ui", "segment", "--method", "forward"]
    assert subprocess.check_output(command, input="研究生命\n", encoding="utf-8") == "研究生 命\n"


def test_compare_writes_a_table_and_a_plot(qiaopin, tmp_path, tiny_store, monkeypatch):
    monkeypatch.setenv("QIAOPIN_CACHE", str(tmp_path / "cache"))
    chosen = "hmm,neural,katz,kneser-ney,forward,crf,svm-poly --order 2 --kernel-sentences 30"
    output = qiaopin(f"compare bank.txt --model {tiny_store} --output out --methods {chosen}")
    assert output == (tmp_path / "out/comparison.md").read_text(encoding="utf-8")
    assert (tmp_path / "out/comparison.png").read_bytes().startswith(b"\x89PNG")
    language, failure, segmenters, taggers = output.split("\n\n")
    assert failure.startswith("- katz 2-gram: The counts are too sparse")
    assert list(rows_of(language)) == ["kneser-ney 2-gram", "hmm", "neural"]
    for perplexity, error, *_costs in rows_of(language).values():
        assert 1.8 < perplexity < 2.5  # 90 equally likely sentences, of 5.7 characters and an end
        assert error < 10
    assert {name: row[0] for name, row in rows_of(segmenters).items()} == dict.fromkeys(
        ["forward", "hmm", "crf"], 100
    )
    assert {name: row[1] for name, row in rows_of(taggers).items()} == dict.fromkeys(
        ["hmm", "svm-poly, 30 sentences", "crf"], 100
    )
    assert len(list(cache_folder().iterdir())) == 1  # the tiny store's, and no trial model's


def rows_of(table):
    rows = [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]
    return {name: [float(cell.replace(",", "")) for cell in cells] for name, *cells in rows}


def test_no_sentence_is_on_both_sides_of_the_split(qiaopin, tmp_path):
    train, test = split_treebanks([tmp_path / "bank.txt"], [])
    assert len(train) + len(test) == 300
    assert not set(map(text_of, train)) & set(map(text_of, test))


def test_f1_counts_spans_and_tags():
    gold = [[("上海", "ns"), ("浦东", "ns"), ("开发", "v")]]
    found = [[("上海", "ns"), ("浦", "n"), ("东", "f"), ("开发", "n")]]
    assert text_models.f1(gold, found, with_tags=False) == pytest.approx(400 / 7)
    assert text_models.f1(gold, found, with_tags=True) == pytest.approx(200 / 7)


def test_a_method_is_named_alone_or_with_its_family():
    wanted = {"lm": ["hmm"], "segmenter": ["hmm"], "tagger": ["hmm", "crf"]}
    assert chosen_methods(["tagger:crf", "hmm"]) == wanted


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train lm --lexicon words.txt --output m --smoothing katz text.txt", "too sparse"),
        ("train lm --lexicon words.txt --output m --method hmm empty.txt", "no Chinese text"),
        ("train lm --lexicon words.txt --output m --method neural empty.txt", "no Chinese text"),
        ("train lm --output text.txt text.txt", "is also an input"),
        ("train lm --output m --delta 1 text.txt", "--delta goes with --smoothing additive"),
        ("train lm --output m --epochs 1 text.txt", "--epochs goes with --method neural"),
        ("train tagger --output m --kernel rbf bank.txt", "--kernel goes with --method svm"),
        ("train tagger --output m --method memm empty.txt", "no tagged sentences"),
        ("nearest 北京 --model {store}", "holds no network"),
        ("compare", "at least one file"),
        ("compare bad.txt", "bad.txt:2"),
        ("compare --text empty.txt", "too little text"),
        ("compare --text text.txt --methods crf", "need a treebank"),
        ("compare bank.txt --methods best", "'best' is not one of the methods"),
        ("compare bank.txt --methods katz --model {store}", "too sparse"),
    ],
)
def test_what_cannot_be_done_is_explained(qiaopin, tmp_path, tiny_store, line, cause):
    with pytest.raises(QiaopinError, match=cause):
        qiaopin(line.format(store=tiny_store.as_posix()))
    assert not (tmp_path / "m").exists()
