import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import qiaopin

CALLER = """
from numba import njit
from qiaopin.lm.middle import called

@njit(cache=True)
def caller():
    return called()
"""
CALLED = """
from numba import njit

@njit(cache=True)
def called():
    return {}
"""
RUN = "from qiaopin.lm.top import caller; print(caller(), len(caller.stats.cache_hits))"


@pytest.fixture
def layer(tmp_path):
    """The `lm` of a small copy of the package, with a kernel that calls one two files away."""
    source, copy = Path(qiaopin.__file__).parent, tmp_path / "qiaopin"
    for name in ("lm/__init__", "lm/kernel_cache", "data/folders", "data/errors", "data/language"):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source / f"{name}.py", copy / f"{name}.py")
    (copy / "__init__.py").touch()
    (copy / "lm/top.py").write_text(CALLER)
    (copy / "lm/middle.py").write_text("from qiaopin.lm.bottom import called\n")
    (copy / "lm/bottom.py").write_text(CALLED.format(1))
    return copy / "lm"


def result_and_hits(layer):
    root = layer.parent.parent
    changes = {"QIAOPIN_CACHE": str(root / "cache"), "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-c", RUN]
    return subprocess.check_output(command, cwd=root, env=os.environ | changes, text=True).split()


def test_a_change_to_a_called_kernel_compiles_its_caller_again(layer):
    assert result_and_hits(layer) == ["1", "0"]
    (layer / "bottom.py").write_text(CALLED.format(22))
    assert result_and_hits(layer) == ["22", "0"]
    assert len(list(layer.glob("__pycache__/top.*.nbi"))) == 1


def test_kernels_go_to_the_cache_folder_if_they_cannot_stay_beside_the_source(layer):
    (layer / "__pycache__").touch()  # stops even root, as permissions would not
    assert result_and_hits(layer) == ["1", "0"]
    assert result_and_hits(layer) == ["1", "1"]
    assert list(layer.parent.parent.glob("cache/kernels/*/top.*.nbi"))
