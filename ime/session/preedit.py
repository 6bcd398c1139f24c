"""The keys as the typist sees them: cut into syllables, with slips corrected."""

from qiaopin.decoder.spelling_table import Kind
from qiaopin.decoder.syllable_graph import SEPARATOR
from qiaopin.ime.converter import Conversion

_SLIP, _LITERAL = Kind.SLIP, Kind.LITERAL


def shown_keys(conversion: Conversion, caret: int) -> tuple[str, int]:
    """The text and the caret's place in it. Away from the end, the caret needs the real keys."""
    keys = conversion.keys
    corrects = caret == len(keys)
    text, gaps, last_kind = "", 0, None
    for start, end, syllable, kind in conversion.spelt():
        if start and keys[start - 1] != SEPARATOR and not (kind is last_kind is _LITERAL):
            text += " "
            gaps += start < caret
        if kind is _SLIP and corrects:
            text += syllable + SEPARATOR * (keys[end - 1] == SEPARATOR)
        else:
            text += keys[start:end]
        last_kind = kind
    return text, len(text) if corrects else caret + gaps
