"""Which functions call which."""

from collections.abc import Container, Iterable, Iterator
from functools import cached_property

from pyqopt import ir
from pyqopt.analysis.effects import own_effects
from pyqopt.analysis.reachability import reachable
from pyqopt.dialects import builtin
from pyqopt.dialects.functions import (
    CallLike,
    DirectCall,
    FunctionAddress,
    FunctionLike,
    IndirectCall,
)
from pyqopt.ir import Attribute, Op, Symbols
from pyqopt.ir.interned import replace_nested


def own_ops(function: Op) -> list[Op]:
    """The ops inside `function`, in order, without those of functions nested in it."""
    found, pending = [], function.children[::-1]
    while pending:
        op = pending.pop()
        if not isinstance(op, FunctionLike):
            found.append(op)
            if op.regions:
                pending += reversed(op.children)
    return found


def calls_in(function: Op) -> list[DirectCall]:
    return [op for op in own_ops(function) if isinstance(op, DirectCall)]


def all_calls_in(function: Op) -> list[CallLike]:
    return [op for op in own_ops(function) if isinstance(op, CallLike)]


def _signature(type: ir.Type) -> Attribute:
    """The type without memory spaces, which a pass may drop from one function at a time."""
    return replace_nested(
        type, lambda each: each.with_space(None) if isinstance(each, ir.AnyMemRefType) else each
    )


class CallGraph:
    """The functions with a body inside `root`, and their callees when it was built.

    `callees` has those of indirect calls only if `indirect` is set.
    """

    def __init__(self, root: Op, symbols: Symbols, *, indirect: bool = False) -> None:
        self._root = root
        self._symbols = symbols
        self._calls_to: dict[Op | None, list[DirectCall]] = {}
        self._address_taken: dict[Attribute, dict[Op, None]] = {}
        self.callees: dict[FunctionLike, list[FunctionLike]] = {}
        for op in root.walk():
            if isinstance(op, DirectCall):
                self._calls_to.setdefault(op.target(symbols), []).append(op)
            elif isinstance(op, FunctionAddress) and (named := op.target(symbols)):
                self._address_taken.setdefault(_signature(op.result.type), {})[named] = None
            elif isinstance(op, FunctionLike) and not op.is_declaration:
                self.callees[op] = []
        self._addressed = {each for named in self._address_taken.values() for each in named}
        for function, callees in self.callees.items():
            calls = all_calls_in(function) if indirect else calls_in(function)
            callees += dict.fromkeys(each for call in calls for each in self.bodies(call))

    def calls_to(self, function: Op) -> list[DirectCall]:
        """The direct calls of a function or a declaration, in order."""
        return self._calls_to.get(function, [])

    def is_address_taken(self, function: Op) -> bool:
        return function in self._addressed

    def address_taken(self, type: ir.Type) -> list[Op]:
        """The functions that a value of this type may be, unless it comes from outside."""
        return list(self._address_taken.get(_signature(type), ()))

    def only_target(self, call: CallLike) -> Op | None:
        """What the call runs, if that is certain. It may be a declaration or an unknown op."""
        return call.target(self._symbols)

    def bodies(self, call: CallLike) -> list[FunctionLike]:
        """The functions of the graph that a direct or an indirect call may run."""
        named = [self.only_target(call)]
        if isinstance(call, IndirectCall) and named == [None]:
            named = [*self.address_taken(call.callee.type)]
        return [each for each in named if isinstance(each, FunctionLike) and each in self.callees]

    @cached_property
    def callers(self) -> dict[Op, list[Op]]:
        """For each function, the calls that may run it, and the unknown code that is given it."""
        found: dict[Op, list[Op]] = {}
        for op in self._root.walk():
            called = self.bodies(op) if isinstance(op, CallLike) else []
            for function in (*called, *self.given_to_unknown_code(op)):
                found.setdefault(function, []).append(op)
        return found

    def given_to_unknown_code(self, op: Op) -> list[Op]:
        """The functions that the op passes, by value or by name, to code that we cannot see."""
        if isinstance(op, CallLike):
            if self.only_target(op) in self.callees:
                return []
        elif own_effects(op) is not None and not isinstance(op, builtin.UnrealizedConversionCast):
            return []
        types = [value.type for value in (op.passed if isinstance(op, CallLike) else op.operands)]
        given = [f for t in types if isinstance(t, ir.FunctionType) for f in self.address_taken(t)]
        references = () if op.is_registered else ir.symbol_references(op)
        return [*given, *filter(None, (self._symbols.lookup(op, each) for each in references))]

    def has_other_callers(self, function: Op) -> bool:
        """Whether more than direct calls may run it: its address is taken, or an op names it."""
        callers = self.callers.get(function, ())
        return self.is_address_taken(function) or not all(
            isinstance(op, DirectCall) for op in callers
        )

    def is_called(self, function: Op) -> bool:
        return function in self.callers or self.is_address_taken(function)

    def is_recursive(self, function: FunctionLike) -> bool:
        return function in self._recursive

    @cached_property
    def _recursive(self) -> set[FunctionLike]:
        groups = self.components()
        return {f for group in groups for f in group if len(group) > 1 or f in self.callees[f]}

    def with_callees(self, functions: Iterable[FunctionLike]) -> list[FunctionLike]:
        """The functions, and all that they may call, however deeply."""
        return reachable(functions, lambda each: self.callees.get(each, ()))

    def with_callers(self, functions: Iterable[FunctionLike]) -> list[FunctionLike]:
        """The functions, and all that may run one of them, however deeply."""

        def around_callers(function: FunctionLike) -> Iterable[FunctionLike]:
            ops = self.callers.get(function, ())
            return filter(None, [op.enclosing(FunctionLike) for op in ops])

        return reachable(functions, around_callers)

    def callees_first(self, functions: Iterable[FunctionLike]) -> list[FunctionLike]:
        """The given functions, each after those that it calls, except on a cycle."""
        wanted = dict.fromkeys(functions)
        groups = self.components(each for each in wanted if each in self.callees)
        declarations = [each for each in wanted if each not in self.callees]
        return declarations + [each for group in groups for each in group if each in wanted]

    def components(
        self, starts: Iterable[FunctionLike] | None = None, done: Container[FunctionLike] = ()
    ) -> Iterator[list[FunctionLike]]:
        """The groups of functions that call each other, callees first (Tarjan).

        They are all, or those that `starts` reach without passing through one that is `done`.
        """
        number: dict[FunctionLike, int] = {}
        low: dict[FunctionLike, int] = {}
        """Only for functions whose group is still open."""
        opened: list[FunctionLike] = []
        path: list[tuple[FunctionLike, Iterator[FunctionLike]]] = []

        def enter(function: FunctionLike) -> None:
            number[function] = low[function] = len(number)
            opened.append(function)
            path.append((function, iter(self.callees[function])))

        for start in self.callees if starts is None else starts:
            if start not in number and start not in done:
                enter(start)
            while path:
                function, remaining = path[-1]
                unseen = next(
                    (each for each in remaining if each not in number and each not in done), None
                )
                if unseen is not None:
                    enter(unseen)
                    continue
                path.pop()
                reached = [low[each] for each in self.callees[function] if each in low]
                low[function] = min([low[function], *reached])
                if low[function] == number[function]:
                    group = []
                    while function in low:
                        group.append(opened.pop())
                        del low[group[-1]]
                    yield group
