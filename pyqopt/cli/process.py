"""How a command starts and ends, whatever happens in between: never with a traceback."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from pyqopt.cli import progress
from pyqopt.ir.diagnostics import Diagnostic, UsageError

_INTERRUPTED, _PIPE_CLOSED = 130, 141
"""The exit statuses that a shell gives for SIGINT and SIGPIPE."""


def run_guarded(program: str, command: Callable[[], bool], show_traceback: bool = False) -> int:
    """The exit status of a command that says whether it succeeded."""
    try:
        try:
            succeeded = command()
            sys.stdout.flush()
            return 0 if succeeded else 1
        finally:
            progress.stop()
    except BrokenPipeError:
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        print(f"{program}: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except Diagnostic as error:
        message = str(error)
    except (UsageError, OSError) as error:
        message = f"{program}: error: {error}"
    except MemoryError:
        message = f"{program}: error: out of memory"
    except Exception as fault:
        message = f"{program}: internal error: {type(fault).__name__}: {fault}"
        if show_traceback:
            print_traceback(fault)
    print(message, file=sys.stderr)
    return 1


def print_traceback(fault: BaseException) -> None:
    import traceback

    traceback.print_exception(fault)


def use_utf8() -> None:
    """Output does not depend on the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")


def exit_at_once(status: int) -> NoReturn:
    """The IR is full of cycles and lives to the end: freeing it would only cost time."""
    try:
        sys.stderr.flush()
        sys.stdout.flush()
    finally:
        os._exit(status)


def exit_in_order(status: int) -> NoReturn:
    """End as any Python program does: threads finish, exit handlers run and files are closed."""
    if status == _PIPE_CLOSED:
        # Python flushes standard output once more, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def close_open_files() -> None:
    """Python frees a cycle in no order, so a file in one may close before its buffer is written."""
    standard = {id(stream) for stream in (sys.__stdin__, sys.__stdout__, sys.__stderr__)}
    standard |= {id(stream.buffer) for stream in (sys.__stdout__, sys.__stderr__) if stream}
    files = [
        each
        for each in gc.get_objects()
        if issubclass(type(each), io.TextIOBase | io.BufferedIOBase) and id(each) not in standard
    ]
    # Close the outer layers first: text wrappers, then compressors, then plain buffers.
    files.sort(key=lambda f: (not isinstance(f, io.TextIOBase), type(f).__module__ == "_io"))
    for file in files:
        with suppress(OSError, ValueError):
            file.close()
