"""Says in words what a kernel's buffer is for: which op fills it from what, and who uses it."""

from collections.abc import Iterable

from pyqopt import ir
from pyqopt.analysis.aliases import BufferAliases
from pyqopt.analysis.effects import Effect, Read, Write, own_effects
from pyqopt.analysis.reachability import reachable
from pyqopt.dialects import hal, iree_codegen, vector
from pyqopt.dialects.gpu import AcrossLanes
from pyqopt.dialects.interfaces import RegionBranch
from pyqopt.ir import Op, Value

_MOST_NAMED = 2


def line_of(op: Op) -> str:
    at = op.loc.position()
    return f"line {at.line}" if at else "an unknown line"


def _named(op: Op) -> str:
    return f"{op.name} on {line_of(op)}"


def _some(phrases: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(phrases))
    rest = len(distinct) - _MOST_NAMED
    return " and ".join(distinct[:_MOST_NAMED]) + (f", and {rest} more" if rest > 0 else "")


def _accessed(op: Op, kind: type[Effect]) -> list[Value]:
    return [each.value for each in own_effects(op) or () if isinstance(each, kind) and each.value]


def _is_data(value: Value) -> bool:
    return not isinstance(value.type, ir.AnyMemRefType | ir.IndexType)


def _computes(op: Op) -> bool:
    """Whether it is worth naming as what a buffer's contents are for."""
    kinds = vector.Contract, vector.MultiReduction, vector.Reduction, iree_codegen.InnerTiled
    return isinstance(op, (*kinds, AcrossLanes)) or bool(_accessed(op, Write))


class Purposes:
    def __init__(self, function: Op) -> None:
        self._aliases = BufferAliases(function)
        self._ops = list(function.walk())
        self._flows = [
            each for op in self._ops if isinstance(op, RegionBranch) for each in op.flows()
        ]

    def describe(self, buffer: Value) -> list[str]:
        views = set(self._aliases.derived(buffer))
        writers, readers = (
            [op for op in self._ops if not views.isdisjoint(_accessed(op, kind))]
            for kind in (Write, Read)
        )
        users = [user for op in readers if op not in writers for user in self._consumers(op)]
        lines = [f"written by {_some(map(_named, writers))}" if writers else "never written"]
        if sources := [name for op in writers for name in self._sources(op, views)]:
            lines[0] += f", from {_some(sources)}"
        return lines + [f"read for {_some(map(_named, users))}"] * bool(users)

    def _sources(self, writer: Op, views: set[Value]) -> list[str]:
        """The buffers from which what an op writes is computed."""

        def makers(op: Op) -> list[Op]:
            data = [each for each in op.operands if _is_data(each)]
            data = reachable(
                data, lambda to: [use.value for use, each in self._flows if each is to]
            )
            return [each.op for each in data if each.op and not isinstance(each.op, RegionBranch)]

        read = [each for op in reachable([writer], makers) for each in _accessed(op, Read)]
        origins = [
            origin for each in read if each not in views for origin in self._aliases.origins(each)
        ]
        return [_buffer_name(each) for each in origins]

    def _consumers(self, reader: Op) -> list[Op]:
        """The first ops that compute with what an op has read, or else the op itself."""

        def users(op: Op) -> list[Op]:
            return [] if _computes(op) else [user for each in op.results for user in each.users]

        return [op for op in reachable([reader], users) if _computes(op)] or [reader]


def _buffer_name(origin: Value) -> str:
    if isinstance(origin.op, hal.InterfaceBindingSubspan):
        return f"binding {origin.op.binding}"
    return f"the buffer of {line_of(origin.op)}" if origin.op else "an argument"
