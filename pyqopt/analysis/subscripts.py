"""Which loops of a structured op can be cut, and how far into each operand a tile reaches."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pyqopt.dialects import linalg
from pyqopt.ir import AffineBinary, AffineConstant, AffineDim, AffineExpr


class Window(NamedTuple):
    """A subscript that is a sum of loop indices, each times a stride, and a constant."""

    strides: tuple[tuple[int, int], ...]
    """Pairs of a loop and its stride."""
    constant: int

    def extent(self, sizes: Sequence[int]) -> int:
        """How many elements it spans, from the operand's start, over loops of these sizes."""
        return self.constant + 1 + sum((sizes[loop] - 1) * stride for loop, stride in self.strides)


@cache
def window_of(subscript: AffineExpr) -> Window | None:
    """None if the subscript divides, wraps round or runs backwards."""
    match subscript:
        case AffineDim(loop):
            return Window(((loop, 1),), 0)
        case AffineConstant(value) if value >= 0:
            return Window((), value)
        case AffineBinary("+", lhs, rhs) if (a := window_of(lhs)) and (b := window_of(rhs)):
            return Window(a.strides + b.strides, a.constant + b.constant)
        case AffineBinary("*", lhs, AffineConstant(factor)) if factor > 0 and (a := window_of(lhs)):
            return Window(tuple((loop, s * factor) for loop, s in a.strides), a.constant * factor)
    return None


def loops_in(subscript: AffineExpr) -> list[int]:
    return [each.position for each in subscript.walk() if isinstance(each, AffineDim)]


def subscripts_of(op: linalg.Structured, loop: int) -> list[AffineExpr]:
    """The subscripts, in all operands, that depend on a loop."""
    return [each for map in op.indexing_maps for each in map.results if loop in loops_in(each)]


def can_tile(op: linalg.Structured, loop: int) -> bool:
    """Whether each run of the loop's iterations touches a box of every operand."""
    return all(map(window_of, subscripts_of(op, loop)))


def is_independent(op: linalg.Structured, loop: int) -> bool:
    """Whether the loop can be tiled, and each iteration has its own part of every result."""
    return (
        op.iterator_types[loop] == linalg.PARALLEL
        and can_tile(op, loop)
        and all(AffineDim(loop) in map.results for map in op.indexing_maps[op.num_inputs :])
    )


def overwrites(op: linalg.Structured, index: int) -> bool:
    """Whether an operand is an init whose old contents never reach a result."""
    return (
        index >= op.num_inputs
        and op.indexing_maps[index].is_permutation
        and not op.payload_reads(index)
    )
