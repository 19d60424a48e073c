"""Which sizes of a function's arguments must be equal, judging by the ops that use them."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import affine, bufferization, dma, linalg, memref, tensor
from pyqopt.dialects.functions import DirectCall, FunctionLike
from pyqopt.dialects.interfaces import DestinationStyle, RegionBranch
from pyqopt.dialects.reshapes import Collapse, Expand
from pyqopt.dialects.scf.common import CountedLoop
from pyqopt.dialects.slices import SliceLike
from pyqopt.dialects.tensor.slices import InsertSliceLike
from pyqopt.ir import DYNAMIC, Op, Value

Size = Hashable
"""An axis as `(value, number)`, an index value, a constant, or the name of a `sym.shape` symbol."""

_SAME_SHAPE = (
    tensor.Cast,
    tensor.Bitcast,
    memref.Cast,
    memref.MemorySpaceCast,
    memref.Copy,
    memref.AssumeAlignment,
    bufferization.ToTensor,
    bufferization.ToBuffer,
    bufferization.Clone,
    bufferization.AllocTensor,
    bufferization.MaterializeInDestination,
    dma.StartTransfer,
    dma.WaitForTensorCopy,
    linalg.Softmax,
)
_ALLOCATIONS = (tensor.Empty, tensor.Splat, tensor.Generate, memref.Alloc, memref.Alloca)


def _axes(value: Value) -> list[Size]:
    type = value.type
    shape = type.shape if isinstance(type, ir.ShapedType) else ()
    return [(value, axis) if size == DYNAMIC else size for axis, size in enumerate(shape)]


class SizeClasses:
    """A union-find of sizes. It only guides the choice of inputs, so a wrong guess does no harm."""

    def __init__(self, functions: Sequence[Op], symbols: ir.Symbols) -> None:
        self._parents: dict[Size, Size] = {}
        self._symbols = symbols
        self._indexed: list[Size] = []
        self._counts: list[Size] = []
        self._steps: list[Size] = []
        self._products: list[tuple[Size, list[Size]]] = []
        for function in functions:
            for op in function.walk():
                self._learn(op)
        self.indexed = set(map(self.find, self._indexed))
        """Axes that are sliced or indexed into, for which larger is safer."""
        self.counts = set(map(self.find, self._counts))
        """Index values that are sizes or upper bounds."""
        self.steps = set(map(self.find, self._steps))
        self.products = {self.find(size): factors for size, factors in self._products}
        """Axes that a reshape splits or makes, with their factors."""

    def find(self, size: Size) -> Size:
        """What stands for the class: its constant if it has one, else its symbol if it has one."""
        if isinstance(size, Value) and (known := constant_int(size)) is not None:
            return known
        root = size
        while root in self._parents:
            root = self._parents[root]
        while size in self._parents:
            self._parents[size], size = root, self._parents[size]
        return root

    def _join(self, first: Size, second: Size) -> None:
        roots = self.find(first), self.find(second)
        kept, merged = sorted(roots, key=lambda r: (not isinstance(r, int), not isinstance(r, str)))
        if kept != merged and not isinstance(merged, int):
            self._parents[merged] = kept

    def _join_all(self, firsts: Iterable[Size], seconds: Iterable[Size]) -> None:
        for first, second in zip(firsts, seconds, strict=False):
            self._join(first, second)

    def _join_values(self, firsts: Iterable[Value], seconds: Iterable[Value]) -> None:
        for first, second in zip(firsts, seconds, strict=False):
            self._join_all(_axes(first), _axes(second))

    def _learn(self, op: Op) -> None:
        if isinstance(op, DestinationStyle):
            inits = [use.value for use in op.init_uses]
            self._join_values([v for v in inits if isinstance(v.type, ir.TensorType)], op.results)
        if isinstance(op, RegionBranch) and not op.runs_one_region:
            for use, value in op.flows():
                if use.op is op:
                    self._join_values([use.value], [value])
        if isinstance(op, CountedLoop):
            self._counts += op.mixed_upper_bounds
            self._steps += op.mixed_steps
        if isinstance(op, _SAME_SHAPE) or op.has(ir.Elementwise):
            shaped = [value for value in (*op.operands, *op.results) if _axes(value)]
            self._join_values(shaped, shaped[1:])
        if isinstance(op, (*_ALLOCATIONS, bufferization.AllocTensor)):
            dynamic = [axis for axis in _axes(op.results[0]) if not isinstance(axis, int)]
            sizes = op.operands[isinstance(op, tensor.Splat) :]
            self._join_all(dynamic, [size for size in sizes if size.type is ir.INDEX])
            self._counts += sizes
        self._learn_particulars(op)

    def _learn_particulars(self, op: Op) -> None:
        match op:
            case FunctionLike():
                self._learn_symbols(op)
            case DirectCall() if (callee := op.resolve(self._symbols)) and callee.returns:
                self._join_values(op.operands, callee.body.arguments)
                self._join_values(op.results, callee.returns[0].operands)
                for operand, argument in zip(op.operands, callee.body.arguments, strict=False):
                    if operand.type is ir.INDEX:
                        self._join(operand, argument)
            case tensor.Dim() | memref.Dim():
                axes, number = _axes(op.source), constant_int(op.index)
                if number is not None and 0 <= number < len(axes):
                    self._join(op.result, axes[number])
            case linalg.Structured():
                self._learn_loops(op)
            case linalg.Pack() | linalg.UnPack():
                self._learn_tiles(op)
            case SliceLike():
                self._learn_slice(op)
            case Collapse() | Expand():
                self._learn_reshape(op)
            case tensor.Concat():
                for part in op.inputs:
                    self._join_all(_axes(part)[: op.dim], _axes(op.result))
                    self._join_all(_axes(part)[: op.dim : -1], _axes(op.result)[::-1])
            case tensor.Pad():
                self._learn_pad(op)
            case affine.DelinearizeIndex() | affine.LinearizeIndex():
                self._counts += op.mixed_basis
            case _ if hasattr(op, "indices"):
                self._indexed += [axis for operand in op.operands for axis in _axes(operand)]

    def _learn_symbols(self, op: FunctionLike) -> None:
        for argument, attributes in zip(op.body.arguments, op.argument_attributes, strict=False):
            names = getattr(attributes.get("sym.shape"), "items", ())
            for axis, name in zip(_axes(argument), names, strict=False):
                if isinstance(name, ir.StringAttr) and name.value != "_":
                    self._join(axis, name.value)

    def _learn_loops(self, op: linalg.Structured) -> None:
        for operand, map in zip(op.operands, op.indexing_maps, strict=True):
            for axis, expr in zip(_axes(operand), map.results, strict=False):
                if isinstance(expr, ir.AffineDim):
                    self._join(axis, (op, expr.position))
                else:
                    self._indexed.append(axis)

    def _learn_tiles(self, op: linalg.Pack | linalg.UnPack) -> None:
        unpacked, packed = _axes(op.unpacked), _axes(op.packed)
        self._counts += op.mixed_tiles
        self._join_all(packed[len(unpacked) :], op.mixed_tiles)
        tiles = dict(zip(op.inner_dims_pos, op.mixed_tiles, strict=True))
        for dim, count in zip(op.outer_order, packed, strict=False):
            self._learn_product(unpacked[dim], [count, tiles.get(dim, 1)])

    def _learn_pad(self, op: tensor.Pad) -> None:
        sides = zip(op.static_low, op.static_high, strict=True)
        for source, result, (low, high) in zip(
            _axes(op.source), _axes(op.result), sides, strict=True
        ):
            if low == high == 0:
                self._join(source, result)
            elif isinstance(result, int) and DYNAMIC not in (low, high):
                self._join(source, max(result - low - high, 0))

    def _learn_slice(self, op: SliceLike) -> None:
        sizes = op.mixed_sizes
        self._counts += sizes
        self._steps += op.mixed_strides
        is_insert = isinstance(op, InsertSliceLike)
        self._indexed += _axes(op.operands[is_insert])
        part = op.operands[0] if is_insert or not op.results else op.results[0]
        dynamic = [axis for axis in _axes(part) if not isinstance(axis, int)]
        self._join_all(dynamic, [size for size in sizes if not isinstance(size, int)])

    def _learn_reshape(self, op: Any) -> None:
        merged, split = _axes(op.src), _axes(op.result)
        if isinstance(op, Expand):
            self._join_all(split, op.mixed_output_shape)
            self._counts += op.mixed_output_shape
        else:
            merged, split = split, merged
        for axis, group in zip(merged, op.reassociation, strict=True):
            self._learn_product(axis, [split[dim] for dim in group])

    def _learn_product(self, whole: Size, factors: Sequence[Size]) -> None:
        whole, roots = self.find(whole), list(map(self.find, factors))
        dynamic = [root for root in roots if not isinstance(root, int)]
        known = math.prod(root for root in roots if isinstance(root, int))
        if not dynamic:
            self._join(whole, known)
        elif isinstance(whole, int):
            self._join_all(dynamic, [-(-whole // max(known, 1)), *[1] * len(dynamic)])
        elif known == 1 and len(dynamic) == 1:
            self._join(whole, dynamic[0])
        else:
            self._products.append((whole, roots))
