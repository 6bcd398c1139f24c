"""Web and mail addresses, whose marks must stay in the keys rather than commit them."""

import re

_PROTOCOL = r"(?:www|ftp)\.|(?:https?|ftp|file|mailto):"
ADDRESS = rf"(?<![a-zA-Z0-9])(?i:{_PROTOCOL}|[a-z0-9._-]{{1,64}}@)[!-~]+"  # a whole one in a line

_START = re.compile(rf"{_PROTOCOL}|[a-z0-9]+@", re.IGNORECASE)
_NOT_PINYIN = re.compile(r"[^A-Za-z0-9';]|^v\d")


def starts_address(keys: str) -> bool:
    return _START.fullmatch(keys) is not None


def is_verbatim(keys: str) -> bool:
    """Whether the keys hold what pinyin never does, as in `a.b` or `v2ex`, so stay as typed."""
    return not keys.isalpha() and _NOT_PINYIN.search(keys) is not None


def awaits_domain(context: str) -> bool:
    """Whether a mail address is under way, as after `12345@`."""
    return context.endswith("@") and context[-2:].isascii() and context[-2:-1].isalnum()
