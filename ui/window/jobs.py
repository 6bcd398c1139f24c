"""Work that leaves the window free."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

Result = TypeVar("Result")

_REPORT_SECONDS = 0.05


class CancelledError(Exception):
    """Raised inside a job, from its progress callback."""


class Worker(QObject):
    """Runs jobs in order on one thread, and hands their results to the window's thread."""

    progressed = Signal(str, float)  # the stage, and the share done (negative when unknown)
    _finished = Signal(object)

    def __init__(self, parent: QObject, report: Callable[[Exception], None]) -> None:
        super().__init__(parent)
        self.pending = 0
        self._report = report
        self._pool = ThreadPoolExecutor(1)
        self._cancelled = threading.Event()
        self._is_stopped = False
        self._reported = 0.0
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        work: Callable[[], Result],
        done: Callable[[Result], object] = lambda result: None,
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        """`failed` is also called for a job that was cancelled."""
        if self._is_stopped:
            return

        def conclude(future: Future[Result]) -> None:
            if future.exception():
                failed()
            done(future.result())

        def hand_over(future: Future[Result]) -> None:
            if not self._is_stopped:
                self._finished.emit(partial(conclude, future))

        self.pending += 1
        self._pool.submit(work).add_done_callback(hand_over)

    def progress(self, stage: str, done: int, total: int) -> None:
        """The `Progress` to give to a job."""
        if self._cancelled.is_set():
            raise CancelledError
        if time.monotonic() > self._reported + _REPORT_SECONDS:
            self._reported = time.monotonic()
            self.progressed.emit(stage, done / total if total else -1.0)

    def cancel(self) -> None:
        """Stop the jobs in hand, each at its next report of progress."""
        if self.pending:
            self._cancelled.set()
            self._pool.submit(self._cancelled.clear)

    def stop(self) -> None:
        """Deliver nothing more. Jobs that report no progress still finish before Python exits."""
        self._is_stopped = True
        self._cancelled.set()
        self._pool.shutdown(wait=False)

    def _deliver(self, conclude: Callable[[], None]) -> None:
        self.pending -= 1
        if self._is_stopped:
            return
        try:
            conclude()
        except CancelledError:
            pass
        except Exception as error:
            self._report(error)
