"""What the dictionary panel's pages share: the dictionary, and the threads that work on it."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from qiaopin.data.progress import Progress
from qiaopin.ime.personal.dictionary import UserDictionary
from qiaopin.ui.window.jobs import Result, Worker
from qiaopin.ui.window.notices import ProgressStrip
from qiaopin.ui.window.widgets import worded
from qiaopin.ui.window.workspace import Workspace


class Desk:
    """Reading has a thread of its own, so that a long import does not hold up a search."""

    def __init__(self, panel: QWidget, workspace: Workspace) -> None:
        self.workspace = workspace
        session = workspace.typist.session
        self.dictionary = UserDictionary(session.backend.model if session else None)
        self.reader = Worker(panel, workspace.notices.report)
        self.progress = ProgressStrip(Worker(panel, workspace.notices.report))

    def write(
        self,
        stage: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] = lambda result: None,
    ) -> None:
        def conclude(result: Result) -> None:
            self.workspace.watcher.look()
            done(result)

        self.progress.run(stage, work, conclude)

    def confirm(self, message: str) -> None:
        self.workspace.notices.confirmed.emit(message)


class DictionaryPage(QWidget):
    """It reads the store when it is shown, and again whenever the store changes meanwhile."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.setContentsMargins(0, 10, 0, 0)
        desk.workspace.watcher.words_changed.connect(self._reload_if_shown)
        desk.workspace.watcher.marks_changed.connect(self._reload_if_shown)

    def reload(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def _reload_if_shown(self) -> None:
        if self.isVisible():
            self.reload()


def report_box(name: str) -> QPlainTextEdit:
    box = worded(QPlainTextEdit(), accessibleName=name)
    box.setReadOnly(True)
    box.setTabChangesFocus(True)
    box.setMinimumHeight(50)
    return box
