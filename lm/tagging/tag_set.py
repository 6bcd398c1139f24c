"""The shipped model's tags, and how Universal Dependencies' tags map to them."""

from qiaopin.data.language import N_
from qiaopin.lm.tagging.units import ADDRESS, EMOJI, NUMBER, PUNCTUATION

TAG_NAMES = {
    "n": N_("noun"),
    "nr": N_("person"),
    "ns": N_("place"),
    "nt": N_("organisation"),
    "nz": N_("other name"),
    "v": N_("verb"),
    "a": N_("adjective"),
    "d": N_("adverb"),
    "p": N_("preposition"),
    "f": N_("localiser"),
    "c": N_("conjunction"),
    "u": N_("particle"),
    "m": N_("numeral"),
    "q": N_("classifier"),
    "r": N_("pronoun"),
    "y": N_("modal particle"),
    "x": N_("foreign or other"),
    "w": N_("punctuation"),
}
TAGS = tuple(TAG_NAMES)
WHITESPACE_TAG = "w"

# The tag of a token that is one unit of such a kind needs no model.
TAGS_OF_KINDS = {NUMBER: "m", ADDRESS: "x", EMOJI: "x", PUNCTUATION: "w"}

# The two schemes draw their lines differently, so a universal tag only narrows the choice.
_FROM_UNIVERSAL = {
    "ADJ": "a v m n",
    "ADP": "p f v c",
    "ADV": "d c r",
    "AUX": "v u y d",
    "CCONJ": "c",
    "DET": "r m",
    "INTJ": "y",
    "NOUN": "n q f",
    "NUM": "m",
    "PART": "u y d",
    "PRON": "r",
    "PROPN": "nr ns nt nz x",
    "PUNCT": "w",
    "SCONJ": "c p u",
    "SYM": "w x",
    "VERB": "v",
}
UNIVERSAL_TAGS = frozenset({*_FROM_UNIVERSAL, "X"})
_MODAL_PARTICLES = frozenset("吗呢吧啊呀啦嘛哦喔噢哈呗咯啰嘞哟哇喽耶")


def possible_tags(word: str, tag: str) -> tuple[str, ...]:
    """Which of our tags a word may have, given one of ours or a universal one."""
    if tag in TAG_NAMES:
        return (tag,)
    if word in _MODAL_PARTICLES:
        return ("y",)
    if word == "谢谢":
        return ("v",)
    if tag == "INTJ" and len(set(word)) > 1:  # greetings, such as 再见
        return ("v", "a", "y")
    return tuple(_FROM_UNIVERSAL[tag].split()) if tag in _FROM_UNIVERSAL else TAGS
