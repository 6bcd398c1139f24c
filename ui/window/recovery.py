"""Keeps the editor's unsaved text in a draft, and finds the drafts that no window holds."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress

from PySide6.QtCore import QLockFile, QObject, QTimer

from qiaopin.data.documents import Document
from qiaopin.data.drafts import Change, Draft, Recovered, new_draft, stored_drafts
from qiaopin.data.language import _
from qiaopin.ui.window.editor import Editor
from qiaopin.ui.window.jobs import Worker
from qiaopin.ui.window.notices import NoticeBar

_SYNC_MILLISECONDS = 2000
_RETRY_MILLISECONDS = 5000


class Recovery(QObject):
    def __init__(self, editor: Editor, notices: NoticeBar) -> None:
        super().__init__(editor)
        self._editor = editor
        self._notices = notices
        self.document = Document()
        self._draft = new_draft()
        self._lock = _lock_of(self._draft)
        self._lock.tryLock(0)
        self._is_paused = False
        self._worker = Worker(self, notices.report)
        self._sync = QTimer(self, singleShot=True, interval=_SYNC_MILLISECONDS)
        self._sync.timeout.connect(lambda: self._worker.submit(self._draft.sync))
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MILLISECONDS)
        self._retry.timeout.connect(self.rewrite)
        editor.changed.connect(self._record)

    @property
    def is_safe(self) -> bool:
        return not self._retry.isActive()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """While the editor takes another text. A `rewrite` must follow."""
        self._is_paused = True
        try:
            yield
        finally:
            self._is_paused = False

    def rewrite(self) -> bool:
        """Whether the text is now safe on disk."""
        with self._warning():
            is_modified = self._editor.document().isModified()
            self._draft.rewrite(self.document, self._editor.paragraphs, is_modified)
            self._retry.stop()
        return self.is_safe

    def left_behind(self) -> Generator[tuple[Draft, Recovered], None, None]:
        """Unsaved texts of windows that have gone, newest first; each is locked while in hand."""
        for draft in stored_drafts():
            lock = _lock_of(draft)
            if draft.file == self._draft.file or not lock.tryLock(0):
                continue
            try:
                with self._notices.reporting(), suppress(FileNotFoundError):
                    recovered = draft.read()
                    if recovered.is_modified and (recovered.text or recovered.document.file):
                        yield draft, recovered
                    else:
                        draft.discard()
            finally:
                lock.unlock()

    def close(self, keeps_text: bool) -> None:
        self._is_paused = True
        self._sync.stop()
        self._retry.stop()
        self._worker.stop()
        self._draft.close()
        if not keeps_text:
            self._draft.discard()
        self._lock.unlock()

    def _record(self, change: Change) -> None:
        if self._is_paused or not self.is_safe:
            return
        with self._warning():
            if self._draft.needs_rewrite:
                self._draft.rewrite(self.document, self._editor.paragraphs, is_modified=True)
            else:
                self._draft.record(change)
            if not self._sync.isActive():
                self._sync.start()

    @contextmanager
    def _warning(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._retry.start()
            message = _("Cannot keep a copy of unsaved text in {folder}: {cause}.")
            self._notices.warn(message.format(folder=self._draft.file.parent, cause=error.strerror))


def _lock_of(draft: Draft) -> QLockFile:
    lock = QLockFile(str(draft.file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # it is stale only when its process has gone
    return lock
