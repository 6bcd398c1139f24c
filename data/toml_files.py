"""Small TOML files that users edit."""

import tomllib
from pathlib import Path
from typing import Any

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.text_files import read_lines

MAX_BYTES = 1 << 20


def read_toml(file: Path) -> dict[str, Any]:
    """The file's content, with its outermost keys in lower case."""
    try:
        return {key.lower(): value for key, value in tomllib.loads(toml_text(file)).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        message = _("{file} is not valid TOML: {cause}.")
        raise QiaopinError(message.format(file=file, cause=error)) from error


def toml_text(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise QiaopinError(_("{file} is larger than 1 MB.").format(file=file))
        return "".join(line + "\n" for line in read_lines(file))
    except OSError as error:
        message = _("Cannot read {file}: {cause}.")
        raise QiaopinError(message.format(file=file, cause=error.strerror)) from error
