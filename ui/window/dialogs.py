"""Questions that wait for an answer."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from qiaopin.data.language import N_, _
from qiaopin.ui.window.widgets import STRETCH, Chooser, button, column, label, row, worded

Answer = QMessageBox.StandardButton

_TITLES = {
    Answer.Save: N_("Save"),
    Answer.Discard: N_("Don't save"),
    Answer.Yes: N_("Remove"),
    Answer.Cancel: N_("Cancel"),
}


def ask(parent: QWidget, question: str, answers: Answer) -> Answer:
    box = QMessageBox(QMessageBox.Icon.NoIcon, _("qiaopin"), question, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for answer, title in _TITLES.items():
        if answer in answers:
            box.button(answer).setText(_(title))
    default = Answer.Save if Answer.Discard in answers else Answer.Cancel
    box.setDefaultButton(default)
    box.button(default).setObjectName("primary")
    box.style().polish(box.button(default))
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def choose(parent: QWidget, name: str, titles: Mapping[str, str]) -> str | None:
    dialog, chooser = worded(QDialog(parent), windowTitle=name), Chooser(name, titles)
    accept = button(N_("OK"), dialog.accept, is_primary=True)
    buttons = row(STRETCH, button(N_("Cancel"), dialog.reject), accept)
    layout = column(label(name, "section"), chooser, buttons, spacing=12)
    layout.setContentsMargins(20, 16, 20, 16)
    dialog.setLayout(layout)
    dialog.setMinimumWidth(300)
    accept.setDefault(True)
    chosen = chooser.value() if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def file_to_read(parent: QWidget, title: str, kinds: str, near: Path | None = None) -> Path | None:
    name, _kind = QFileDialog.getOpenFileName(
        parent, title, str(near.parent if near else ""), kinds
    )
    return Path(name) if name else None


def files_to_read(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", kinds)[0]]


def folder_to_read(parent: QWidget, title: str) -> list[Path]:
    name = QFileDialog.getExistingDirectory(parent, title)
    return [Path(name)] if name else []


def file_to_write(parent: QWidget, title: str, proposed: Path) -> Path | None:
    name, _kind = QFileDialog.getSaveFileName(parent, title, str(proposed))
    return Path(name) if name else None
