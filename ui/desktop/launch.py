"""How another program starts this very installation, whatever its PATH and working folder."""

import os
import sys
from pathlib import Path

_FOLDER_VARIABLES = ("QIAOPIN_HOME", "QIAOPIN_CACHE")
_ENV = "/usr/bin/env"  # ibus-daemon does not search PATH


def qiaopin_command(*arguments: str, module: str = "qiaopin.ui") -> list[str]:
    """It keeps to the folders in use now, though the desktop never reads a shell's variables."""
    folders = [
        f"{name}={Path(folder).absolute()}"
        for name in _FOLDER_VARIABLES
        if (folder := os.environ.get(name))
    ]
    python = [sys.executable, "-P", "-m", module, *arguments]
    return [_ENV, *folders, *python] if folders else python
