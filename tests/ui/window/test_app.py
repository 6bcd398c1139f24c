import os
import signal
import subprocess
import sys

import pytest
from window_driver import wait_until

COMMAND = [sys.executable, "-m", "qiaopin.ui"]


@pytest.mark.parametrize("arguments", [[], ["settings"]])
@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("QIAOPIN_HOME", f"{__file__}/home", "Cannot create the folder"),
        ("QT_QPA_PLATFORM", "missing", "Cannot open a window"),
    ],
)
def test_a_window_that_cannot_open_gets_one_line(arguments, variable, value, cause):
    environment = os.environ | {variable: value}
    done = subprocess.run(COMMAND + arguments, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="has no signals")
def test_ctrl_c_ends_the_window_without_a_traceback(qapp, home):
    with subprocess.Popen(COMMAND, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: list(home.glob("drafts/*.lock")))
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
