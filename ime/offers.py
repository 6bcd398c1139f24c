"""The candidates for some keys, from the decoder and every other source, in order."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from qiaopin.decoder.spelling_table import Kind
from qiaopin.ime.backend import Backend
from qiaopin.ime.candidates import Candidate
from qiaopin.ime.converter import Conversion
from qiaopin.ime.schemes import FULL_PINYIN
from qiaopin.ime.sources import ranking
from qiaopin.ime.sources.addresses import is_verbatim
from qiaopin.ime.sources.dates import DATE_KEYS
from qiaopin.ime.sources.formulas import FORMULA, results
from qiaopin.ime.sources.prediction import next_words
from qiaopin.ime.sources.shapes import characters_shaped

CONTEXT_LENGTH = 64  # characters that can matter to a conversion
_SHORT_KEYS = 24  # no word, name or code of the other sources is longer
_PREDICTIONS = 9
_FUZZY = int(Kind.FUZZY)


class Offer(NamedTuple):
    candidates: Iterator[Candidate]  # at least one; the first covers all the keys
    conversion: Conversion | None = None  # none if the keys are not pinyin


def offer(backend: Backend, keys: str, context: str, traditional: bool, caret: int = 0) -> Offer:
    """With the `caret` between two syllables, words that end there come right after the first."""
    conversion = None
    candidates: Iterator[Candidate]
    if is_formula(backend, keys):
        candidates = (Candidate(text, len(keys)) for text in [*results(keys[1:]), keys])
    elif is_verbatim(keys):
        return as_typed(keys)
    else:
        context = plain_context(backend, context, traditional)
        conversion = backend.converter.convert(keys, context)
        candidates = conversion.candidates()
        if 0 < caret < len(keys) and any(part.end == caret for part in conversion.spelt()):
            before = backend.converter.convert(keys[:caret], context).candidates()
            candidates = _distinct(chain(islice(candidates, 1), before, candidates))
        if shapes := _shapes(backend, keys):
            candidates, conversion = _with_shapes(backend, keys, shapes, candidates), None
        elif len(keys) <= _SHORT_KEYS and conversion.paths:
            candidates = _with_other_sources(backend, conversion, candidates)
        candidates = _whole_first(keys, backend.memory.arrange(keys, context, candidates))
    return Offer(_in_script(backend, candidates, traditional), conversion)


def as_typed(keys: str) -> Offer:
    return Offer(iter([Candidate(keys, len(keys))]))


def front_half(backend: Backend, keys: str, context: str, traditional: bool) -> Candidate:
    """The best words for about half of the keys, chosen with the other half in view."""
    half = len(keys) // 2
    conversion = backend.converter.convert(keys, plain_context(backend, context, traditional))
    words = tuple(word for word in next(conversion.candidates()).words() if word.start < half)
    if not words or words[-1].end == len(keys):  # separators can stretch a word to any length
        return next(offer(backend, keys[:half], context, traditional).candidates)
    front = Candidate("".join(word.text for word in words), words[-1].end, lambda: words)
    return next(_in_script(backend, iter([front]), traditional))


def predictions(backend: Backend, context: str, traditional: bool) -> list[Candidate]:
    context = plain_context(backend, context, traditional)
    words = next_words(backend.converter.decoder, context)
    candidates = backend.memory.arrange("", context, (Candidate(word, 0) for word in words))
    return list(islice(_in_script(backend, candidates, traditional), _PREDICTIONS))


def is_formula(backend: Backend, keys: str) -> bool:
    return _has_prefix(backend, keys, "v") and FORMULA.fullmatch(keys, 1) is not None


def _whole_first(keys: str, candidates: Iterator[Candidate]) -> Iterator[Candidate]:
    """The user may have pinned a shorter candidate, or hidden every whole one."""
    shorter: list[Candidate] = []
    for candidate in islice(candidates, ranking.LATER):
        if candidate.end == len(keys):
            return chain([candidate], shorter, candidates)
        shorter.append(candidate)
    return chain(as_typed(keys).candidates, shorter, candidates)


def _has_prefix(backend: Backend, keys: str, prefix: str) -> bool:
    """In shuangpin the small letter is an initial, so the prefix is its capital."""
    return keys.startswith(prefix if backend.scheme is FULL_PINYIN else prefix.upper())


def plain_context(backend: Backend, context: str, traditional: bool) -> str:
    context = context[-CONTEXT_LENGTH:]
    return backend.traditional().simplified(context) if traditional else context


def _in_script(
    backend: Backend, candidates: Iterator[Candidate], traditional: bool
) -> Iterator[Candidate]:
    return _distinct(backend.traditional().candidates(candidates)) if traditional else candidates


def _shapes(backend: Backend, keys: str) -> list[Candidate]:
    if not _has_prefix(backend, keys, "u") or len(keys) < 2:
        return []
    found = characters_shaped(keys[1:]).items()
    return [Candidate(character, len(keys), note=pinyin) for character, pinyin in found]


def _with_shapes(
    backend: Backend, keys: str, shapes: list[Candidate], converted: Iterator[Candidate]
) -> Iterator[Candidate]:
    """An English word such as `up` or `use` keeps its first letter, and the first place."""
    word = backend.english and backend.english.word(keys, common=True)
    words = [ranking.latin(word, len(keys))] if word else []
    return _distinct(chain(words, shapes, converted))


def _with_other_sources(
    backend: Backend, conversion: Conversion, candidates: Iterator[Candidate]
) -> Iterator[Candidate]:
    keys, english = conversion.keys, backend.english
    head = list(islice(candidates, ranking.ASIDE))
    kinds = conversion.paths[0].pieces["kind"].tolist()
    is_whole_pinyin = max(kinds) <= _FUZZY
    placed = ranking.names(english, keys, head[0])
    if english and len(keys) > 1:
        placed += ranking.english_words(english, keys, kinds)
        placed += ranking.english_parts(english, conversion, not is_whole_pinyin)
    if keys in DATE_KEYS:
        placed += ranking.today(keys, backend.scheme is not FULL_PINYIN)
    if is_whole_pinyin:
        placed += ranking.symbols_named(backend.symbols, [c for c in head if c.end == len(keys)])
    candidates = chain(head, candidates)
    return _distinct(ranking.merged(candidates, placed)) if placed else candidates


def _distinct(candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    seen = set()
    for candidate in candidates:
        if candidate.text not in seen:
            seen.add(candidate.text)
            yield candidate
