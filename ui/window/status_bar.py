"""The typing modes, each a switch, and what the text's file is like."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QStatusBar, QToolButton

from qiaopin.data.documents import ENCODINGS, LINE_ENDS
from qiaopin.data.language import N_, _
from qiaopin.ime.schemes import SCHEME_TITLES
from qiaopin.ime.session.view import Modes
from qiaopin.ui.window.widgets import Line, holder, label, row, worded
from qiaopin.ui.window.workspace import Workspace

_MESSAGE_MILLISECONDS = 4000


class Switch(NamedTuple):
    title: str
    when_on: str
    when_off: str
    shortcut: str = ""


_SWITCHES = {  # by field of Modes
    "chinese": Switch(N_("Type Chinese"), "中", "英"),
    "chinese_punctuation": Switch(N_("Chinese punctuation"), "，。", ", .", "Ctrl+."),
    "full_width": Switch(N_("Full-width letters"), "全", "半"),
    "traditional": Switch(N_("Traditional characters"), "繁", "简", "Ctrl+Shift+F"),
    "private": Switch(N_("Private: learn nothing"), N_("Private"), N_("Learning"), "Ctrl+Shift+P"),
}
_MARKED_WHEN_ON = ("chinese", "full_width", "traditional", "private")


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self._workspace = workspace
        self._modes: Modes | None = None
        self.switches: dict[str, QAction] = {}
        self.buttons: dict[str, QToolButton] = {}
        for mode, switch in _SWITCHES.items():
            action = worded(QAction(self, checkable=True), text=switch.title)
            action.setShortcut(QKeySequence(switch.shortcut))
            action.triggered.connect(partial(self._toggle, mode))
            button = worded(QToolButton(), accessibleName=switch.title, toolTip=switch.title)
            button.setCheckable(mode in _MARKED_WHEN_ON)
            button.clicked.connect(partial(self._toggle, mode))
            self.switches[mode], self.buttons[mode] = action, button
        self.message, self._count = Line(), label()
        self.format = worded(QToolButton(), accessibleName=N_("Encoding and line ends"))
        self.format.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._format_menu = QMenu(self.format)
        self._format_menu.aboutToShow.connect(self._fill_format_menu)
        self.format.setMenu(self._format_menu)
        layout = row(
            row(*self.buttons.values(), spacing=2),
            self.message,
            self._count,
            self.format,
            spacing=10,
        )
        layout.setStretch(1, 1)
        self.addPermanentWidget(holder(layout, margins=(4, 0)), 1)
        self._timer = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._timer.timeout.connect(self._show_scheme)
        workspace.typist.updated.connect(self._follow_modes)
        workspace.editor.changed.connect(self._show_count)
        workspace.files.changed.connect(self._show_format)
        workspace.notices.confirmed.connect(self._confirm)
        workspace.preferences.changed.connect(self._show_all)
        self._show_all()

    def _show_all(self) -> None:
        self._show_modes()
        self._show_scheme()
        self._show_count()
        self._show_format()

    def _toggle(self, mode: str) -> None:
        typist = self._workspace.typist
        typist.switch(mode, not getattr(typist.view.modes, mode))
        self._show_modes()

    def _follow_modes(self) -> None:
        if self._workspace.typist.view.modes != self._modes:
            self._show_modes()

    def _show_modes(self) -> None:
        self._modes = modes = self._workspace.typist.view.modes
        shown = modes._replace(chinese_punctuation=modes.chinese and modes.chinese_punctuation)
        for mode, switch in _SWITCHES.items():
            is_on = getattr(shown, mode)
            self.switches[mode].setChecked(getattr(modes, mode))
            self.buttons[mode].setChecked(is_on)
            self.buttons[mode].setText(_(switch.when_on if is_on else switch.when_off))

    def _confirm(self, text: str) -> None:
        self.message.setText(text)
        self._timer.start()

    def _show_scheme(self) -> None:
        scheme = self._workspace.preferences.settings.scheme
        self.message.setText(_(SCHEME_TITLES.get(scheme, scheme)))

    def _show_count(self) -> None:
        self._count.setText(_("Characters: {count:,}").format(count=self._workspace.editor.length))

    def _show_format(self) -> None:
        document = self._workspace.files.document
        self.format.setText(f"{ENCODINGS[document.encoding]} · {LINE_ENDS[document.line_end]}")

    def _fill_format_menu(self) -> None:
        menu, files = self._format_menu, self._workspace.files
        document = files.document
        menu.clear()
        for title, choice in (
            *(
                (name, document._replace(encoding=key, has_mark=key.startswith("utf-16")))
                for key, name in ENCODINGS.items()
            ),
            *(
                (name, document._replace(line_end=end, has_mixed_ends=False))
                for end, name in LINE_ENDS.items()
            ),
        ):
            if title == LINE_ENDS["\n"]:
                menu.addSeparator()
            action = menu.addAction(_("Save with {format}").format(format=title))
            action.setCheckable(True)
            action.setChecked(title in (ENCODINGS[document.encoding], LINE_ENDS[document.line_end]))
            action.triggered.connect(partial(files.convert, choice))
        menu.addSeparator()
        reopen = menu.addAction(_("Reopen in another encoding…"))
        reopen.setEnabled(document.file is not None)
        reopen.triggered.connect(files.reopen)
