"""Which functions call which."""

from collections.abc import Iterator

from pyqopt.dialects import func
from pyqopt.ir import Op, Symbols


def calls_in(op: Op) -> list[func.Call]:
    """The calls in `op`, without those of functions nested in it."""
    owner = op if isinstance(op, func.Func) else op.enclosing(func.Func)
    return [call for call in op.walk(func.Call) if call.enclosing(func.Func) is owner]


class CallGraph:
    """The functions with a body inside `root`, and their direct calls when it was built."""

    def __init__(self, root: Op, symbols: Symbols) -> None:
        defined = [each for each in root.walk(func.Func) if not each.is_declaration]
        self.callees: dict[func.Func, list[func.Func]] = {each: [] for each in defined}
        for function, callees in self.callees.items():
            found = dict.fromkeys(call.resolve(symbols) for call in calls_in(function))
            callees += [each for each in found if each is not None and each in self.callees]

    def components(self) -> Iterator[list[func.Func]]:
        """The groups of functions that call each other, callees first (Tarjan)."""
        number: dict[func.Func, int] = {}
        low: dict[func.Func, int] = {}
        """Only for functions whose group is still open."""
        opened: list[func.Func] = []
        path: list[tuple[func.Func, Iterator[func.Func]]] = []

        def enter(function: func.Func) -> None:
            number[function] = low[function] = len(number)
            opened.append(function)
            path.append((function, iter(self.callees[function])))

        for start in self.callees:
            if start not in number:
                enter(start)
            while path:
                function, remaining = path[-1]
                unseen = next((each for each in remaining if each not in number), None)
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
