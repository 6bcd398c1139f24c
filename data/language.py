"""Messages in the user's language. English is the source; `locale/zh/*.toml` translates it."""

import locale
import os
import tomllib
from functools import cache
from pathlib import Path

CATALOGUES = Path(__file__).parent / "locale" / "zh"

_chosen = "system"


def use_language(language: str) -> None:
    """Switch to "en" or "zh", or follow the "system"."""
    global _chosen
    _chosen = language


def current_language() -> str:
    return _system_language() if _chosen == "system" else _chosen


@cache
def _system_language() -> str:
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), locale.getlocale()[0] or "")
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


@cache
def chinese_messages() -> dict[str, str]:
    return {
        english: chinese
        for file in sorted(CATALOGUES.glob("*.toml"))
        for english, chinese in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }


def _(message: str) -> str:
    return chinese_messages().get(message, message) if current_language() == "zh" else message


def N_(message: str) -> str:
    """Mark a message in a table, which `_` translates when it is shown."""
    return message
