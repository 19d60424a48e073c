"""The `linalg-fold-unit-extent-dims` pass."""

from collections.abc import Collection
from itertools import pairwise

from pyqopt import ir
from pyqopt.analysis.constants import constant_int, with_constants
from pyqopt.analysis.effects import is_effect_free
from pyqopt.dialects import linalg, memref, tensor
from pyqopt.dialects.reshapes import groups_of
from pyqopt.ir import AffineConstant, AffineDim, AffineExpr, AffineMap, Op, TensorType, Value
from pyqopt.passes.linalg.expansion import reshape_patterns
from pyqopt.passes.linalg.operands import (
    empty_like,
    insert_input,
    keeps_trip_count,
    operands_of,
    padding_before,
)
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns, option, shapes
from pyqopt.rewrite.block_merging import simplify_regions_aggressively
from pyqopt.rewrite.reassociation import groups_without
from pyqopt.semantics.linalg.canonicalize import fills, fills_in_tensor_ops
from pyqopt.semantics.shared.result_dims import resolve_dims
from pyqopt.semantics.tensor.canonicalize import casts
from pyqopt.semantics.tensor.canonicalize.shapes import make_empty_static

_ZERO = AffineConstant(0)


class FoldUnitExtentDims(Pass, name="linalg-fold-unit-extent-dims"):
    """Remove loops that run once, and operands' unit dimensions, from each `linalg.generic`.

    Pads and slices lose their unit dimensions too. An init that an elementwise generic reads
    becomes an input.
    """

    use_rank_reducing_slices: bool = option(
        default=False, help="Change ranks with slices instead of reshapes."
    )
    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        ranks = _Slices(rw) if self.use_rank_reducing_slices else _Reshapes(rw)
        for op in root.walk(post_order=True):
            if isinstance(op, linalg.Generic):
                _drop_unit_loops(op, ranks, rw)
            elif isinstance(op, tensor.Pad):
                _drop_unpadded_units(op, ranks, rw)
        patterns = _patterns + resolve_dims
        if not self.use_rank_reducing_slices:
            patterns = _slice_patterns + reshape_patterns + patterns
        apply_patterns(
            root, patterns, top_down=False, simplify_regions=simplify_regions_aggressively
        )


class _Reshapes:
    """Drops unit dimensions from values, and puts them back."""

    def __init__(self, rw: Rewriter) -> None:
        self.rw = rw

    def drop(self, value: Value, units: Collection[int]) -> Value:
        kind = tensor.CollapseShape if isinstance(value.type, TensorType) else memref.CollapseShape
        rank = len(linalg.shape_of_operand(value.type))
        return self.rw.add(kind.build(value, groups_without(units, rank)))

    def restore(self, value: Value, units: Collection[int], like: Value) -> Value:
        """A tensor of the type of `like`, which also has its sizes."""
        assert isinstance(like.type, TensorType)
        rank, sizes = like.type.rank, iter(shapes.sizes(self.rw, value))
        shape = [1 if dim in units else next(sizes) for dim in range(rank)]
        return self.rw.add(
            tensor.ExpandShape.build(value, groups_without(units, rank), shape, like.type)
        )


class _Slices(_Reshapes):
    def drop(self, value: Value, units: Collection[int]) -> Value:
        kind = tensor.ExtractSlice if isinstance(value.type, TensorType) else memref.SubView
        sizes = shapes.sizes(self.rw, value)
        return self.rw.add(kind.build(value, [0] * len(sizes), sizes, dropped=list(units)))

    def restore(self, value: Value, units: Collection[int], like: Value) -> Value:
        sizes = shapes.sizes(self.rw, like)
        return self.rw.add_folded(tensor.InsertSlice.build(value, like, [0] * len(sizes), sizes))


def _can_change_rank(type: ir.Type) -> bool:
    if isinstance(type, ir.MemRefType):
        return type.layout is None
    return isinstance(type, TensorType) and type.encoding is None


def _drop_unit_loops(op: linalg.Generic, ranks: _Reshapes, rw: Rewriter) -> None:
    extents = [linalg.shape_of_operand(type) for type in op.operand_types]
    kept = [n for n, (operand, dim) in enumerate(op.loop_sources) if extents[operand][dim] != 1]
    loops: list[AffineExpr] = [
        AffineDim(kept.index(loop)) if loop in kept else _ZERO for loop in range(op.num_loops)
    ]
    maps, units = [], []
    for (value, map), shape in zip(operands_of(op), extents, strict=True):
        results = map.substitute(loops, (), len(kept), 0).results
        dims = range(len(shape) if _can_change_rank(value.type) else 0)
        units.append([dim for dim in dims if shape[dim] == 1 and results[dim] is _ZERO])
        others = [each for dim, each in enumerate(results) if dim not in units[-1]]
        maps.append(AffineMap(len(kept), 0, others))
    if tuple(maps) == op.maps or not _subscripts_fit(op, maps, kept, units):
        return
    rw.before(op)
    operands = [
        ranks.drop(value, dims) if dims else value
        for value, dims in zip(op.operands, units, strict=True)
    ]
    count, kinds = op.num_inputs, [op.iterators[loop] for loop in kept]
    new = linalg.Generic.build(operands[:count], operands[count:], maps, kinds, op.body.take())
    rw.insert(new)
    for index in new.index_ops:
        with rw.before(index):
            is_kept = index.dim in kept
            rw.replace(index, linalg.Index(kept.index(index.dim)) if is_kept else rw.index(0))
    outputs = zip(new.results, units[count:], op.inits, strict=False)
    rw.replace(op, [ranks.restore(v, dims, init) if dims else v for v, dims, init in outputs])


