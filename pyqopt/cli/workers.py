"""Runs one function in several forked processes, which share plain data as they go."""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO, NoReturn, TypeVar

_Data = TypeVar("_Data")

_KILL = 9
"""SIGKILL, without the cost of importing `signal`."""
_LENGTH_BYTES = 8
"""Each message on a pipe begins with its length."""
_SHARES, _RETURNS, _GIVES_UP = range(3)


class OnePiece(Exception):
    """The work has to be done in one piece, for the reason given."""


def core_count() -> int:
    """How many workers can run at once; 1 where processes cannot be forked."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return (os.cpu_count() or 1) if hasattr(os, "fork") else 1


class _Channel:
    def __init__(self, inward: BinaryIO, outward: BinaryIO) -> None:
        self.inward, self.outward = inward, outward

    def send(self, message: Any) -> None:
        data = marshal.dumps(message)
        self.outward.write(len(data).to_bytes(_LENGTH_BYTES))
        self.outward.write(data)
        self.outward.flush()

    def receive(self) -> Any:
        """Raises EOFError if the other side has gone."""
        return marshal.loads(self.inward.read(int.from_bytes(self.inward.read(_LENGTH_BYTES))))


class Worker:
    """Number `index` of `count`. All workers call `share` at the same points of their work."""

    def __init__(self, index: int, count: int, channel: _Channel) -> None:
        self.index = index
        self.is_first, self.is_last = index == 0, index == count - 1
        self._channel = channel

    def share(self, data: _Data) -> list[_Data]:
        """Wait for the others, and give what each worker has passed, in their order."""
        self._channel.send((_SHARES, data))
        everyone: list[_Data] = self._channel.receive()
        return everyone


def run_together(count: int, work: Callable[[Worker], _Data]) -> list[_Data]:
    """What each worker returns. Raises `OnePiece` if one does, or if it ends in any other way.

    So a crash in a worker happens again in the run in one piece, which reports it.
    """
    try:
        with ExitStack() as stack:
            channels = [_start(index, count, work, stack) for index in range(count)]
            while True:
                kinds, everyone = zip(*map(_hear, channels), strict=True)
                if _RETURNS in kinds:
                    assert _SHARES not in kinds
                    return [*everyone]
                for channel in channels:
                    channel.send([*everyone])
    except (EOFError, OSError):
        raise OnePiece("a worker has died, or could not be started") from None


def run_apart(jobs: Sequence[Callable[[], _Data]]) -> list[_Data]:
    """What each returns in a process of its own, or nothing if one of them does not return."""
    try:
        return run_together(len(jobs), lambda worker: jobs[worker.index]())
    except OnePiece:
        return []


def _hear(channel: _Channel) -> tuple[int, Any]:
    kind, data = channel.receive()
    if kind == _GIVES_UP:
        raise OnePiece(data)
    return kind, data


def _start(index: int, count: int, work: Callable[[Worker], object], stack: ExitStack) -> _Channel:
    def pipe() -> tuple[BinaryIO, BinaryIO]:
        out, into = os.pipe()
        return stack.enter_context(open(out, "rb")), stack.enter_context(open(into, "wb"))

    (from_parent, to_child), (from_child, to_parent) = pipe(), pipe()
    process = os.fork()
    # Each side closes the other's ends, so that it notices when the other has gone.
    for end in (from_parent, to_parent) if process else (from_child, to_child):
        end.close()
    if not process:
        _serve(index, count, work, _Channel(from_parent, to_parent))
    stack.callback(_end, process)
    return _Channel(from_child, to_child)


def _serve(index: int, count: int, work: Callable[[Worker], object], channel: _Channel) -> NoReturn:
    try:
        channel.send((_RETURNS, work(Worker(index, count, channel))))
    except OnePiece as reason:
        channel.send((_GIVES_UP, str(reason)))
    finally:
        os._exit(0)


def _end(process: int) -> None:
    # Where SIGCHLD is ignored, a child that has ended is gone already.
    with suppress(ProcessLookupError, ChildProcessError):
        os.kill(process, _KILL)
        os.waitpid(process, 0)
