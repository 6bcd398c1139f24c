"""Takes a third off the start of a short command that runs compiled code."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def quick_imports() -> Iterator[None]:
    """Import modules that use numba inside this. It is for a whole process, not for a library."""
    gc.disable()  # imports make many objects and no garbage
    try:
        if "scipy.linalg" not in sys.modules:
            # numba imports all of scipy.linalg only to learn whether np.correlate may use BLAS.
            sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
            try:
                import_module("numba.np.arraymath")
            finally:
                del sys.modules["scipy.linalg"]
        yield
        import_module("numba.core.registry").cpu_target.target_context.refresh()
    finally:
        gc.freeze()
        gc.enable()
