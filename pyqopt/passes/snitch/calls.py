"""What the Snitch passes ask of the call graph."""

from collections.abc import Callable, Iterable

from pyqopt.analysis.program import Program
from pyqopt.dialects.functions import DirectCall, FunctionLike


def _reached(
    start: Iterable[FunctionLike], step: Callable[[FunctionLike], Iterable[FunctionLike | None]]
) -> list[FunctionLike]:
    found = list(dict.fromkeys(start))
    seen = set(found)
    for function in found:
        for each in step(function):
            if each is not None and each not in seen:
                seen.add(each)
                found.append(each)
    return found


class Calls(Program):
    """All its questions are about functions that have a body."""

    def calls_to(self, function: FunctionLike) -> list[DirectCall]:
        return [op for op in self.callers.get(function, ()) if isinstance(op, DirectCall)]

    def has_other_callers(self, function: FunctionLike) -> bool:
        """Whether its address is taken, or an unknown op names it."""
        is_named = len(self.calls_to(function)) < len(self.callers.get(function, ()))
        return is_named or function in self.graph.address_taken(function.function_type)

    def is_called(self, function: FunctionLike) -> bool:
        return function in self.callers or self.has_other_callers(function)

    def is_recursive(self, function: FunctionLike) -> bool:
        return function in self.with_callees(self.graph.callees[function])

    def with_callees(self, functions: Iterable[FunctionLike]) -> list[FunctionLike]:
        return _reached(functions, self.graph.callees.__getitem__)

    def with_callers(self, functions: Iterable[FunctionLike]) -> list[FunctionLike]:
        return _reached(
            functions,
            lambda each: [op.enclosing(FunctionLike) for op in self.callers.get(each, ())],
        )

    def callees_first(self, functions: Iterable[FunctionLike]) -> list[FunctionLike]:
        """The given functions, each after those that it calls, except on a cycle."""
        wanted = dict.fromkeys(functions)
        return [each for group in self.graph.components(wanted) for each in group if each in wanted]
