"""The engine's log of its own faults."""

import time
import traceback
from contextlib import suppress
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.folders import cache_folder

_MAX_BYTES = 1 << 18


def log_file() -> Path:
    return cache_folder() / "ibus.log"


def log_fault(activity: str, error: Exception) -> None:
    """Where it happened and its type. Its message may quote what was typed, so it is left out."""
    heading = f"{time.strftime('%F %T')} {type(error).__name__} in {activity}\n"
    with suppress(OSError, QiaopinError):  # a full disk must not stop the typing
        file = log_file()
        is_full = file.exists() and file.stat().st_size > _MAX_BYTES
        with file.open("w" if is_full else "a", encoding="utf-8") as log:
            log.writelines([heading, *traceback.format_tb(error.__traceback__)])
