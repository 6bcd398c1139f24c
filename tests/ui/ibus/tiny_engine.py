"""The real engine on the tiny model. A test may hold up its start, and one key makes it fail."""

import os
import sys
from pathlib import Path

from qiaopin.ui.ibus.service import serve


def load():
    if gate := os.environ.get("LOADING_GATE"):
        Path(gate).read_text()  # a named pipe
    from qiaopin.ime.backend import load_backend
    from qiaopin.ime.session.session import Session

    press = Session.press

    def press_or_fail(session, key):
        if key.name == "§":
            raise ValueError(session.view().preedit)
        return press(session, key)

    Session.press = press_or_fail
    return load_backend(model_file=Path(sys.argv[1]))


serve(load, float(os.environ.get("LOADING_PATIENCE", "300")))
