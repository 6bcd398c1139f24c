"""Web and mail addresses, whose marks must stay in the keys rather than commit them."""

import re

_PROTOCOL = r"(?:www|ftp)\.|(?:https?|ftp|file|mailto):"
ADDRESS = rf"(?<![a-zA-Z0-9])(?i:{_PROTOCOL}|[a-z0-9._-]{{1,64}}@)[!-~]+"  # a whole one in a line

_START = re.compile(rf"{_PROTOCOL}|[a-z0-9]+@", re.IGNORECASE)
_MARK = re.compile(r"[^A-Za-z0-9';]")


def starts_address(keys: str) -> bool:
    return _START.fullmatch(keys) is not None


def is_verbatim(keys: str) -> bool:
    """Whether the keys hold a mark that pinyin never does, and so stand for themselves."""
    return not keys.isalpha() and _MARK.search(keys) is not None
