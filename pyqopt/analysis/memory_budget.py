"""Adds up the memory that a function needs together with all that it calls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from pyqopt import ir
from pyqopt.analysis.call_graph import all_calls_in, own_ops
from pyqopt.analysis.memory_use import most_runs, uncounted
from pyqopt.analysis.program import Program
from pyqopt.dialects import gpu
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Attribute, Diagnostic, Op


class Need(NamedTuple):
    """The bytes of one memory space for one run of a function."""

    transient: int = 0
    """Given back when it returns."""
    lasting: int = 0
    """Still held after it has returned, as a result is."""
    static: Mapping[Op, int] = {}
    """Counted once, however many functions reach them: by global, or by function."""

    @property
    def total(self) -> int:
        return self.transient + self.lasting + sum(self.static.values())

    def plus(self, other: Need) -> Need:
        """Both at once. They may name the same global, but not the same bytes of a function."""
        static = {**self.static, **other.static}
        for key in self.static.keys() & other.static.keys():
            static[key] += self.static[key] if isinstance(key, FunctionLike) else 0
        return Need(self.transient + other.transient, self.lasting + other.lasting, static)


def _most(needs: Iterable[Need]) -> Need:
    """Enough for any one of them."""
    transient = lasting = 0
    static: dict[Op, int] = {}
    for need in needs:
        transient, lasting = max(transient, need.transient), max(lasting, need.lasting)
        static |= {key: max(size, static.get(key, 0)) for key, size in need.static.items()}
    return Need(transient, lasting, static)


class Budget:
    """`measure` gives a function's whole need, with `of_calls` for its callees' part, or raises."""

    def __init__(
        self, program: Program, space: Attribute | None, measure: Callable[[FunctionLike], Need]
    ) -> None:
        self.program = program
        self._space = space
        self._measure = measure
        self._needs: dict[FunctionLike, Need | Diagnostic] = {}
        self._emitted: set[str] = set()

    def of_calls(self, function: FunctionLike) -> Need:
        """Calls run one after the other, so only what they leave behind adds up."""
        for op in own_ops(function):
            for callee in self.program.graph.given_to_unknown_code(op):
                if isinstance(callee, FunctionLike) and not callee.is_declaration:
                    if self._need(callee).total:
                        raise uncounted(op, f"it may run @{callee.sym_name} any number of times")
        needs, lasting = [], 0
        for call in all_calls_in(function):
            need = _most(map(self._need, self.program.graph.bodies(call)))
            if need.lasting:
                lasting += need.lasting * most_runs(call, self._space, is_released=False)
            if need.transient or any(isinstance(key, FunctionLike) for key in need.static):
                at_once = most_runs(call, self._space, is_released=True)
                static = {
                    key: size * at_once if isinstance(key, FunctionLike) else size
                    for key, size in need.static.items()
                    if key is not function
                }
                need = Need(need.transient * at_once, 0, static)
            needs.append(need)
        return _most(needs)._replace(lasting=lasting)

    def own(self, function: FunctionLike, transient: int, lasting: int = 0) -> Need:
        """A function's workgroup buffers are static: they are there whether or not it runs."""
        if self._space is gpu.WORKGROUP and transient + lasting:
            return Need(static={function: transient + lasting})
        return Need(transient, lasting)

    def settle(self, function: FunctionLike, need: Need) -> None:
        """Record the final need, which must not exceed what a caller has counted on."""
        counted = self._needs.setdefault(function, need)
        if isinstance(counted, Need) and need.total > counted.total:
            raise Diagnostic(
                function.loc, "function needs more memory than it did when its caller was counted"
            ).hint(function.loc, "run the earlier passes on all functions before this one")

    def emit_once(self, error: Diagnostic) -> None:
        """An error in a callee is met again from each of its callers."""
        if (text := f"{error.place} {error.message}") not in self._emitted:
            self._emitted.add(text)
            ir.emit(error)

    def _need(self, function: FunctionLike) -> Need:
        for group in self.program.graph.components([function], self._needs):
            self._needs |= dict.fromkeys(group, Need())
            try:
                need: Need | Diagnostic = self._of_group(group)
            except Diagnostic as error:
                need = error
            self._needs |= dict.fromkeys(group, need)
        found = self._needs[function]
        if isinstance(found, Diagnostic):
            raise found.with_traceback(None)
        return found

    def _of_group(self, group: list[FunctionLike]) -> Need:
        need = _most(map(self._measure, group))
        if need.transient or need.lasting:
            for call in all_calls_in(group[0]):
                if not set(group).isdisjoint(self.program.graph.bodies(call)):
                    raise uncounted(call, "it may recurse, and each level needs its own memory")
        return need
