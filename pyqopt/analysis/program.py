"""What the rest of a program means for the buffers of one function: its callers and callees."""

from __future__ import annotations

from functools import cached_property

from pyqopt import ir
from pyqopt.analysis.aliases import Fate, buffers_among, may_hide_buffer
from pyqopt.analysis.call_graph import CallGraph
from pyqopt.analysis.cores import Divergence
from pyqopt.analysis.effects import own_effects
from pyqopt.analysis.liveness import BufferLiveness
from pyqopt.analysis.liveness.timeline import overlaps_iterations
from pyqopt.dialects.functions import CallLike, FunctionLike, FunctionReturn
from pyqopt.ir import Op, Use, Value


class Program:
    """All the IR around `inside`. Each fact is found on first use, and holds for a whole pass."""

    def __init__(self, inside: Op) -> None:
        self.root = [inside, *inside.ancestors()][-1]
        self.symbols = ir.Symbols()
        self._unvisited: set[Op] = set(self.root.walk(FunctionLike))
        self._fates: dict[FunctionLike, dict[Value, Fate]] = {}
        self._is_summarizing = False

    @classmethod
    def around(cls, function: Op, last: Program | None) -> Program:
        """The program around `function`. `last` is reused until a function is visited again."""
        program = last if last and function in last._unvisited else cls(function)
        program._unvisited.discard(function)
        return program

    @cached_property
    def graph(self) -> CallGraph:
        return CallGraph(self.root, self.symbols, indirect=True)

    def liveness(self, function: Op) -> BufferLiveness:
        """Lifetimes in which a buffer escapes to a callee only if that may keep it."""
        return BufferLiveness(function, self.fate)

    def fate(self, use: Use) -> Fate:
        """What becomes of a buffer that is an operand of an op whose effects are unknown."""
        call = use.op
        if not isinstance(call, CallLike):
            return Fate.KEPT
        callee = call.resolve(self.symbols)
        if callee is None or callee.is_declaration:
            return Fate.KEPT
        if callee not in self._fates and not self._is_summarizing:
            self._summarize(callee)
        argument = callee.body.arguments[use.index - call.first_argument]
        return self._fates.get(callee, {}).get(argument, Fate.KEPT)

    def is_seen_to_keep(self, escape: Op) -> bool:
        """Whether an op by which a buffer escapes shows that it may hold on to it.

        An unknown op does if its regions use buffers, or if it gives a token or the like.
        """
        if isinstance(escape, CallLike):
            return self.graph.only_target(escape) in self.graph.callees
        if own_effects(escape) is None:
            captured = [value for region in escape.regions for value in region.captured_values()]
            return bool(buffers_among(captured)) or any(map(may_hide_buffer, escape.result_types))
        return not isinstance(escape, FunctionReturn)

    def _summarize(self, start: FunctionLike) -> None:
        """Summarize `start` and its callees. A buffer passed to a recursive call escapes."""
        self._is_summarizing = True
        for group in self.graph.components([start], self._fates):
            for function in group:
                buffers = [] if function.is_declaration else buffers_among(function.body.arguments)
                liveness = self.liveness(function) if buffers else None
                self._fates[function] = {each: liveness.fate(each) for each in buffers if liveness}
        self._is_summarizing = False

    @property
    def callers(self) -> dict[Op, list[Op]]:
        return self.graph.callers

    @cached_property
    def concurrent(self) -> dict[Op, Op]:
        """The functions that may run on several threads at once, each with the op to blame."""
        found: dict[Op, Op] = {}
        divergences: dict[Op, Divergence] = {}
        for function, callers in self.callers.items():
            for op in callers:
                caller = op.enclosing(FunctionLike) or self.root
                if caller not in divergences:
                    divergences[caller] = Divergence(caller)
                if not isinstance(op, CallLike) or function in self.graph.given_to_unknown_code(op):
                    found[function] = op
                elif cause := _parallel_around(op) or divergences[caller].divergent_around(op):
                    found[function] = cause
        pending = [each for each in found if isinstance(each, FunctionLike)]
        for caller in pending:
            for callee in self.graph.callees.get(caller, ()):
                if callee not in found:
                    found[callee] = found[caller]
                    pending.append(callee)
        return found


def _parallel_around(op: Op) -> Op | None:
    for outer in op.ancestors():
        if isinstance(outer, FunctionLike) or outer.has(ir.SymbolTable):
            break
        if overlaps_iterations(outer):
            return outer
    return None
