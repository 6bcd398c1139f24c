"""The window: an editor, the panels beside it, and the typing that serves both."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QSplitter

from qiaopin.data.folders import home_folder
from qiaopin.data.language import N_, _
from qiaopin.data.progress import Progress
from qiaopin.ime.settings import CHOICES, Settings
from qiaopin.ui.window.files import Files
from qiaopin.ui.window.find_bar import FindBar
from qiaopin.ui.window.help_dialogs import AboutDialog, KeyReference
from qiaopin.ui.window.jobs import Worker
from qiaopin.ui.window.menus import build_menus
from qiaopin.ui.window.notices import NoticeBar, ProgressStrip
from qiaopin.ui.window.page import Page
from qiaopin.ui.window.preferences import Preferences
from qiaopin.ui.window.settings_dialog import SettingsDialog
from qiaopin.ui.window.side_panel import SidePanel
from qiaopin.ui.window.status_bar import StatusBar
from qiaopin.ui.window.store_watcher import StoreWatcher
from qiaopin.ui.window.theme import has_chinese_font
from qiaopin.ui.window.typist import Typist
from qiaopin.ui.window.widgets import (
    Line,
    action_button,
    chain_focus,
    column,
    focus_within,
    holder,
    row,
)
from qiaopin.ui.window.workspace import Workspace

if TYPE_CHECKING:
    from qiaopin.ime.session.session import Session

_QUIET_START_MILLISECONDS = 900  # a start that is over by then shows no progress
_PANEL_DELAY_MILLISECONDS = 30  # lets the keys that waited be painted first


class MainWindow(QMainWindow):
    def __init__(
        self, preferences: Preferences, load: Callable[[Settings, Progress], Session]
    ) -> None:
        """`load` runs on a worker, so that the window shows and takes keys meanwhile."""
        super().__init__()
        self.editor, self.notices = Page(), NoticeBar()
        self.preferences = preferences
        self.files = Files(self.editor, self.notices)
        self.typist = Typist(self, self.notices)
        self.workspace = Workspace(
            self.editor,
            self.files,
            self.typist,
            self.notices,
            preferences,
            StoreWatcher(self, self.notices),
            Worker(self, self.notices.report),
        )
        self.find_bar = FindBar(self.editor)
        self.side = SidePanel(self.workspace)
        self.status = StatusBar(self.workspace)
        patience = N_("The first start takes a little while. Go on typing: your keys are kept.")
        self.progress = ProgressStrip(Worker(self, self.notices.report), patience)
        self.commands = build_menus(self)
        self.dialogs: dict[str, QDialog] = {}
        self._title = Line("title")
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._layout = QSettings(str(home_folder() / "window.ini"), QSettings.Format.IniFormat)
        self._problems: list[str] = []
        self._arrange()
        self.typist.serve(self.editor)
        self.typist.serve(self.find_bar.query)
        self.editor.file_dropped.connect(self._open_dropped, Qt.ConnectionType.QueuedConnection)
        self.editor.modificationChanged.connect(self._show_title)
        self.notices.left.connect(self.editor.setFocus)
        self.files.changed.connect(self._show_title)
        preferences.changed.connect(self._follow_settings)
        if application := QApplication.instance():
            application.aboutToQuit.connect(self.stop)
        self._follow_settings()
        self._start_typing(load)
        with self.notices.reporting():
            self.files.restore()
        if not has_chinese_font():
            self.notices.warn(_("No Chinese font is installed. Try Noto Sans CJK or WenQuanYi."))

    # Commands

    def copy_all(self) -> None:
        if self.editor.length:
            QApplication.clipboard().setText(self.editor.text())
            self.notices.confirmed.emit(_("Copied."))

    def cut_all(self) -> None:
        self.copy_all()
        self.editor.selectAll()
        self.editor.insert("")

    def zoom(self, points: int) -> None:
        size = self.preferences.settings.font_size + points
        if size in CHOICES["font_size"]:
            self.preferences.change("font_size", size)

    def switch_focus(self) -> None:
        """From the editor, where Tab is text, to whatever asks for attention, and back."""
        if not self.editor.hasFocus():
            self.editor.setFocus()
        elif self.notices.isVisible():
            focus_within(self.notices)
        else:
            self.side.open(self.side.shown or "words")
            focus_within(self.side)

    def show_settings(self) -> None:
        self._show_dialog("settings", lambda: SettingsDialog(self.preferences, self))

    def show_keys(self) -> None:
        actions = [*self.commands.values(), *self.side.switches.values()]
        actions.append(self.status.switches["private"])
        self._show_dialog("keys", lambda: KeyReference(actions, self))

    def show_about(self) -> None:
        self._show_dialog("about", lambda: AboutDialog(self))

    # Events

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.find_bar.isVisible():
            self.find_bar.dismiss()
        elif self.editor.hasFocus():
            self.notices.dismiss()
        else:
            self.editor.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.typist.finish()
        if not self.files.close():
            event.ignore()
            return
        self._layout.setValue("geometry", self.saveGeometry())
        self._layout.setValue("splitter", self._splitter.saveState())
        self._layout.setValue("panel", self.side.shown or "")
        self._layout.sync()
        self.stop()

    def stop(self) -> None:
        for worker in self.findChildren(Worker):
            worker.stop()
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.typist.stop()

    def _arrange(self) -> None:
        tools = ("Undo", "Redo", "Open…", "Save", "Copy all")
        heading = row(self._title, *(action_button(self.commands[t], t) for t in tools), spacing=2)
        heading.setStretch(0, 1)
        heading.setContentsMargins(24, 8, 12, 4)
        foot = column(self.find_bar, self.progress, self.notices, spacing=6)
        foot.setContentsMargins(12, 4, 12, 8)
        self._splitter.addWidget(holder(column(heading, self.editor, foot, spacing=0), "page"))
        self._splitter.addWidget(self.side)
        self._splitter.setStretchFactor(0, 3)
        self._splitter.setStretchFactor(1, 2)
        self._splitter.setSizes([600, 400])
        helps = (action_button(self.commands[t], t) for t in ("Key reference", "Settings…"))
        self.setCentralWidget(holder(row(self._splitter, self.side.rail(*helps), spacing=0)))
        self.setStatusBar(self.status)
        self.resize(QSize(1080, 680).boundedTo(self.screen().availableSize()))
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("splitter", self._splitter.restoreState),
        ):
            if isinstance(state := self._layout.value(key), QByteArray):
                restore(state)
        self.side.open(str(self._layout.value("panel", "words")))
        chain_focus(self)
        self.editor.setFocus()

    def _start_typing(self, load: Callable[[Settings, Progress], Session]) -> None:
        def start(session: Session | None) -> None:
            self.typist.start(session)
            self._follow_settings()
            later.start()

        later = QTimer(self, singleShot=True, interval=_PANEL_DELAY_MILLISECONDS)
        later.timeout.connect(self.side.start)
        self.progress.run(
            _("Preparing to type"),
            partial(load, self.preferences.settings),
            start,
            failed=lambda: start(None),
            quiet_milliseconds=_QUIET_START_MILLISECONDS,
        )

    def _follow_settings(self) -> None:
        preferences = self.preferences
        self.editor.use_font_size(preferences.font_pixels)
        self.typist.bar.use_style(preferences.font_pixels, preferences.settings.vertical)
        with self.notices.reporting():
            self.typist.apply(preferences.settings)
        if preferences.problems != self._problems:
            self.notices.withdraw(" ".join(self._problems))
            self._problems = preferences.problems
            if self._problems:
                self.notices.warn(" ".join(self._problems))
        self._show_title()

    def _show_title(self) -> None:
        name, is_edited = self.files.name, self.files.has_unsaved_text
        self._title.setText(f"{name} •" if is_edited else name)
        self.setWindowTitle(f"{self._title.text()} – {_('qiaopin')}")

    def _open_dropped(self, file: Path) -> None:
        with self.notices.reporting():
            self.files.open(file)

    def _show_dialog(self, name: str, build: Callable[[], QDialog]) -> None:
        if name not in self.dialogs:
            self.dialogs[name] = build()
        self.dialogs[name].show()
        self.dialogs[name].raise_()
        self.dialogs[name].activateWindow()
