"""Loads the models on a thread, so that the daemon gets its answers meanwhile."""

from __future__ import annotations

import socket
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.ui.ibus.log import log_fault

if TYPE_CHECKING:
    from qiaopin.ime.backend import Backend
    from qiaopin.ime.session.session import Session


class Loader:
    def __init__(self, load: Callable[[], Backend], patience: float) -> None:
        """`wait` gives up `patience` seconds after the start."""
        self._load, self._patience = load, patience
        self.bell, self._ringer = socket.socketpair()  # readable when a load has ended
        # Once loaded, a session that never types. It holds the modes that all fields share.
        self.switchboard: Session | None = None
        self.excuse = ""  # why there is none
        self._thread = threading.Thread()
        self._deadline = 0.0

    def start(self) -> None:
        """Unless it is under way or has worked."""
        if not (self._thread.is_alive() or self.switchboard):
            self.excuse = _("qiaopin is getting ready. Until then, keys type letters.")
            self._deadline = time.monotonic() + self._patience
            self._thread = threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def wait(self) -> None:
        if not self.switchboard:
            self._thread.join(max(self._deadline - time.monotonic(), 0))

    def close(self) -> None:
        if self.switchboard:
            self.switchboard.backend.close()

    def _run(self) -> None:
        try:
            backend = self._load()
            from qiaopin.ime.session.session import Session

            self.switchboard = Session(backend)
        except QiaopinError as error:
            self.excuse = f"qiaopin: {error}"
        except Exception as error:
            log_fault("loading", error)
            self.excuse = _("qiaopin could not start. `qiaopin doctor` may say why.")
        self._ringer.send(b".")
