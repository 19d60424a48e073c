"""Vectors that are built from their elements, taken apart into them, or count them."""

import math

from pyqopt.analysis.constants import constant_of, scalar_or_splat
from pyqopt.dialects import arith, vector
from pyqopt.dialects.ub import POISON
from pyqopt.ir import I1, DenseAttr, IntegerAttr, Value, VectorType
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.vector.canonicalize.constants import all_bits, number_of
from pyqopt.semantics.vector.canonicalize.lanes import (
    coordinates,
    is_static,
    span,
    splatted_scalar,
)


@fold.of(vector.FromElements)
def fold_from_elements(op: vector.FromElements) -> Folded:
    """from_elements(to_elements(x)) -> x, and a vector of constants or of poison is one."""
    inner, type = op.elements[0].owner, op.dest.type
    if isinstance(inner, vector.ToElements) and inner.source.type is type:
        return inner.source if list(inner.results) == list(op.elements) else None
    if all(constant_of(element) is POISON for element in op.elements):
        return POISON
    numbers = [number for element in op.elements if (number := number_of(element))]
    return DenseAttr.of(numbers, type) if len(numbers) == len(op.elements) else None


@canonicalize.on(vector.FromElements)
def broadcast_repeated_element(op: vector.FromElements, rw: Rewriter) -> None:
    """from_elements(x, x, ...) -> broadcast(x)."""
    if len(set(op.operands)) == 1:
        rw.replace(op, vector.Broadcast(op.operands[0], op.dest.type))


def _extracted_lane(element: Value, source: Value[VectorType]) -> int | None:
    inner = element.owner
    if isinstance(inner, vector.Extract) and inner.source is source and is_static(inner):
        return span(inner.static_position, source.type).start
    return None


@canonicalize.on(vector.FromElements)
def extract_listed_part(op: vector.FromElements, rw: Rewriter) -> None:
    """from_elements(x[i, 0], x[i, 1], ..., x[i, n - 1]) -> shape_cast(x[i])."""
    first, count = op.elements[0].owner, len(op.elements)
    if not isinstance(first, vector.Extract) or any(first.source.type.scalable):
        return
    source, shape = first.source, first.source.type.shape
    depths = [depth for depth in range(len(shape)) if math.prod(shape[depth:]) == count]
    start = _extracted_lane(op.elements[0], source)
    if not depths or start is None or start % count:
        return
    if all(_extracted_lane(each, source) == lane for lane, each in enumerate(op.elements, start)):
        part = rw.add_folded(vector.Extract.build(source, first.static_position[: depths[-1]]))
        rw.replace(op, vector.ShapeCast(part, op.dest.type))


@fold.of(vector.ToElements)
def fold_to_elements(op: vector.ToElements) -> Folded:
    """The elements of a list of elements, or of a broadcast scalar."""
    if isinstance(inner := op.source.owner, vector.FromElements):
        return list(inner.elements)
    scalar = splatted_scalar(op.source)
    return None if scalar is None else [scalar] * len(op.results)


@canonicalize.on(vector.ToElements)
def list_elements_before_broadcast(op: vector.ToElements, rw: Rewriter) -> None:
    """to_elements(broadcast(x)) -> to_elements(x), with its results repeated."""
    inner, whole = op.source.owner, op.source.type
    if not isinstance(inner, vector.Broadcast) or any(whole.scalable):
        return
    if isinstance(type := inner.source.type, VectorType):
        listed, elements = rw.insert(vector.ToElements.build(inner.source)).results, []
        for lane in range(len(op.results)):
            trailing = coordinates(lane, whole.shape)[whole.rank - type.rank :]
            position = [index % size for index, size in zip(trailing, type.shape, strict=True)]
            elements.append(listed[span(position, type).start])
        rw.replace(op, elements)


@canonicalize.on(vector.Step)
def decide_comparison_with_step(op: vector.Step, rw: Rewriter) -> None:
    """cmpi(step, c) -> true or false, for an unsigned c past the last lane."""
    type = op.result.type
    for user in [] if any(type.scalable) else list(op.result.users):
        if isinstance(user, arith.CmpI) and user.lhs is op.result:
            bound, predicate = scalar_or_splat(user.rhs), user.predicate
            least = type.shape[0] - (predicate in ("ule", "ugt"))
            if isinstance(bound, IntegerAttr) and bound.value >= least and predicate[0] != "s":
                rw.before(user)
                holds = predicate in ("ult", "ule", "ne")
                rw.replace(user, rw.constant(all_bits(VectorType(type.shape, I1), holds)))
