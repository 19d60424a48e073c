"""A status line for long runs. It shows only on a terminal, and only after a second."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable

_is_shown = False


def start(status: Callable[[], str]) -> None:
    """Start the updates. They use a timer, not a thread, so that the process can still fork."""
    if not sys.stderr.isatty() or os.name != "posix" or os.environ.get("TERM") == "dumb":
        return
    import signal

    began = time.monotonic()

    def show(*_: object) -> None:
        global _is_shown
        _is_shown = True
        line = f"pyqopt: {status()} ({time.monotonic() - began:.0f} s)"[:79]
        os.write(sys.stderr.fileno(), f"\r\x1b[K{line}\r".encode("ascii", "replace"))

    signal.signal(signal.SIGALRM, show)
    signal.setitimer(signal.ITIMER_REAL, 1, 0.25)


def erase() -> None:
    global _is_shown
    if _is_shown:
        _is_shown = False
        os.write(sys.stderr.fileno(), b"\r\x1b[K")


def stop() -> None:
    if signal := sys.modules.get("signal"):
        if os.name == "posix" and sys.stderr.isatty():
            signal.setitimer(signal.ITIMER_REAL, 0)
    erase()
