import pytest

from qiaopin import QiaopinError
from qiaopin.data.syllables import INTERJECTIONS, SYLLABLE_IDS, SYLLABLES, split_syllable
from qiaopin.decoder.decoder import Decoder
from qiaopin.decoder.model import load_model
from qiaopin.ime.converter import Converter
from qiaopin.ime.schemes import SCHEMES, find_scheme
from qiaopin.ime.spellings import spelling_table
from qiaopin.lm.ngram.training import Part, Recipe, train_ngrams
from qiaopin.lm.ngram.word_list import words_of_dictionary

FINALS = """ai an ang ao ei en eng ia ian iang iao ie in ing iong iu ong ou
    ua uai uan uang ue ui un uo v ve""".split()  # noqa: SIM905
WITHOUT_INITIAL = ["a", "o", "e", "ai", "an", "ao", "ei", "en", "er", "ou", "ang", "eng"]
# The keys for zh, ch and sh, for FINALS, and for WITHOUT_INITIAL.
CHARTS = {
    "xiaohe": ("viu", "djhcwfgxmlnpbksqszxkrltvyovt", "aa oo ee ai an ao ei en er ou ah eg"),
    "ziranma": ("viu", "ljhkzfgwmdcxnysqsbwyrdtvpovt", "aa oo ee ai an ao ei en er ou ah eg"),
    "microsoft": ("viu", "ljhkzfgwmdcxn;sqsbwyrdtvpoyv", "oa oo oe ol oj ok oz of or ob oh og"),
    "sogou": ("viu", "ljhkzfgwmdcxn;sqsbwyrdtvpoyt", "oa oo oe ol oj ok oz of or ob oh og"),
    "abc": ("aev", "ljhkqfgdwtzxcysrsbdcptmmnovm", "oa oo oe ol oj ok oq of or ob oh og"),
    "ziguang": ("uai", "prsqkwtxfgbdy;hjhzxylgnnmovn", "oa oo oe op or oq ok ow oj oz os ot"),
}


def character_for(syllable):
    return chr(0x4E00 + SYLLABLE_IDS[syllable])


@pytest.fixture(scope="module")
def one_character_a_syllable(tmp_path_factory):
    folder = tmp_path_factory.mktemp("syllables")
    words, text, store = folder / "words.txt", folder / "text.txt", folder / "model.sqlite"
    words.write_text("".join(f"{character_for(s)} {s}\n" for s in SYLLABLES), encoding="utf-8")
    text.write_text("\n".join(map(character_for, SYLLABLES)), encoding="utf-8")
    train_ngrams(store, words_of_dictionary(words, False), Recipe([Part([text], 1.0)]))
    return load_model(store)


@pytest.mark.parametrize("name", CHARTS)
def test_every_syllable_can_be_typed(one_character_a_syllable, name):
    converter = Converter(Decoder(one_character_a_syllable, spelling_table(SCHEMES[name])))
    initials, finals, alone = CHARTS[name]
    chart = dict(zip(["zh", "ch", "sh", *FINALS], initials + finals, strict=True))
    for syllable in set(SYLLABLES) - INTERJECTIONS:
        initial, final = split_syllable(syllable)
        if initial:
            keys = chart.get(initial, initial) + chart.get(final, final)
        else:
            keys = alone.split()[WITHOUT_INITIAL.index(final)]
        texts = [candidate.text for candidate in converter.convert(keys).candidates()]
        assert character_for(syllable) in texts[:2], (syllable, keys)  # `lo` is also luo


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_layout_file_changes_its_base(tmp_path, encoding):
    text = '# 我的\r\nbase = "Xiaohe"\r\n[initials]\r\nsh = "A"\r\n[finals]\r\ning = ["k", ";"]\r\n'
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    scheme = find_scheme("mine.toml", tmp_path)
    assert scheme.keys_for("sh", "uang") == ["al"]
    assert scheme.keys_for("m", "ing") == ["mk", "m;"]
    assert scheme.uses_semicolon


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('base = "qwerty"', "base must be one of"),
        ('base = "abc"\n[finals]\nxyz = "k"', "finals.xyz"),
        ('base = "abc"\n[finals]\ning = "kk"', "finals.ing"),
        ('base = "abc"\nfinals = 3', "finals must be a table"),
        ('base = "abc"\n[vowels]', "vowels"),
        ('[finals]\ning = "k"', "syllable a"),
        ("base = ", "line 1"),
    ],
)
def test_a_wrong_layout_names_its_fault(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(QiaopinError, match=cause):
        find_scheme("mine.toml", tmp_path)
