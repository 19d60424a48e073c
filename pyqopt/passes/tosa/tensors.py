"""Builders of the tensor and linalg ops that lowerings of TOSA are made of.

They fold little, since users' tests match mlir-opt's output op for op.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pyqopt import ir
from pyqopt.dialects import arith, linalg, tensor
from pyqopt.ir import DYNAMIC, AffineMap, Block, TensorType, Type, Value
from pyqopt.passes.tosa.scalars import number
from pyqopt.rewrite import Rewriter

Tensor = Value[TensorType]

Compute = Callable[..., Value | Sequence[Value]]
"""Given a rewriter inside a body, and that body's arguments, builds what it yields."""


def ranked(value: Value[Any]) -> Tensor:
    """For the type checker: lowerings get only ops on ranked tensors."""
    assert isinstance(value.type, TensorType)
    return value


def type_of(value: Value) -> TensorType:
    return ranked(value).type


def dim(rw: Rewriter, value: Value, index: int) -> Value:
    return rw.add(tensor.Dim(value, rw.index(index)))


def folded_dim(rw: Rewriter, value: Value, index: int) -> Value:
    """Like `dim`, but a static size is a constant."""
    return rw.add_folded(tensor.Dim(value, rw.index(index)))


def dims(rw: Rewriter, value: Value, indices: Iterable[int]) -> list[Value]:
    return [dim(rw, value, index) for index in indices]


def size(rw: Rewriter, value: Value, index: int) -> Value | int:
    """Like `dim`, but a static size is an int."""
    static = type_of(value).shape[index]
    return dim(rw, value, index) if static == DYNAMIC else static


def sizes(rw: Rewriter, value: Value) -> list[Value | int]:
    return [size(rw, value, index) for index in range(type_of(value).rank)]


def cast(rw: Rewriter, value: Value, like: Type) -> Value[Any]:
    """`value` with the shape of the tensor type `like`."""
    type = ir.with_element_type(like, ir.element_type(value.type))
    return value if type is value.type else rw.add(tensor.Cast(value, type))


def empty(rw: Rewriter, type: TensorType, dynamic_sizes: Sequence[Value] = ()) -> Tensor:
    return rw.add(tensor.Empty(dynamic_sizes, type))


def filled(rw: Rewriter, init: Tensor, value: float | Value) -> Tensor:
    scalar = value if isinstance(value, Value) else number(rw, value, init.type.element)
    return rw.add(linalg.fill(scalar, init))


def collapse(rw: Rewriter, value: Tensor, groups: Sequence[Sequence[int]]) -> Tensor:
    return rw.add(tensor.CollapseShape.build(value, groups))


def expand(
    rw: Rewriter, value: Tensor, groups: Sequence[Sequence[int]], shape: Sequence[int]
) -> Tensor:
    """Expand to `shape`, which has at most one dynamic size in each group."""
    mixed: list[Value | int] = list(shape)
    for index, group in enumerate(groups):
        for open_dim in (each for each in group if shape[each] == DYNAMIC):
            whole = dim(rw, value, index)
            known = rw.index(math.prod(shape[each] for each in group if each != open_dim))
            mixed[open_dim] = rw.add_folded(arith.DivSI(whole, known))
    return rw.add(tensor.ExpandShape.build(value, groups, mixed, value.type.with_shape(shape)))


def transposed(rw: Rewriter, value: Value, order: Sequence[int]) -> Tensor:
    old = sizes(rw, value)
    init = rw.add(tensor.Empty.build([old[each] for each in order], type_of(value).element))
    return rw.add(linalg.Transpose.build(value, init, order))


def named(name: str, inputs: Sequence[Value], init: Value, **fields: Any) -> ir.Op:
    """A named op of the linalg dialect."""
    op_class = ir.op_class(f"linalg.{name}")
    assert issubclass(op_class, linalg.Named)
    return op_class.build(inputs, [init], **fields)


def body(compute: Compute) -> Callable[[Block], Sequence[Value]]:
    """A linalg op's body. Its ops get their location when that op is inserted."""

    def build(block: Block) -> Sequence[Value]:
        inside = Rewriter()
        inside.at_end(block)
        results = compute(inside, *block.arguments)
        return [results] if isinstance(results, Value) else results

    return build


def mapped(
    rw: Rewriter,
    inputs: Sequence[Value],
    init: Tensor,
    compute: Compute,
    maps: Sequence[AffineMap] | None = None,
) -> Tensor:
    """A parallel `linalg.generic` over `init`. `compute` gets the inputs' elements only."""
    identity = AffineMap.identity(init.type.rank)
    all_maps = [*([identity] * len(inputs) if maps is None else maps), identity]
    region = body(lambda inside, *arguments: compute(inside, *arguments[:-1]))
    iterators = [linalg.PARALLEL] * init.type.rank
    return rw.add(linalg.Generic.build(inputs, [init], all_maps, iterators, region))


def copied(rw: Rewriter, source: Value, map: AffineMap, init: Tensor) -> Tensor:
    """`init` with the elements of `source`, read through `map`."""
    return mapped(rw, [source], init, lambda _, element: element, [map])


def broadcast_map(rank: int, positions: Sequence[int | None]) -> AffineMap:
    """A projection that has the constant 0 for each None."""
    if positions == [*range(rank)]:
        return AffineMap.identity(rank)
    results = [ir.AffineConstant(0) if each is None else ir.AffineDim(each) for each in positions]
    return AffineMap(rank, 0, results)
