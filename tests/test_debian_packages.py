"""The Makefile's helper, among stand-ins for the programs that would change the system."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it does nothing elsewhere")

SCRIPT = Path(__file__).parent.parent / "tools/debian-packages.sh"
DEBIAN = {
    "apt-get": 'echo "apt-get $*"',
    "dpkg-query": "echo 'installed new-name other, old-name (= 1)'; echo 'config-files removed '",
}


def run(folder, stand_ins, *packages):
    for program in ("sh", "uname", "sed", "tr", "grep"):
        (folder / program).symlink_to(shutil.which(program))
    for program, body in stand_ins.items():
        (folder / program).write_text(f"#!/bin/sh\n{body}\n")
        (folder / program).chmod(0o755)
    command, environment = [folder / "sh", SCRIPT, *packages], {"PATH": str(folder)}
    return subprocess.run(
        command, env=environment, input="", capture_output=True, text=True, check=True
    )


def test_nothing_is_installed_twice(tmp_path):
    result = run(tmp_path, {**DEBIAN, "id": "echo 0"}, "new-name", "old-name")
    assert result.stdout + result.stderr == ""


@pytest.mark.parametrize("user", [{"id": "echo 0"}, {"id": "echo 1000", "sudo": 'shift; "$@"'}])
def test_only_what_is_missing_is_installed(tmp_path, user):
    result = run(tmp_path, DEBIAN | user, "new-name", "removed", "name")
    assert result.stdout.endswith("--no-install-recommends removed name\n")


@pytest.mark.parametrize(
    "system", [{}, {**DEBIAN, "id": "echo 1000"}, {**DEBIAN, "id": "echo 1000", "sudo": "exit 1"}]
)
def test_what_cannot_be_installed_is_named(tmp_path, system):
    result = run(tmp_path, system, "window")
    assert result.stdout == ""
    assert result.stderr.endswith(" fonts-noto-cjk fonts-noto-color-emoji\n")
    assert " libegl1 " in result.stderr
