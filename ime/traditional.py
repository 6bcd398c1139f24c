"""Traditional characters. Only the output changes: the model and the user's data do not."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby

from qiaopin.data.tables import shipped_table
from qiaopin.ime.candidates import Candidate

_REGIONS = {"taiwan": "tw", "hongkong": "hk"}


class Traditional:
    def __init__(self, forms: str) -> None:
        from opencc import OpenCC

        region = _REGIONS[forms]
        self._of_word = lru_cache(maxsize=4096)(OpenCC(f"s2{region}").convert)
        self._regional = OpenCC(f"t2{region}").convert
        self._simplified = lru_cache(maxsize=4)(OpenCC(f"{region}2s").convert)
        self._forms = shipped_table("forms").by_key

    def simplified(self, text: str) -> str:
        # An application may cut its text inside a surrogate pair, which OpenCC cannot take.
        return str(self._simplified(text.encode(errors="ignore").decode()))

    def text(self, words: Iterable[str]) -> str:
        """Word by word, so that 带头|发言 is not read as holding 头发.

        Lone characters are taken together, since 只 needs the 一 before it.
        """
        runs = groupby(words, key=lambda word: len(word) == 1)
        parts = [part for lone, run in runs for part in (["".join(run)] if lone else run)]
        return "".join(map(self._of_word, parts))

    def candidates(self, simplified: Iterable[Candidate]) -> Iterator[Candidate]:
        """Each candidate converted, and each form of a single character: 後 and 后."""
        for candidate in simplified:
            if candidate.note:  # looked up by its shape, so wanted in that very shape
                yield candidate
                continue
            words = [word.text for word in candidate.words()] or [candidate.text]
            yield replace(candidate, text=self.text(words))
            for form in self._forms.get(candidate.text, "").split():
                yield replace(candidate, text=self._regional(form))


def simplified(candidate: Candidate) -> Candidate:
    """The candidate as it was before any conversion, which is how the user's data knows it."""
    return replace(candidate, text="".join(w.text for w in candidate.words()) or candidate.text)


@cache
def traditional_in(forms: str) -> Traditional:
    return Traditional(forms)
