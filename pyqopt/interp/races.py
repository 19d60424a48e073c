"""Finds accesses that conflict between things that run at the same time."""

from __future__ import annotations

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from pyqopt.interp.elements import Array
from pyqopt.interp.faults import Fault
from pyqopt.interp.memory import Arena, Buffer
from pyqopt.ir import Op


class RaceDetector:
    """Watches actors, such as cores or iterations, between two points at which they all meet.

    Accesses are numbered. Each byte remembers its last write and its first read since the actors
    met, which is enough because they take turns.
    """

    def __init__(self, current_op: Callable[[], Op], clause: str) -> None:
        self.actor: str | None = None
        """Who is running; None while nothing runs beside it."""
        self._current_op = current_op
        self._clause = clause
        self._accesses: list[tuple[str, Op]] = []
        self._first = 1
        self._stamps: WeakKeyDictionary[Arena, tuple[Array, Array]] = WeakKeyDictionary()

    def meet(self) -> None:
        """Nothing from before this point conflicts with what follows."""
        self._first += len(self._accesses)
        self._accesses.clear()

    def on_access(self, buffer: Buffer, is_write: bool) -> None:
        self.record(buffer, is_write, self._current_op())

    def record(self, buffer: Buffer, is_write: bool, op: Op) -> None:
        arena = buffer.arena
        if self.actor is None or arena.is_constant:
            return
        if arena not in self._stamps or self._stamps[arena][0].size != arena.bytes.size:
            size = arena.bytes.size
            self._stamps[arena] = np.zeros(size, np.int32), np.zeros(size, np.int32)
        writes, reads = map(buffer.view_of, self._stamps[arena])
        verb = "writes" if is_write else "reads"
        self._check(writes, verb, "writes")
        number = self._first + len(self._accesses)
        self._accesses.append((self.actor, op))
        if is_write:
            self._check(reads, verb, "reads")
            writes[...] = number
        else:
            np.copyto(reads, number, where=reads < self._first)

    def _check(self, stamps: Array, verb: str, other_verb: str) -> None:
        if stamps.max() < self._first:
            return
        for number in np.unique(stamps[stamps >= self._first]):
            actor, op = self._accesses[number - self._first]
            if actor != self.actor:
                raise Fault(
                    f"has a data race: {self.actor} {verb} memory that {actor} {other_verb}"
                    f"{self._clause}"
                ).hint(op.loc, "the other access is here")
