import random
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from qiaopin.ime.text.paragraphs import RunningCounts, find_disputes, table_text
from qiaopin.ime.text.tokens import Token
from qiaopin.ime.text.tool import default_tool
from qiaopin.ime.text.word_table import WordRow, count_words, word_table

TEXT = "研究生命的起源很有意思"
CUTS = st.sets(st.integers(1, len(TEXT) - 1)).map(lambda cuts: sorted(cuts | {0, len(TEXT)}))


@given(CUTS, CUTS)
def test_a_token_is_disputed_unless_the_rival_has_it_too(own, other):
    tokens = [Token(TEXT[start:end], start, end) for start, end in pairwise(own)]
    disputes = find_disputes(tokens, [TEXT[start:end] for start, end in pairwise(other)])
    assert set(disputes) == {start for start, _end in set(pairwise(own)) - set(pairwise(other))}


def test_a_dispute_shows_the_rivals_cut():
    tokens = [Token("研究", 0, 2), Token("生命", 2, 4), Token("的", 4, 5)]
    assert find_disputes(tokens, ["研究生", "命", "的"]) == {0: "研究生 / 命", 2: "研究生 / 命"}


def test_running_counts_equal_a_fresh_count():
    chance, counts = random.Random(1), RunningCounts(default_tool)
    lines = ["我们去北京。\n", "北京欢迎你！\n", "\n", "他在银行工作。\n"]
    for _step in range(20):
        paragraphs = chance.choices(lines, k=chance.randrange(8))
        fresh = word_table(count_words(default_tool().tag("".join(paragraphs))))
        assert counts.table(paragraphs) == fresh


def test_a_word_never_becomes_a_formula():
    text = table_text([WordRow("=1,2", "m", 1, 0.5)], ",")
    assert text.splitlines()[1] == '"\'=1,2",m,1,0.500000'
