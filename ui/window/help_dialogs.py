"""The key reference, and the box about the program."""

from importlib.metadata import version

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QWidget

from qiaopin.data.language import N_
from qiaopin.ime.session.keys import KEY_REFERENCE
from qiaopin.ui.window.icons import application_icon
from qiaopin.ui.window.widgets import (
    STRETCH,
    button,
    column,
    fit_to_screen,
    holder,
    label,
    row,
    scrolling,
    source_of,
    worded,
)

_CANDIDATE_MENU = (N_("Menu key, right click"), N_("Pin, hide or forget a candidate"))


class KeyReference(QDialog):
    def __init__(self, actions: list[QAction], parent: QWidget) -> None:
        super().__init__(parent)
        worded(self, windowTitle=N_("Key reference"))
        native = QKeySequence.SequenceFormat.NativeText
        commands = [
            (action.shortcut().toString(native), source_of(action, "text"))
            for action in actions
            if not action.shortcut().isEmpty()
        ]
        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(6)
        grid.setColumnStretch(1, 1)
        for title, rows in (
            (N_("While typing"), [*KEY_REFERENCE, _CANDIDATE_MENU]),
            (N_("In the window"), commands),
        ):
            heading = label(title, "title")
            heading.setContentsMargins(0, 10, 0, 2)
            grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
            for keys, meaning in rows:
                corner = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
                grid.addWidget(label(keys, "key"), grid.rowCount(), 0, corner)
                grid.addWidget(label(meaning, wraps=True), grid.rowCount() - 1, 1)
        page = scrolling(holder(grid, margins=(20, 4)), N_("Key reference"))
        foot = row(STRETCH, button(N_("Close"), self.close))
        foot.setContentsMargins(20, 4, 20, 14)
        self.setLayout(column(page, foot))
        fit_to_screen(self, QSize(600, 660))


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        worded(self, windowTitle=N_("About qiaopin"))
        icon = QLabel()
        icon.setPixmap(application_icon().pixmap(QSize(80, 80), self.devicePixelRatio()))
        name = label(style="title")
        name.setText(f"巧拼 qiaopin {version('qiaopin')}")
        about = N_("A pinyin input method and Chinese text tool. Nothing leaves this computer.")
        licences = N_("The code is under the MIT licence. NOTICE.md has the models' licences.")
        words = column(name, label(about, wraps=True), label(licences, "muted", wraps=True))
        top = row(column(icon, STRETCH), words, spacing=18)
        top.setStretch(1, 1)
        layout = column(top, row(STRETCH, button(N_("Close"), self.close)))
        layout.setContentsMargins(20, 20, 20, 14)
        self.setLayout(layout)
        self.setMinimumWidth(440)
