import re
import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def run(capsys):
    def output_of(name):
        runpy.run_path(str(EXAMPLES / f"{name}.py"))
        return capsys.readouterr().out.splitlines()

    return output_of


def numbers(line):
    return list(map(float, re.findall(r"[\d.]*\d", line)))


def test_the_casino_gives_up_its_dice(run):
    fair, loaded, viterbi, *_picture = run("dishonest_casino")
    assert numbers(fair) == pytest.approx([1 / 6] * 6 + [0.98], abs=0.02)
    assert numbers(loaded) == pytest.approx([0.1] * 5 + [0.5, 0.96], abs=0.03)
    assert numbers(viterbi)[0] >= 80


def test_the_segmenters_agree_on_the_easy_sentence_and_part_on_a_hard_one(run):
    lines = run("segmenters")
    easy, hard = (dict(map(str.split, lines[first : first + 7])) for first in (0, 8))
    assert easy.pop("hmm").endswith("/开发/与/法制/建设/同步")  # it knows no words
    assert set(easy.values()) == {"上海/浦东/开发/与/法制/建设/同步"}
    assert hard["forward"] == "研究生/命/的/起源"
    assert hard["backward"] == hard["probable"] == hard["crf"] == "研究/生命/的/起源"


def test_label_bias_misleads_the_memm_and_not_the_crf(run):
    memm, crf = run("label_bias")
    assert memm.startswith("MEMM reads rob as rib")
    assert crf.startswith("CRF reads rob as rob")
    assert numbers(memm)[0] > 20 > 8 > numbers(crf)[0]
