"""Which functions call which."""

from collections.abc import Container, Iterable, Iterator

from pyqopt import ir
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
    ops = list(function.walk())[1:]
    nested = {each for op in ops if isinstance(op, FunctionLike) for each in op.walk()}
    return [op for op in ops if op not in nested]


def calls_in(op: Op) -> list[DirectCall]:
    """The direct calls in `op`, without those of functions nested in it."""
    owner = op if isinstance(op, FunctionLike) else op.enclosing(FunctionLike)
    return [call for call in op.walk(DirectCall) if call.enclosing(FunctionLike) is owner]


def all_calls_in(function: FunctionLike) -> list[Op]:
    return [op for op in own_ops(function) if isinstance(op, CallLike)]


def _signature(type: ir.Type) -> Attribute:
    """Without memory spaces, which a pass may drop from one function before the next."""
    return replace_nested(
        type, lambda each: each.with_space(None) if isinstance(each, ir.AnyMemRefType) else each
    )


class CallGraph:
    """The functions with a body inside `root`, and their callees when it was built.

    `callees` has those of indirect calls only if `indirect` is set.
    """

    def __init__(self, root: Op, symbols: Symbols, *, indirect: bool = False) -> None:
        self._symbols = symbols
        self._address_taken: dict[Attribute, dict[Op, None]] = {}
        for op in root.walk(FunctionAddress):
            if named := symbols.lookup(op, op.value):
                self._address_taken.setdefault(_signature(op.result.type), {})[named] = None
        defined = [each for each in root.walk(FunctionLike) if not each.is_declaration]
        self.callees: dict[FunctionLike, list[FunctionLike]] = {each: [] for each in defined}
        for function, callees in self.callees.items():
            calls = all_calls_in(function) if indirect else calls_in(function)
            callees += dict.fromkeys(each for call in calls for each in self.bodies(call))

    def address_taken(self, type: ir.Type) -> list[Op]:
        """The functions that a value of this type may be, unless it comes from outside."""
        return list(self._address_taken.get(_signature(type), ()))

    def only_target(self, call: Op) -> Op | None:
        """What the call runs, if that is certain. It may be a declaration or an unknown op."""
        if isinstance(call, DirectCall):
            return self._symbols.lookup(call, call.callee)
        source = call.operands[0].op
        return (
            self._symbols.lookup(source, source.value)
            if isinstance(source, FunctionAddress)
            else None
        )

    def bodies(self, call: Op) -> list[FunctionLike]:
        """The functions of the graph that a direct or an indirect call may run."""
        named = [self.only_target(call)]
        if isinstance(call, IndirectCall) and named == [None]:
            named = [*self.address_taken(call.callee.type)]
        return [each for each in named if isinstance(each, FunctionLike) and each in self.callees]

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
