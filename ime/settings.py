"""The user's settings, and the one TOML file that holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from qiaopin.data.errors import QiaopinError
from qiaopin.data.files import replacing
from qiaopin.data.folders import home_folder
from qiaopin.data.language import _
from qiaopin.data.toml_files import read_toml, toml_text
from qiaopin.ime.schemes import SCHEMES, find_scheme
from qiaopin.ime.spellings import FUZZY_PAIRS

FORMAT = 1


@dataclass(frozen=True)
class Settings:
    scheme: str = "pinyin"  # a name in SCHEMES, or a layout file
    fuzzy: frozenset[str] = frozenset()
    correct_slips: bool = True
    neural_scorer: bool = True
    english_words: bool = True
    emoji: bool = True
    prediction: bool = False
    page_size: int = 5
    paging_keys: frozenset[str] = frozenset({"-="})
    shift_switches: bool = True
    # The modes that a session starts in.
    chinese_punctuation: bool = True
    full_width: bool = False
    traditional: bool = False
    private: bool = False
    traditional_forms: str = "taiwan"
    # For the views.
    vertical: bool = False
    font_size: int = 14  # points
    theme: str = "system"
    language: str = "system"


# What a setting may be or, for a set, may hold. The others are switches, but for the scheme.
CHOICES: dict[str, tuple[str, ...] | range] = {
    "fuzzy": FUZZY_PAIRS,
    "page_size": range(1, 10),
    "paging_keys": ("-=", ",.", "[]"),
    "traditional_forms": ("taiwan", "hongkong"),
    "font_size": range(8, 49),
    "theme": ("system", "light", "dark"),
    "language": ("system", "en", "zh"),
}
_DEFAULTS = {field.name: field.default for field in fields(Settings)}


def settings_file() -> Path:
    return home_folder() / "settings.toml"


def read_settings() -> tuple[Settings, list[str]]:
    """The settings, and a message for each thing wrong in the file, whose default then stands."""
    file = settings_file()
    try:
        content = _content(file)
    except QiaopinError as error:
        return Settings(), [str(error)]
    values, problems = {}, []
    for key, value in content.items():
        try:
            values[key] = checked_value(key, value)
        except QiaopinError as error:
            problems.append(f"{file}: {error}")
    return replace(Settings(), **values), problems


def save_settings(changes: Mapping[str, Any]) -> None:
    """Write these keys. The rest of the file stays as it is: comments, and wrong values too."""
    import tomlkit

    file = settings_file().resolve()
    _content(file)  # a file that cannot be understood is never replaced
    document = tomlkit.parse(toml_text(file) if file.exists() else f"version = {FORMAT}\n")
    written = {key.lower(): key for key in document}
    for key, value in changes.items():
        value = checked_value(key, value)
        document[written.get(key, key)] = sorted(value) if isinstance(value, frozenset) else value
    try:
        with replacing(file) as stream:
            stream.write(tomlkit.dumps(document).encode())
    except OSError as error:
        message = _("Cannot save {file}: {cause}.")
        raise QiaopinError(message.format(file=file, cause=error.strerror)) from error


def checked_value(key: str, value: Any) -> Any:
    """The value as Settings holds it. Raises QiaopinError, naming the key, if it is wrong."""
    if key not in _DEFAULTS:
        raise QiaopinError(_("{key} is not a setting.").format(key=key))
    if key == "scheme":
        name = str(value).lower() if str(value).lower() in SCHEMES else str(value)
        try:
            find_scheme(name, home_folder())
        except QiaopinError as error:
            raise QiaopinError(f"{key}: {error}") from error
        return name
    choices = CHOICES.get(key)
    if choices is None:
        if isinstance(value, bool):
            return value
        message = _("{key} must be true or false, not {value!r}.")
    elif isinstance(choices, range):
        if type(value) is int and value in choices:
            return value
        message = _("{key} must be a whole number from {first} to {last}, not {value!r}.")
    elif isinstance(_DEFAULTS[key], frozenset):
        if isinstance(value, list | tuple | set | frozenset):
            wrong = [item for item in value if str(item).lower() not in choices]
            if not wrong:
                return frozenset(item.lower() for item in value)
            value = wrong[0]
        message = _("{key} must be a list of some of {choices}, not {value!r}.")
    elif str(value).lower() in choices:
        return value.lower()
    else:
        message = _("{key} must be one of {choices}, not {value!r}.")
    names = [repr(choice) for choice in choices or (False, True)]
    raise QiaopinError(
        message.format(
            key=key, value=value, choices=" ".join(names), first=names[0], last=names[-1]
        )
    )


def _content(file: Path) -> dict[str, Any]:
    content = read_toml(file) if file.exists() else {}
    if content.pop("version", FORMAT) != FORMAT:
        message = _("{file}: version must be {version}; a newer qiaopin may have written it.")
        raise QiaopinError(message.format(file=file, version=FORMAT))
    return content
