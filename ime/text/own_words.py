"""The user's dictionary, as the text tool needs it."""

from qiaopin.decoder.text.user_words import UserWords


def stored_words() -> UserWords | None:
    return None
