"""Merging, splitting and tagging tokens by hand. Each is remembered, and holds in any text."""

from collections.abc import Sequence

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.user_store import cuts
from qiaopin.decoder.text.user_words import MAX_LENGTH, can_be_token
from qiaopin.ime.text.own_words import user_store


def remember_word(text: str, tag: str | None = None) -> None:
    """Keep `text` as one token, with this tag if one is given."""
    cuts.remember(user_store(), _checked(text), [(text, "_".join((tag or "").split()))])


def remember_split(pieces: Sequence[str]) -> None:
    tokens = [(piece, "") for piece in pieces if piece]
    cuts.remember(user_store(), _checked("".join(pieces)), tokens)


def forget(text: str) -> None:
    cuts.forget(user_store(), text)


def is_corrected(text: str) -> bool:
    return text in cuts.remembered(user_store())


def _checked(text: str) -> str:
    if not can_be_token(text):
        message = _("A word has 1 to {limit} characters on one line, and no space at either end.")
        raise QiaopinError(message.format(limit=MAX_LENGTH))
    return text
