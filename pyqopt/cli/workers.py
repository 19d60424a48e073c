"""Runs generators side by side in forked processes."""

from __future__ import annotations

import marshal
import os
from collections.abc import Generator, Sequence
from typing import Any, BinaryIO

Task = Generator[Any, Any, None]
"""Yields plain data, and is sent plain data in reply."""

_KILL = 9
"""SIGKILL, without the cost of importing `signal`."""
_LENGTH_BYTES = 8
"""Each message on a pipe begins with its length."""


def core_count() -> int:
    """How many tasks can run at once; 1 where processes cannot be forked."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return (os.cpu_count() or 1) if hasattr(os, "fork") else 1


def _send(pipe: BinaryIO, message: Any) -> None:
    data = marshal.dumps(message)
    pipe.write(len(data).to_bytes(_LENGTH_BYTES))
    pipe.write(data)
    pipe.flush()


def _receive(pipe: BinaryIO) -> object:
    """Raises EOFError if the other side has gone."""
    return marshal.loads(pipe.read(int.from_bytes(pipe.read(_LENGTH_BYTES))))


class Workers:
    """A `with` block in which the first task runs in this process, and each other in a child."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self._tasks = tasks
        self._children: list[tuple[int, BinaryIO, BinaryIO]] = []

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *exception: object) -> None:
        for process, requests, replies in self._children:
            os.kill(process, _KILL)
            os.waitpid(process, 0)
            replies.close()
            requests.close()

    def start(self) -> list[Any]:
        """Run every task up to its first yield. A child that fails shows as EOFError."""
        for task in self._tasks[1:]:
            request_pipe, reply_pipe = os.pipe(), os.pipe()
            process = os.fork()
            if process == 0:
                os.close(request_pipe[1])
                _serve(task, os.fdopen(request_pipe[0], "rb"), os.fdopen(reply_pipe[1], "wb"))
            os.close(request_pipe[0])
            os.close(reply_pipe[1])
            requests, replies = os.fdopen(request_pipe[1], "wb"), os.fdopen(reply_pipe[0], "rb")
            self._children.append((process, requests, replies))
        return self._gather(None)

    def resume(self, messages: Sequence[object]) -> list[Any]:
        """Send each task its message, and run them all up to their next yield."""
        for (_, requests, _), message in zip(self._children, messages[1:], strict=True):
            _send(requests, message)
        return self._gather(messages[0])

    def _gather(self, message: object) -> list[object]:
        own = self._tasks[0].send(message)
        return [own, *(_receive(replies) for _, _, replies in self._children)]


def _serve(task: Task, requests: BinaryIO, replies: BinaryIO) -> None:
    try:
        _send(replies, next(task))
        while True:
            _send(replies, task.send(_receive(requests)))
    finally:
        os._exit(0)
