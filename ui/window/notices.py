"""What the window has to tell the user: messages, problems and progress."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import N_, _
from qiaopin.data.progress import Progress
from qiaopin.ui.window.jobs import Result, Worker
from qiaopin.ui.window.widgets import (
    button,
    column,
    has_focus_within,
    icon_button,
    label,
    row,
    worded,
)

_STEPS = 1000


class Remedy(NamedTuple):
    title: str  # untranslated
    run: Callable[[], object]


class Notice(NamedTuple):
    text: str
    is_problem: bool
    remedy: Remedy | None


class NoticeBar(QFrame):
    """Shows the newest notice, and earlier problems as it is dismissed."""

    confirmed = Signal(str)  # something small went well
    left = Signal()  # the focus needs somewhere else to go

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._notices: list[Notice] = []
        self._text = label(wraps=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remedy = button("", self._run_remedy)
        layout = row(self._text, self._remedy, icon_button("close", N_("Dismiss"), self.dismiss))
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 6, 6, 6)
        self.setLayout(layout)
        self.hide()

    def text(self) -> str:
        return self._notices[-1].text if self._notices else ""

    def tell(self, text: str, remedy: Remedy | None = None, is_problem: bool = False) -> None:
        kept = [notice for notice in self._notices if notice.is_problem and notice.text != text]
        self._notices = [*kept, Notice(text, is_problem, remedy)]
        self._show_newest()
        QAccessible.updateAccessibility(QAccessibleEvent(self._text, QAccessible.Event.Alert))

    def warn(self, text: str, remedy: Remedy | None = None) -> None:
        self.tell(text, remedy, is_problem=True)

    def report(self, error: Exception) -> None:
        if isinstance(error, QiaopinError):
            self.warn(str(error))
        elif isinstance(error, OSError):
            self.warn(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        else:
            traceback.print_exception(error)
            self.warn(_("Something went wrong in qiaopin: {cause}").format(cause=repr(error)))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except (QiaopinError, OSError) as error:
            self.report(error)

    def withdraw(self, text: str) -> None:
        self._notices = [notice for notice in self._notices if notice.text != text]
        self._show_newest()

    def dismiss(self) -> None:
        if has_focus_within(self):
            self.left.emit()
        del self._notices[-1:]
        self._show_newest()

    def _run_remedy(self) -> None:
        remedy = self._notices[-1].remedy
        self.dismiss()
        if remedy:
            with self.reporting():
                remedy.run()

    def _show_newest(self) -> None:
        self.setVisible(bool(self._notices))
        if self._notices:
            text, is_problem, remedy = self._notices[-1]
            self._text.setText(text)
            self._remedy.setVisible(remedy is not None)
            worded(self._remedy, text=remedy.title if remedy else "")
            self.setProperty("problem", is_problem)
            for part in (self, self._text):
                self.style().polish(part)


class ProgressStrip(QWidget):
    """Shows how a worker's long job is going."""

    def __init__(self, worker: Worker, excuse: str = "") -> None:
        """A job that cannot be cancelled has an `excuse` in place of the button."""
        super().__init__()
        self._worker = worker
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self.show)
        self._stage = label(wraps=True)
        self._bar = worded(QProgressBar(), accessibleName=N_("Progress"))
        self._bar.setTextVisible(False)
        lines = column(self._stage, self._bar, spacing=4)
        layout = row(lines, spacing=12)
        layout.setStretch(0, 1)
        layout.setContentsMargins(0, 4, 0, 2)
        if excuse:
            lines.addWidget(label(excuse, "muted", wraps=True))
        else:
            layout.addWidget(button(N_("Cancel"), worker.cancel))
        self.setLayout(layout)
        worker.progressed.connect(self._advance)
        self.hide()

    def run(
        self,
        stage: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[], object] = lambda: None,
        quiet_milliseconds: int = 200,
    ) -> None:
        """A job that is over within the quiet time shows no progress."""

        def end(then: Callable[..., object], *result: Result) -> None:
            if not self._worker.pending:
                self._delay.stop()
                self.hide()
            then(*result)

        self._advance(stage, -1)
        self._delay.start(quiet_milliseconds)
        job = partial(work, self._worker.progress)
        self._worker.submit(job, partial(end, done), partial(end, failed))

    def _advance(self, stage: str, share: float) -> None:
        self._stage.setText(stage)
        self._bar.setMaximum(_STEPS if share >= 0 else 0)
        self._bar.setValue(round(share * _STEPS))
