"""Which functions of a module may call which."""

from collections.abc import Iterable, Mapping

from pyqopt import ir
from pyqopt.dialects import func
from pyqopt.ir import Op

_Edges = Mapping[func.Func, Iterable[func.Func]]


def _reached(start: Iterable[func.Func], edges: _Edges) -> list[func.Func]:
    found = list(dict.fromkeys(start))
    seen = set(found)
    for function in found:
        new = [each for each in edges[function] if each not in seen]
        seen.update(new)
        found += new
    return found


class CallGraph:
    """A snapshot. An indirect call may reach any function whose address is taken."""

    def __init__(self, functions: list[func.Func]) -> None:
        by_name = {function.sym_name: function for function in functions}
        self._users: dict[func.Func, list[Op]] = {each: [] for each in functions}
        self._callees: dict[func.Func, dict[func.Func, None]] = {each: {} for each in functions}
        self._callers: dict[func.Func, dict[func.Func, None]] = {each: {} for each in functions}
        for function in functions:
            for op in function.body.walk():
                for reference in ir.symbol_references(op):
                    if callee := by_name.get(reference.root):
                        self._users[callee].append(op)
                        self._link(function, callee)
        taken = list(filter(self.is_address_taken, functions))
        for function in functions if taken else ():
            for callee in taken if any(function.walk(func.CallIndirect)) else ():
                self._link(function, callee)

    def _link(self, caller: func.Func, callee: func.Func) -> None:
        self._callees[caller][callee] = self._callers[callee][caller] = None

    def calls_to(self, function: func.Func) -> list[func.Call]:
        return [op for op in self._users[function] if isinstance(op, func.Call)]

    def is_called(self, function: func.Func) -> bool:
        return bool(self._users[function])

    def is_address_taken(self, function: func.Func) -> bool:
        return len(self.calls_to(function)) < len(self._users[function])

    def is_recursive(self, function: func.Func) -> bool:
        return function in self.with_callees(self._callees[function])

    def with_callees(self, functions: Iterable[func.Func]) -> list[func.Func]:
        return _reached(functions, self._callees)

    def with_callers(self, functions: Iterable[func.Func]) -> list[func.Func]:
        return _reached(functions, self._callers)

    def running_with(self, function: func.Func) -> list[func.Func]:
        """All that may run in one call from outside, if that call reaches `function`."""
        return self.with_callees(self.with_callers([function]))

    def callees_first(self, functions: Iterable[func.Func]) -> list[func.Func]:
        """The given functions, each after those that it calls, except on a cycle."""
        wanted = dict.fromkeys(functions)
        order: list[func.Func] = []
        seen: set[func.Func] = set()
        pending = [(each, False) for each in reversed(wanted)]
        while pending:
            function, is_done = pending.pop()
            if is_done:
                order.append(function)
            elif function not in seen:
                seen.add(function)
                pending += [(function, True), *((each, False) for each in self._callees[function])]
        return [function for function in order if function in wanted]
