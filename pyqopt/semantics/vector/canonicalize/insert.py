"""`vector.insert`, and the positions that it shares with `vector.extract`."""

import math

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import vector
from pyqopt.dialects.ub import POISON
from pyqopt.ir import Value, VectorType
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.vector.canonicalize.constants import may_rewrite, overwritten
from pyqopt.semantics.vector.canonicalize.lanes import (
    MOST_LISTED_LANES,
    are_same_splat,
    is_static,
    lane_count,
    span,
)


def fold_position(op: vector.Positioned, whole: VectorType) -> Folded:
    """Constant indices that are in bounds become static, and a poison index gives poison."""
    old = op.position
    new = [
        known if known is not None and vector.POISON_INDEX <= known < size else item
        for item, known, size in zip(old, map(constant_int, old), whole.shape, strict=False)
    ]
    if vector.POISON_INDEX in new:
        return POISON
    if new == old:
        return None
    op.position = new
    return IN_PLACE


@fold.of(vector.Insert)
def fold_insert(op: vector.Insert) -> Folded:
    """An insert of everything is its value, hides one at the same position, and folds constants."""
    whole, inner = op.dest.type, op.dest.owner
    if not op.static_position and op.value_to_store.type is whole:
        return op.value_to_store
    if (folded := fold_position(op, whole)) is not None:
        return folded
    if isinstance(inner, vector.Insert) and inner.position == op.position:
        op.dest = inner.dest
        return IN_PLACE
    if is_static(op) and may_rewrite(op.dest):
        return overwritten(op.dest, span(op.static_position, whole), op.value_to_store)
    return None


@canonicalize.on(vector.Insert)
def broadcast_inserted_value(op: vector.Insert, rw: Rewriter) -> None:
    """An insert that leaves nothing of `dest`, or that puts x among copies of x, is a broadcast."""
    value, whole = op.value_to_store, op.dest.type
    if are_same_splat(value, op.dest):
        rw.replace(op, op.dest)
    elif lane_count(value.type) == lane_count(whole):
        if not vector.broadcast_problem(value.type, whole):
            rw.replace(op, vector.Broadcast(value, whole))


def _chain_that_fills(last: vector.Insert) -> list[vector.Insert]:
    """The inserts up to `last` that between them set every lane, earliest first; or none."""
    whole, chain, insert = last.dest.type, [], last
    while is_static(insert):
        chain.append(insert)
        earlier = insert.dest.owner
        if not (isinstance(earlier, vector.Insert) and insert.dest.has_one_use):
            break
        insert = earlier
    covered = 0
    spans = [span(each.static_position, whole) for each in chain]
    for lanes in sorted(spans, key=lambda lanes: lanes.start):
        if lanes.start <= covered:
            covered = max(covered, lanes.stop)
    return chain[::-1] if covered == math.prod(whole.shape) else []


@canonicalize.on(vector.Insert)
def list_inserted_elements(op: vector.Insert, rw: Rewriter) -> None:
    """A chain of inserts that sets every element -> from_elements."""
    whole = op.dest.type
    if any(whole.scalable) or math.prod(whole.shape) > MOST_LISTED_LANES:
        return
    if any(isinstance(user, vector.Insert) and user.dest is op.result for user in op.result.users):
        return
    elements: dict[int, Value] = {}
    for insert in _chain_that_fills(op):
        part = insert.value_to_store
        is_vector = isinstance(part.type, VectorType)
        listed = rw.insert(vector.ToElements.build(part)).results if is_vector else [part]
        elements.update(zip(span(insert.static_position, whole), listed, strict=True))
    if elements:
        rw.replace(op, vector.FromElements([elements[lane] for lane in sorted(elements)], whole))
