"""Long text in pieces small enough to stay in the processor's cache."""

import re
from collections.abc import Iterator

MAX_PASSAGE = 1 << 12  # characters

# Where to break an over-long line, best first. No token runs across any but the last of these.
_BREAKS = [
    re.compile(r".*[。！？](?=[一-鿿“])", re.DOTALL),
    re.compile(r".*[，、；：](?=[一-鿿])", re.DOTALL),
    re.compile(r".*\s(?=\S)", re.DOTALL),
]


def passages(text: str, *, is_whole: bool = True) -> Iterator[str]:
    """Whole lines, or the parts of a longer one; a line breaks alike wherever it stands.

    If the text is not whole, what follows its last full passage is left out.
    """
    start = 0
    while start < len(text):
        limit = start + MAX_PASSAGE
        if limit >= len(text) and is_whole:
            end = len(text)
        else:
            end = text.rfind("\n", start, limit) + 1 or text.rfind("\r", start, limit - 1) + 1
            if not end and limit > len(text):
                return
            end = end or _break_line(text, start, limit)
        yield text[start:end]
        start = end


def _break_line(text: str, start: int, limit: int) -> int:
    found = filter(None, (pattern.match(text, start, limit) for pattern in _BREAKS))
    return next((match.end() for match in found), limit - (text[limit - 1] == "\r"))
