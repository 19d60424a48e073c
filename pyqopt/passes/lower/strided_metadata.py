"""The `expand-strided-metadata` pass."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyqopt.dialects import affine, arith, memref
from pyqopt.ir import (
    DYNAMIC,
    INDEX,
    AffineConstant,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    MemRefType,
    Op,
    Value,
    wrap_integer,
)
from pyqopt.ir.dominance import is_out_of_order, ops_behind_cycles
from pyqopt.passes.lower.affine_inputs import ops_feeding_affine_maps
from pyqopt.rewrite import Pass, Rewriter
from pyqopt.rewrite.affine import affine_apply, plain_value
from pyqopt.rewrite.folding import try_fold
from pyqopt.rewrite.greedy import erase_unreachable_blocks
from pyqopt.rewrite.tidy import tidy
from pyqopt.syntax import join_mixed

Extent = Value | int

_EXPANDED = (memref.SubView, memref.ExpandShape, memref.CollapseShape)
_SAME_POINTER = (
    *_EXPANDED,
    memref.AssumeAlignment,
    memref.Cast,
    memref.ExtractStridedMetadata,
    memref.ReinterpretCast,
    memref.Reshape,
    memref.Transpose,
)
"""The views that keep the aligned pointer, as `memref.view` and a change of space do not."""


class ExpandStridedMetadata(Pass, name="expand-strided-metadata"):
    """Spell out the offsets, sizes and strides of views as affine arithmetic.

    `memref.subview`, `expand_shape` and `collapse_shape` become `memref.reinterpret_cast`, and
    `memref.extract_strided_metadata` is answered from the op that made its buffer.
    """

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        ops = list(root.walk())
        cyclic = _ops_to_leave(root, ops, rw)
        _fold_affine_sizes(root, ops, rw)
        for op in ops:
            if op.parent is None or op in cyclic:
                continue
            if isinstance(op, _EXPANDED):
                _expand(op, rw)
            elif isinstance(op, memref.ExtractStridedMetadata):
                _resolve(op, rw)
            elif isinstance(op, memref.ExtractAlignedPointerAsIndex):
                while isinstance(view := op.source.owner, _SAME_POINTER):
                    rw.set_operand(op, 0, view.operands[0])
        tidy(root, rw)


def _ops_to_leave(root: Op, ops: list[Op], rw: Rewriter) -> set[Op]:
    """A view can be its own source in a graph region, or in dead code, which is erased."""
    is_ordered = True
    for region in (region for op in ops for region in op.regions):
        if len(region.blocks) > 1:
            erase_unreachable_blocks(region, rw)
        elif is_out_of_order(region):
            is_ordered = False
    return set() if is_ordered else ops_behind_cycles(root)


def _fold_affine_sizes(root: Op, ops: list[Op], rw: Rewriter) -> None:
    """The size of a subview can be an affine symbol, but that of a `reinterpret_cast` cannot."""
    sizes = [op for op in ops if isinstance(op, memref.Dim) and op.parent is not None]
    needed = ops_feeding_affine_maps(root) if sizes else set()
    for op in sizes:
        if op in needed and isinstance(op.source.owner, _EXPANDED) and (folded := try_fold(op)):
            rw.before(op)
            rw.replace(op, rw.materialize(folded, op.result_types))


class _Metadata(NamedTuple):
    """`buffer` is any view of the underlying buffer, or the rank-0 base buffer itself."""

    buffer: Value
    offset: Extent
    sizes: Sequence[Extent]
    strides: Sequence[Extent]

    def refined(self, type: MemRefType) -> "_Metadata":
        """With ints wherever the type has them."""
        layout = memref.strides_of(type)
        (offset,) = _prefer([layout.offset], [self.offset])
        sizes, strides = _prefer(type.shape, self.sizes), _prefer(layout.strides, self.strides)
        return _Metadata(self.buffer, offset, sizes, strides)


def _prefer(statics: Sequence[int], extents: Sequence[Extent]) -> list[Extent]:
    pairs = zip(statics, extents, strict=True)
    return [extent if static == DYNAMIC else static for static, extent in pairs]


def _is_strided(value: Value) -> bool:
    return isinstance(value.type, MemRefType) and value.type.strided is not None


def _expand(op: memref.SubView | memref.ExpandShape | memref.CollapseShape, rw: Rewriter) -> None:
    if not (_is_strided(op.operands[0]) and _is_strided(op.result)):
        return
    rw.before(op)
    source = _metadata(op.operands[0], rw)
    if isinstance(op, memref.SubView):
        view = _sliced(op, source, rw)
    elif isinstance(op, memref.ExpandShape):
        view = _expanded(op, source, rw)
    else:
        view = _collapsed(op, source, rw)
    buffer, offset, sizes, strides = view.refined(op.result.type)
    # A negative offset or size may be computed, but not stated.
    offset, *sizes = (rw.index(n) if isinstance(n, int) and n < 0 else n for n in (offset, *sizes))
    cast = memref.ReinterpretCast.build(buffer, offset, sizes, strides)
    if DYNAMIC != memref.strides_of(op.result.type).offset < 0:
        rw.replace(op, memref.Cast(rw.add(cast), op.result.type))
    else:
        cast.result.set_type(op.result.type)
        rw.replace(op, rw.add_folded(cast))


def _resolve(op: memref.ExtractStridedMetadata, rw: Rewriter) -> None:
    rw.before(op)
    found = _metadata(op.source, rw)
    base = _base_buffer(found.buffer, rw)
    rw.replace(op, [base, *map(rw.index, [found.offset, *found.sizes, *found.strides])])


def _base_buffer(buffer: Value, rw: Rewriter) -> Value:
    assert isinstance(buffer.type, MemRefType)
    type = MemRefType((), buffer.type.element, None, buffer.type.space)
    if buffer.type is type:
        return buffer
    cast = memref.ReinterpretCast.build(buffer, 0, (), ())
    cast.result.set_type(type)
    return rw.add(cast)


def _metadata(value: Value, rw: Rewriter) -> _Metadata:
    """The metadata of a strided buffer, from the op that made it if that tells."""
    type = value.type
    assert isinstance(type, MemRefType)
    match op := value.owner:
        case memref.ReinterpretCast() if _is_strided(op.source):
            buffer = _metadata(op.operands[0], rw).buffer
            found = _Metadata(buffer, op.mixed_offsets[0], op.mixed_sizes, op.mixed_strides)
        case memref.Cast() | memref.AssumeAlignment() if _is_strided(op.operands[0]):
            found = _metadata(op.operands[0], rw)
        case memref.MemorySpaceCast() if _is_strided(op.source):
            found = _metadata(op.operands[0], rw)
            base = _base_buffer(found.buffer, rw)
            base = rw.add(
                memref.MemorySpaceCast(base, MemRefType((), type.element, None, type.space))
            )
            found = found._replace(buffer=base)
        case memref.ExtractStridedMetadata():
            found = _Metadata(value, 0, (), ())
        case memref.AllocLike() | memref.GetGlobal() if type.layout is None:
            sizes = join_mixed(op.operands, type.shape)
            strides = [_product(rw, sizes[dim + 1 :]) for dim in range(type.rank)]
            found = _Metadata(value, 0, sizes, strides)
        case _:
            parts = rw.insert(memref.ExtractStridedMetadata.build(value))
            found = _Metadata(parts.base_buffer, parts.offset, parts.sizes, parts.strides)
    return found.refined(type)


def _sum_of_products(rw: Rewriter, terms: Sequence[Sequence[Extent]]) -> Extent:
    total: AffineExpr = AffineConstant(0)
    constant = 0
    symbols: list[Value] = []
    for factors in terms:
        scale = math.prod(each for each in factors if isinstance(each, int))
        values = [each for each in factors if isinstance(each, Value)]
        if scale and values:
            product: AffineExpr = AffineConstant(1)
            for value in values:
                product *= AffineSymbol(len(symbols))
                symbols.append(value)
            total += product * scale
        else:
            constant += scale
    constant = wrap_integer(constant, INDEX)
    if not symbols:
        return rw.index(constant) if constant == DYNAMIC else constant
    total += constant
    if len(symbols) == 1 and _is_opaque(symbols[0]):
        map = AffineMap(0, 1, [total])
        return plain_value(map, symbols) or rw.add(
            affine.Apply.create(symbols, [INDEX], {"map": map})
        )
    return affine_apply(rw, total, (), symbols)


def _is_opaque(value: Value) -> bool:
    """Whether it is plain that composing a map with it, which is slow, would change nothing."""
    owner = value.owner
    if isinstance(owner, Op):
        return isinstance(owner, memref.ExtractStridedMetadata)
    return not isinstance(owner.parent_op, affine.AffineLoop)


def _product(rw: Rewriter, factors: Sequence[Extent]) -> Extent:
    rest = [each for each in factors if each != 1]
    if len(rest) == 1 and isinstance(rest[0], Value) and _is_opaque(rest[0]):
        return rest[0]
    return _sum_of_products(rw, [rest])


def _sliced(op: memref.SubView, source: _Metadata, rw: Rewriter) -> _Metadata:
    dropped, sizes, steps = op.dropped_dims, op.mixed_sizes, op.mixed_strides
    kept = [dim for dim in range(len(sizes)) if dim not in dropped]
    strides = [_product(rw, [steps[dim], source.strides[dim]]) for dim in kept]
    terms = [[source.offset], *map(list, zip(op.mixed_offsets, source.strides, strict=True))]
    return _Metadata(source.buffer, _sum_of_products(rw, terms), [sizes[d] for d in kept], strides)


def _expanded(op: memref.ExpandShape, source: _Metadata, rw: Rewriter) -> _Metadata:
    shape = op.result.type.shape
    sizes = _prefer(shape, join_mixed(op.output_shape, op.static_output_shape))
    strides: list[Extent] = [1] * len(shape)
    s0, s1 = AffineSymbol(0), AffineSymbol(1)
    for group, whole, stride in zip(op.reassociation, source.sizes, source.strides, strict=True):
        dynamic = [dim for dim in group if shape[dim] == DYNAMIC]
        known = math.prod(shape[dim] for dim in group if dim not in dynamic)
        # A group's only dynamic size follows from the source's, which is how MLIR finds it.
        is_implied = len(dynamic) == 1 and known != 0
        if is_implied:
            sizes[dynamic[0]] = affine_apply(rw, s0 // known, (), [whole])
        for dim in reversed(group):
            if is_implied and dim < dynamic[0]:
                outer = math.prod(shape[group[0] : dim + 1])
                strides[dim] = affine_apply(rw, s0 // outer * s1, (), [whole, stride])
            else:
                strides[dim] = _product(rw, [*sizes[dim + 1 : group[-1] + 1], stride])
    return _Metadata(source.buffer, source.offset, sizes, strides)


def _collapsed(op: memref.CollapseShape, source: _Metadata, rw: Rewriter) -> _Metadata:
    sizes: list[Extent] = []
    strides: list[Extent] = []
    stated = memref.strides_of(op.result.type).strides
    for group, static in zip(op.reassociation, stated, strict=True):
        sizes.append(_product(rw, [source.sizes[dim] for dim in group]))
        if static != DYNAMIC:
            strides.append(static)
        elif op.src.type.layout is None:
            strides.append(source.strides[group[-1]])
        else:
            strides.append(_innermost_stride(source, group, rw))
    return _Metadata(source.buffer, source.offset, sizes, strides)


def _innermost_stride(source: _Metadata, group: Sequence[int], rw: Rewriter) -> Extent:
    """The stride of the last dimension whose size is not 1. A unit dimension's can be anything."""
    first, *rest = [dim for dim in group if source.sizes[dim] != 1] or group[:1]
    statics = [dim for dim in rest if isinstance(source.sizes[dim], int)]
    start = statics[-1] if statics else first
    stride = source.strides[start]
    for dim in (dim for dim in rest if dim > start):
        is_unit = rw.add(arith.CmpI("eq", rw.index(source.sizes[dim]), rw.index(1)))
        stride = rw.add(arith.Select(is_unit, rw.index(stride), rw.index(source.strides[dim])))
    return stride
