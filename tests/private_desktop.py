"""A desktop of our own: a home, a session bus, a display and an IBus daemon, all thrown away."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from qiaopin.data.folders import cache_folder

PATIENCE = 300  # seconds for anything at all; only a failing test waits them out
QIAOPIN = (sys.executable, "-m", "qiaopin.ui")
_PROGRAMS = ("dbus-run-session", "ibus", "ibus-daemon", "Xvfb", "xdotool", "zenity")
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "NUMBA_CACHE_DIR", "OMP_NUM_THREADS", "OPENBLAS_CORETYPE")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up on {condition}"
        time.sleep(0.05)
    return result


class Desktop:
    def __init__(self, **variables):
        absent = [program for program in _PROGRAMS if not shutil.which(program)]
        assert not absent, f"install {absent}, as `make test` does"
        self.home = Path(tempfile.mkdtemp(prefix="qp"))  # short, since it will hold sockets
        self._processes = []
        self.environment = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.home),
            "QIAOPIN_CACHE": str(cache_folder()),  # unpacking the models again would be slow
            "LANG": "C.UTF-8",
            "GTK_IM_MODULE": "ibus",
            "QT_IM_MODULE": "ibus",
            "XMODIFIERS": "@im=ibus",
            "IBUS_ADDRESS_FILE": str(self.home / "ibus-address"),
            "GSETTINGS_BACKEND": "memory",
            "GIO_USE_VFS": "local",
            "NO_AT_BRIDGE": "1",
            **variables,
        }

    def run(self, *command, check=True):
        options = {"env": self.environment, "cwd": self.home, "timeout": PATIENCE}
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert not (check and result.returncode), result.stderr
        return result

    def start(self, *command):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        process = subprocess.Popen(
            command, env=self.environment, cwd=self.home, start_new_session=True, **pipes
        )
        self._processes.append(process)
        return process

    def stop(self, process):
        """With its children, which may have files to write as they go."""
        self._processes.remove(process)
        children = children_of(process.pid)
        with process, suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        wait_until(lambda: not any(Path(f"/proc/{pid}/exe").exists() for pid in children))

    def start_display(self):
        server = self.start("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "800x500x24")
        self.environment["DISPLAY"] = f":{int(server.stdout.readline())}"

    def start_session_bus(self):
        session = self.start("dbus-run-session", "sh", "-c", "echo $DBUS_SESSION_BUS_ADDRESS; cat")
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = session.stdout.readline().strip()

    def start_daemon(self, helpers="--single"):
        """By default with no panel: a test's client plays that part."""
        Path(self.environment["IBUS_ADDRESS_FILE"]).unlink(missing_ok=True)
        options = helpers, "--emoji-extension=disable"
        self.daemon = self.start("ibus-daemon", f"--timeout={PATIENCE * 1000}", *options)
        self.address = wait_until(self._daemon_address)

    def restart_daemon(self):
        old = self.address
        self.run("ibus", "restart")
        self.address = wait_until(lambda: (new := self._daemon_address()) != old and new)

    def _daemon_address(self):
        address = self.run("ibus", "address").stdout.strip()
        return address.startswith("unix:") and address

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self._processes[::-1]:
            self.stop(process)
        shutil.rmtree(self.home, ignore_errors=True)


def children_of(pid):
    """Process id -> command line."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if f"\nPPid:\t{pid}\n" in (folder / "status").read_text():
                found[int(folder.name)] = (folder / "cmdline").read_text().replace("\0", " ")
    return found
