"""Ctrl+C, wherever in a command it lands."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_RETRY_SECONDS = 0.02


@contextmanager
def interruptible() -> Iterator[None]:
    """Ctrl+C leaves this as KeyboardInterrupt, whatever a library made of it. For a whole process.

    The compiler's callbacks and destructors would print it and go on; compiled code and imports
    turn it into other errors.
    """
    was_pressed = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal was_pressed
        was_pressed = True
        raise KeyboardInterrupt

    def raise_again(lost: Any) -> None:
        if issubclass(lost.exc_type, KeyboardInterrupt):
            timer = threading.Timer(_RETRY_SECONDS, _thread.interrupt_main)
            timer.daemon = True
            timer.start()
        elif not was_pressed:  # half-made objects complain as they go
            sys.__unraisablehook__(lost)

    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # a shell has its background jobs ignore it
        return
    signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = raise_again
    try:
        yield
    except Exception as error:
        if was_pressed:
            raise KeyboardInterrupt from error
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # the stores are closed by now
