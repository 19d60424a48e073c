"""Extracting and inserting the parts of vectors."""

import math
from collections.abc import Sequence

from pyqopt.analysis.constants import constant_int, constant_of
from pyqopt.dialects import vector
from pyqopt.dialects.ub import POISON
from pyqopt.ir import DenseAttr, FloatAttr, IntegerAttr, Value, VectorType, bit_width
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold

_LARGEST_COPIED_CONSTANT = 256


def _fold_constant_position(op: vector.Positioned, whole: VectorType) -> bool:
    old = op.position
    new = [
        known if known is not None and vector.POISON_INDEX <= known < size else item
        for item, known, size in zip(old, map(constant_int, old), whole.shape, strict=False)
    ]
    if new != old:
        op.position = new
    return new != old


def _is_static(op: vector.Positioned) -> bool:
    return all(index >= 0 for index in op.static_position)


def _span(position: Sequence[int], whole: VectorType) -> range:
    """The row-major indices of the elements at a static position."""
    start = sum(index * math.prod(whole.shape[dim + 1 :]) for dim, index in enumerate(position))
    return range(start, start + math.prod(whole.shape[len(position) :]))


def _coordinates(index: int, shape: Sequence[int]) -> list[int]:
    return [index // math.prod(shape[dim + 1 :]) % size for dim, size in enumerate(shape)]


def _has_plain_type(op: vector.Extract) -> bool:
    """Whether a scalar result is spelled as a scalar, and not as a vector of one element."""
    return op.result.type is vector.part_type(op.source.type, len(op.static_position))


@fold.of(vector.Extract)
def fold_extract(op: vector.Extract) -> Folded:
    """An extract looks through constants and through the ops that built its source."""
    whole, known = op.source.type, constant_of(op.source)
    if not op.static_position and op.result.type is whole:
        return op.source
    if known is POISON or vector.POISON_INDEX in op.static_position:
        return POISON
    if _fold_constant_position(op, whole):
        return IN_PLACE
    if not _has_plain_type(op):
        return None
    if isinstance(known, DenseAttr):
        return _extract_from_constant(op, known)
    match op.source.owner:
        case vector.Extract() as inner if _has_plain_type(inner) and inner is not op:
            op.source, op.position = inner.source, inner.position + op.position
            return IN_PLACE
        case vector.Insert():
            return _extract_from_inserts(op)
        case vector.Broadcast(source=source):
            return _extract_from_broadcast(op, source)
        case vector.ShapeCast(source=source) if _is_static(op):
            return _extract_from_shape_cast(op, source)
        case vector.FromElements(elements=elements) if _is_static(op):
            if not isinstance(op.result.type, VectorType):
                return elements[_span(op.static_position, whole).start]
    return None


def _extract_from_constant(op: vector.Extract, known: DenseAttr) -> Folded:
    whole, type = op.source.type, op.result.type
    if bit_width(whole.element) is None or not (known.is_splat or _is_static(op)):
        return None
    span = range(1) if known.is_splat else _span(op.static_position, whole)
    elements = [known.element(index) for index in span]
    return DenseAttr.of(elements, type) if isinstance(type, VectorType) else elements[0]


def _extract_from_inserts(op: vector.Extract) -> Folded:
    source, position = op.source, op.position
    while isinstance(insert := source.owner, vector.Insert) and insert.dest is not source:
        written, value = insert.position, insert.value_to_store
        if written == position and value.type is op.result.type:
            return value
        if len(written) < len(position) and written == position[: len(written)]:
            op.source, op.position = value, position[len(written) :]
            return IN_PLACE
        pairs = zip(written, position, strict=False)
        if not any(isinstance(i, int) and isinstance(j, int) and i != j for i, j in pairs):
            break
        source = insert.dest
    if source is op.source:
        return None
    op.source = source
    return IN_PLACE


def _extract_from_broadcast(op: vector.Extract, source: Value) -> Folded:
    if source.type is op.result.type:
        return source
    dims, kept = vector.vector_dims(source.type), vector.vector_dims(op.result.type)
    depth = len(dims) - len(kept)
    if not isinstance(source.type, VectorType) or depth < 0 or dims[depth:] != kept:
        return None
    indices = op.position[len(op.static_position) - depth :]
    op.position = [0 if dim == (1, False) else i for i, dim in zip(indices, dims, strict=False)]
    op.source = source
    return IN_PLACE


def _extract_from_shape_cast(op: vector.Extract, source: Value[VectorType]) -> Folded:
    whole, kept = source.type, vector.vector_dims(op.result.type)
    depth = whole.rank - len(kept)
    if depth < 0 or vector.vector_dims(whole)[depth:] != kept or any(whole.scalable[:depth]):
        return None
    start = _span(op.static_position, op.source.type).start
    op.source, op.position = source, _coordinates(start, whole.shape)[:depth]
    return IN_PLACE


@canonicalize.on(vector.Extract)
def rebuild_extracted_part(op: vector.Extract, rw: Rewriter) -> None:
    """A part of a broadcast, a shape cast or a list of elements is a smaller op of that kind."""
    type, whole = op.result.type, op.source.type
    if not isinstance(type, VectorType):
        return
    match op.source.owner:
        case vector.Broadcast(source=source) if not vector.broadcast_problem(source.type, type):
            rw.replace(op, vector.Broadcast(source, type))
        case vector.ShapeCast(source=source) if not any(whole.scalable):
            if type.num_elements == whole.num_elements:
                rw.replace(op, vector.ShapeCast(source, type))
        case vector.FromElements(elements=elements) if _is_static(op):
            span = _span(op.static_position, whole)
            rw.replace(op, vector.FromElements(elements[span.start : span.stop], type))


@fold.of(vector.Insert)
def fold_insert(op: vector.Insert) -> Folded:
    """An insert of everything is its value, hides one at the same position, and folds constants."""
    whole, inner = op.dest.type, op.dest.owner
    if not op.static_position and op.value_to_store.type is whole:
        return op.value_to_store
    if vector.POISON_INDEX in op.static_position:
        return POISON
    if _fold_constant_position(op, whole):
        return IN_PLACE
    if isinstance(inner, vector.Insert) and inner is not op and inner.position == op.position:
        op.dest = inner.dest
        return IN_PLACE
    return _insert_into_constant(op)


def _insert_into_constant(op: vector.Insert) -> Folded:
    whole, old, part = op.dest.type, constant_of(op.dest), constant_of(op.value_to_store)
    if not (isinstance(old, DenseAttr) and isinstance(part, DenseAttr | IntegerAttr | FloatAttr)):
        return None
    is_costly = math.prod(whole.shape) > _LARGEST_COPIED_CONSTANT and not op.dest.has_one_use
    if is_costly or any(whole.scalable) or not _is_static(op) or not bit_width(whole.element):
        return None
    elements, span = old.elements(), _span(op.static_position, whole)
    elements[span.start : span.stop] = part.elements() if isinstance(part, DenseAttr) else [part]
    return DenseAttr.of(elements, whole)


def _splatted_scalar(value: Value) -> Value | None:
    inner = value.owner
    scalar = inner.source if isinstance(inner, vector.Broadcast) else value
    return None if isinstance(scalar.type, VectorType) else scalar


@canonicalize.on(vector.Insert)
def broadcast_inserted_value(op: vector.Insert, rw: Rewriter) -> None:
    """An insert that leaves nothing of `dest`, or that puts x among copies of x, is a broadcast."""
    value, whole = op.value_to_store, op.dest.type
    scalar = _splatted_scalar(value)
    if scalar is not None and scalar is _splatted_scalar(op.dest):
        rw.replace(op, op.dest)
    elif (
        isinstance(value.type, VectorType)
        and value.type.num_elements == whole.num_elements
        and sum(value.type.scalable) == sum(whole.scalable)
        and not vector.broadcast_problem(value.type, whole)
    ):
        rw.replace(op, vector.Broadcast(value, whole))


@canonicalize.on(vector.Insert)
def list_inserted_elements(op: vector.Insert, rw: Rewriter) -> None:
    """A chain of inserts that sets every element -> from_elements."""
    whole = op.dest.type
    if any(whole.scalable) or any(
        isinstance(user, vector.Insert) and user.dest is op.result for user in op.result.users
    ):
        return
    elements: dict[int, Value] = {}
    count, insert = math.prod(whole.shape), op
    while _is_static(insert) and insert.value_to_store.type is whole.element:
        elements.setdefault(_span(insert.static_position, whole).start, insert.value_to_store)
        if len(elements) == count:
            rw.replace(op, vector.FromElements([elements[i] for i in range(count)], whole))
            return
        earlier = insert.dest.owner
        if not (isinstance(earlier, vector.Insert) and insert.dest.has_one_use) or earlier is op:
            return
        insert = earlier
