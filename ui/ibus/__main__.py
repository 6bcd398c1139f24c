"""What ibus-daemon runs when qiaopin is selected."""

import os
import sys
from typing import TYPE_CHECKING

from qiaopin.data.errors import QiaopinError
from qiaopin.ui.cli.quick_start import quick_imports
from qiaopin.ui.ibus.service import serve

if TYPE_CHECKING:
    from qiaopin.ime.backend import Backend


def _load() -> "Backend":
    # Typing needs no BLAS, whose pool of threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with quick_imports():
        from qiaopin.ime.backend import load_backend
    return load_backend()


try:
    serve(_load)
except (QiaopinError, OSError) as error:
    sys.exit(f"qiaopin: {error}")
