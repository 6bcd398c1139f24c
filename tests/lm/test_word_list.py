import pytest

from qiaopin.data.errors import QiaopinError
from qiaopin.lm.ngram.word_list import words_of_dictionary


@pytest.mark.parametrize(
    "line",
    ["你好 ni'hao -0.5", "你好 Ni’Hao -0.5", "你好\tni hao\t-0.5", '"你好"\t"nǐ hǎo"\t"-0.5"'],
)
def test_a_lexicon_is_read_however_it_was_typed(tmp_path, line):
    (tmp_path / "words").write_text(line, encoding="utf-16")
    assert words_of_dictionary(tmp_path / "words", False).readings == {"你好": {"ni hao": 0.5}}


def test_a_reading_that_is_run_together_is_named(tmp_path):
    (tmp_path / "words").write_text("好 hao\n你好 nihao\n", encoding="utf-8")
    with pytest.raises(QiaopinError, match="words:2"):
        words_of_dictionary(tmp_path / "words", False)
