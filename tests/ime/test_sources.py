from datetime import datetime
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiaopin import QiaopinError
from qiaopin.data.tables import read_table, shipped_table, write_tables
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.model import load_model
from qiaopin.ime.sources.dates import dates
from qiaopin.ime.sources.english import English, is_pinyin
from qiaopin.ime.sources.formulas import results
from qiaopin.ime.sources.numbers import LIMIT, amount_in_capitals, spoken_number
from qiaopin.ime.sources.prediction import next_words
from qiaopin.ime.sources.rudeness import is_rude
from qiaopin.ime.sources.shapes import characters_shaped
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.ngram.training import Part, Recipe, train_ngrams
from qiaopin.lm.ngram.word_list import words_of_dictionary


@pytest.mark.parametrize(
    ("number", "capitals", "spoken"),
    [
        ("0", "零元整", "零"),
        ("15", "壹拾伍元整", "十五"),
        ("0.05", "伍分", "零点零五"),
        ("1409.50", "壹仟肆佰零玖元伍角", "一千四百零九点五零"),
        ("16409.02", "壹万陆仟肆佰零玖元零贰分", "一万六千四百零九点零二"),
        ("100010", "壹拾万零壹拾元整", "十万零一十"),
        ("100000001", "壹亿零壹元整", "一亿零一"),
        ("-0.995", "负壹元整", "负零点九九五"),
    ],
)
def test_numbers_in_chinese(number, capitals, spoken):
    assert amount_in_capitals(Decimal(number)) == capitals
    assert spoken_number(Decimal(number)) == spoken


def value_of(text):
    for unit, size in [("亿", 10**8), ("万", 10**4), ("千", 1000), ("百", 100), ("十", 10)]:
        high, found, low = text.partition(unit)
        if found:
            return (value_of(high) or 1) * size + value_of(low)
    return "零一二三四五六七八九".index(text[-1:])


@given(st.text("0001259", min_size=1, max_size=16).map(int))
def test_a_spoken_number_reads_back(number):
    text = spoken_number(number)
    assert number < LIMIT and value_of(text) == number and "零零" not in text


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("0.1+0.2", "0.3"),
        ("007*100", "700"),
        ("1,000/8", "125"),
        ("2/3", "0.6666666667"),
        ("-2^2", "-4"),
        ("0*-1", "0"),
        ("2^64", "18446744073709551616"),
    ],
)
def test_arithmetic(formula, value):
    assert results(formula)[:2] == [value, f"{formula}={value}"]


@pytest.mark.parametrize("formula", ["1/0", "1+", "9^9^9", "1,2", "2(3)", "1.2.3", "7//2", "0^-1"])
def test_a_formula_without_a_value_gives_nothing(formula):
    assert results(formula) == []


@given(st.integers(0, 999), st.sampled_from("+-*/"), st.integers(1, 999), st.integers(1, 99))
def test_arithmetic_agrees_with_fractions(a, sign, b, c):
    exact = eval(f"Fraction({a}){sign}Fraction({b})/{c}")
    assert abs(Fraction(results(f"{a}{sign}{b}/{c}")[0]) - exact) < Fraction(1, 10**10)


@given(st.text("0129+-*/^().,", max_size=255))
def test_any_formula_is_safe(formula):
    assert all(len(text) < 1000 for text in results(formula))


def test_dates():
    now = datetime(2030, 10, 21, 9, 5)
    assert dates("rq", now) == ["2030年10月21日", "2030-10-21", "二〇三〇年十月二十一日"]
    assert dates("sj", now)[:2] == ["09:05", "9点05分"]
    assert dates("xq", now) == ["星期一", "周一"]


def test_english_keeps_typed_capitals_and_supplies_usual_ones():
    english = English()
    assert [english.word(keys) for keys in ("github", "HELLO", "qzqz")] == ["GitHub", "HELLO", None]
    assert "Beautiful" in english.completions("Beauti")


def test_no_word_inside_a_sentence_is_also_pinyin():
    assert not any(map(is_pinyin, shipped_table("english-inner").keys))


def test_rudeness_is_seen_across_words_but_not_held_against_the_next():
    assert is_rude("傻逼") and is_rude("fucking") and is_rude("蛋", before="你这个混")
    assert not (is_rude("鸡蛋") or is_rude("class") or is_rude("今天", before="混蛋"))


def test_whole_shapes_come_before_those_that_they_begin():
    found = list(characters_shaped("hs"))
    assert found.index("十") < found.index("可")
    assert characters_shaped("hspd") == characters_shaped("hspn")


def test_tables_are_written_and_searched(tmp_path):
    file = tmp_path / "tables.zip"
    write_tables(file, {"words": [("b", "4"), ("ab", "3"), ("a", "2"), ("a", "1")]})
    table = read_table(file, "words")
    assert (table.exactly("a"), table.starting_with("a")) == (["1", "2"], ["3"])
    file.write_bytes(file.read_bytes()[:50])
    with pytest.raises(QiaopinError, match=r"tables\.zip"):
        read_table(file, "words")


def test_a_rude_word_is_not_predicted(tmp_path):
    words, text, store = tmp_path / "words.txt", tmp_path / "text.txt", tmp_path / "model.sqlite"
    words.write_text("这个 zhe'ge\n混蛋 hun'dan\n人 ren\n", encoding="utf-8")
    text.write_text("这个混蛋。这个混蛋。这个人。\n" * 3, encoding="utf-8")
    train_ngrams(store, words_of_dictionary(words, False), Recipe([Part([text], 1.0)]))
    decoder = Decoder(load_model(store), spelling_table())
    assert list(next_words(decoder, "这个")) == ["人"]