def _subscripts_fit(
    op: linalg.Generic, maps: list[AffineMap], kept: list[int], units: list[list[int]]
) -> bool:
    ranges = [op.static_loop_ranges[loop] for loop in kept]
    for (value, old), new, dropped in zip(operands_of(op), maps, units, strict=True):
        before = zip(old.results, linalg.shape_of_operand(value.type), strict=True)
        left = [each for dim, each in enumerate(before) if dim not in dropped]
        pairs = zip(left, new.results, strict=True)
        if not all(keeps_trip_count(was, now, size, ranges) for (was, size), now in pairs):
            return False
    return True


def _drop_unpadded_units(op: tensor.Pad, ranks: _Reshapes, rw: Rewriter) -> None:
    source, type, low, high = op.source, op.result.type, op.mixed_low, op.mixed_high
    if op.padding_value is None or not is_effect_free(op) or not shapes.padding_fits(op):
        return
    units = [
        dim
        for dim, size in enumerate(source.type.shape)
        if size == type.shape[dim] == 1 and constant_int(low[dim]) == constant_int(high[dim]) == 0
    ]
    if not units or not (_can_change_rank(source.type) and _can_change_rank(type)):
        return
    kept = [dim for dim in range(type.rank) if dim not in units]
    for dim in set(kept) - set(type.dynamic_dims):
        low[dim], high[dim] = with_constants([low[dim], high[dim]])
    rw.before(op)
    smaller = tensor.Pad.build(
        ranks.drop(source, units),
        [low[dim] for dim in kept],
        [high[dim] for dim in kept],
        padding_before(op, rw),
        type.with_shape([type.shape[dim] for dim in kept]),
        op.nofold,
    )
    rw.insert(smaller)
    rw.replace(op, ranks.restore(smaller.result, units, _empty_for(op.result, rw) or op.result))


def _empty_for(value: Value, rw: Rewriter) -> Value | None:
    """An empty tensor like an op's result, with sizes that do not depend on that result."""
    sizes = shapes.reified_sizes(rw, value)
    if sizes is None:
        return None
    return rw.add(tensor.Empty([size for size in sizes if isinstance(size, Value)], value.type))


_patterns = PatternSet()
_patterns.on(tensor.Extract)(fills_in_tensor_ops.extract_from_fill)
_patterns.on(tensor.CollapseShape, tensor.ExpandShape)(fills_in_tensor_ops.reshape_before_fill)
_patterns.on(tensor.Concat)(fills.concat_before_fill)
_patterns.on(linalg.Copy, linalg.Transpose)(fills.fill_instead_of_moving)
_patterns.on(linalg.Copy)(fills.skip_overwritten_fill)
_patterns.on(tensor.Pad)(fills_in_tensor_ops.fill_instead_of_padding)
_patterns.on(tensor.InsertSlice)(fills.insert_without_padding)
_patterns.on(tensor.Empty)(make_empty_static)
_patterns.on(tensor.Cast)(casts.refine_empty)


@_patterns.on(linalg.Generic)
def read_init_as_input(op: linalg.Generic, rw: Rewriter) -> None:
    """An elementwise generic that reads its init -> one with another input and an empty init."""
    if not op.results or not op.is_all_parallel:
        return
    for number in range(len(op.results)):
        index = op.num_inputs + number
        init, map = operands_of(op)[index]
        if op.payload_reads(index) and map.is_permutation:
            old = op.body.arguments[index]
            rw.replace_uses(old, insert_input(op, op.num_inputs, (init, map), rw))
            with rw.after_value(init):
                rw.set_operand(op, index + 1, empty_like(init, rw))


@_patterns.on(tensor.CollapseShape, tensor.ExpandShape, tensor.ExtractSlice, tensor.Concat)
def make_empty_directly(op: Op, rw: Rewriter) -> None:
    """A reshape, slice or concatenation of empty tensors -> tensor.empty."""
    sources = [value for value in op.operands if isinstance(value.type, TensorType)]
    if all(isinstance(value.op, tensor.Empty) for value in sources):
        if empty := _empty_for(op.results[0], rw):
            rw.replace(op, empty)


_slice_patterns = PatternSet()


def _unit_groups(type: TensorType) -> list[list[int]] | None:
    """Each unit dimension of a slice joins the next one that stays, or else the last."""
    ends = [dim + 1 for dim, size in enumerate(type.shape) if size != 1]
    if len(ends) == type.rank or type.encoding is not None:
        return None
    bounds = [0, *ends[:-1], type.rank] if ends else []
    return groups_of(end - start for start, end in pairwise(bounds))


@_slice_patterns.on(tensor.ExtractSlice)
def extract_without_units(op: tensor.ExtractSlice, rw: Rewriter) -> None:
    """A slice with unit dimensions -> expand(a rank-reducing slice)."""
    if (groups := _unit_groups(op.result.type)) is None:
        return
    sizes = op.mixed_sizes
    units = [dim for dim, size in enumerate(op.static_sizes) if size == 1]
    offsets, strides = op.mixed_offsets, op.mixed_strides
    piece = rw.add(tensor.ExtractSlice.build(op.source, offsets, sizes, strides, units))
    shape = [sizes[dim] for dim in op.kept_dims]
    rw.replace(op, tensor.ExpandShape.build(piece, groups, shape, op.result.type))


@_slice_patterns.on(tensor.InsertSliceLike)
def insert_without_units(op: tensor.InsertSliceLike, rw: Rewriter) -> None:
    """insert(a piece with unit dimensions) -> insert(collapse(that piece))."""
    if (groups := _unit_groups(op.source.type)) is None:
        return
    # Only insertions can stand in the terminator of a parallel loop.
    if not op.results and op.parent_op is not None:
        rw.before(op.parent_op)
    rw.set_operand(op, 0, rw.add(tensor.CollapseShape.build(op.source, groups)))
