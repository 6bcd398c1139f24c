"""What qiaopin needs of this desktop, and which of it is missing."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress
from qiaopin.ui.desktop.files import entry_file, has_desktop_entries
from qiaopin.ui.desktop.finding import Finding, Verdict, checked

# Qt ends a process that cannot reach a display, so it is tried in another.
_TRY_QT = """
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

application = QApplication(["qiaopin"])
print(len(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese)))
"""
_QT_SECONDS = 120


def findings(progress: Progress) -> Iterator[Finding]:
    yield from _typing(progress)
    yield from _window()
    if has_desktop_entries() and not entry_file().exists():
        message = _("qiaopin is not in the applications menu. Run `qiaopin desktop install`.")
        yield Finding(Verdict.NOTE, message)
    if sys.platform == "linux":
        from qiaopin.ui.ibus.checks import ibus_findings

        yield from ibus_findings()
    else:
        yield Finding(Verdict.NOTE, _("On this system, qiaopin types in its own window only."))


def _typing(progress: Progress) -> list[Finding]:
    from qiaopin.ime.backend import load_backend

    try:
        with closing(load_backend(progress=progress)) as backend:
            problems = backend.take_notices()
    except QiaopinError as error:
        problems = [str(error)]
    fine = Finding(Verdict.FINE, _("The models, the settings and your words load."))
    return [Finding(Verdict.MISSING, problem) for problem in problems] or [fine]


def _window() -> Iterator[Finding]:
    command = [sys.executable, "-P", "-c", _TRY_QT]
    try:
        trial = subprocess.run(command, capture_output=True, text=True, timeout=_QT_SECONDS)
    except subprocess.TimeoutExpired:
        yield Finding(Verdict.MISSING, _("The display does not answer."))
        return
    if trial.returncode:
        yield Finding(Verdict.MISSING, _why_no_window(trial.stderr))
        return
    yield Finding(Verdict.FINE, _("Qt can open a window."))
    yield checked(
        int(trial.stdout.split()[-1]) > 0,
        _("A Chinese font is installed."),
        _("No Chinese font is installed. On Debian or Ubuntu: sudo apt install fonts-noto-cjk"),
    )


def _why_no_window(complaints: str) -> str:
    if libraries := _absent_libraries():
        return _("Qt needs these system libraries: {names}.").format(names=" ".join(libraries))
    lines = complaints.strip().splitlines() or [""]
    cause = lines[-1 if lines[0].startswith("Traceback") else 0].rstrip(". ")
    return _("Qt cannot open a window: {cause}.").format(cause=cause)


def _absent_libraries() -> list[str]:
    """Qt's own message names one library at most, and not always a missing one."""
    from importlib.resources import files

    plugin = files("PySide6") / "Qt/plugins/platforms/libqxcb.so"
    if not (plugin.is_file() and shutil.which("ldd")):
        return []
    links = subprocess.run(["ldd", str(plugin)], capture_output=True, text=True).stdout
    return sorted(set(re.findall(r"(\S+) => not found", links)))
