"""Notices changes to the user store, whichever program made them."""

from PySide6.QtCore import QObject, QTimer, Signal

from qiaopin.data.user_store import Revisions, UserStore
from qiaopin.ui.window.notices import NoticeBar

_POLL_MILLISECONDS = 500


class StoreWatcher(QObject):
    words_changed = Signal()
    marks_changed = Signal()  # pins, hidden candidates and phrases
    cuts_changed = Signal()

    def __init__(self, parent: QObject, notices: NoticeBar) -> None:
        super().__init__(parent)
        self._store = UserStore()
        self._notices = notices
        self._seen: Revisions | None = None
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self.look)

    def look(self) -> None:
        """Look now, and from now on until the store cannot be read."""
        self._timer.stop()
        with self._notices.reporting():
            old, new = self._seen, self._store.revisions()
            self._seen = new
            self._timer.start()
            if old and (old.own, old.imported) != (new.own, new.imported):
                self.words_changed.emit()
            if old and old.marks != new.marks:
                self.marks_changed.emit()
            if old and old.cuts != new.cuts:
                self.cuts_changed.emit()
