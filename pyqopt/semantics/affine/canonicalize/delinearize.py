"""`affine.delinearize_index`."""

from collections.abc import Sequence

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects.affine import DelinearizeIndex, LinearizeIndex
from pyqopt.ir import INDEX, IntegerAttr, Value
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.affine.canonicalize.basis import absorb_constant_sizes


@fold.of(DelinearizeIndex)
def fold_delinearize(op: DelinearizeIndex) -> Folded:
    """One result is the index itself, and a constant index gives constants."""
    if absorb_constant_sizes(op):
        return IN_PLACE
    if op.rank == 1:
        return op.linear_index
    rest = constant_int(op.linear_index)
    if rest is None or op.dynamic_basis or not op.rank:
        return None
    digits = []
    for size in reversed(op.static_basis[op.has_outer_bound :]):
        rest, digit = divmod(rest, size)
        digits.append(digit)
    return [IntegerAttr(digit, INDEX) for digit in (rest, *reversed(digits))]


def _disjoint_source(op: DelinearizeIndex) -> LinearizeIndex | None:
    source = op.linear_index.owner
    return source if isinstance(source, LinearizeIndex) and source.disjoint else None


def _leading_results(
    op: DelinearizeIndex, source: LinearizeIndex, peeled: int, consumed: int, rw: Rewriter
) -> Sequence[Value]:
    """The results before the last `consumed`, which came from the last `peeled` of `source`."""
    basis = op.padded_basis[:-consumed]
    if not basis:
        return []
    indices, sizes = source.multi_index[:-peeled], source.padded_basis[:-peeled]
    front = rw.add(LinearizeIndex.build(indices, sizes, disjoint=True))
    return rw.insert(DelinearizeIndex.build(front, basis)).results


@canonicalize.on(DelinearizeIndex)
def cancel_common_tail(op: DelinearizeIndex, rw: Rewriter) -> None:
    """delinearize(linearize disjoint [a, b] by (A, B)) into (C, D, B) -> delinearize(a), b."""
    if source := _disjoint_source(op):
        count = 0
        for mine, theirs in zip(op.mixed_basis[::-1], source.mixed_basis[::-1], strict=False):
            if mine != theirs:
                break
            count += 1
        # The first result takes whatever is left, so it cannot stand for one index of several.
        if count == op.rank < source.rank:
            count -= 1
        if count:
            leading = _leading_results(op, source, count, count, rw)
            rw.replace(op, [*leading, *source.multi_index[-count:]])


@canonicalize.on(DelinearizeIndex)
def drop_unit_sizes(op: DelinearizeIndex, rw: Rewriter) -> None:
    """delinearize(x) into (A, 1, B) -> a, 0, b, where a, b = delinearize(x) into (A, B)."""
    basis = op.padded_basis
    if 1 in basis:
        zero, kept = rw.index(0), [size for size in basis if size != 1]
        new = iter(rw.insert(DelinearizeIndex.build(op.linear_index, kept)).results if kept else ())
        rw.replace(op, [zero if size == 1 else next(new) for size in basis])


@canonicalize.on(DelinearizeIndex)
def split_last_index(op: DelinearizeIndex, rw: Rewriter) -> None:
    """delinearize(linearize disjoint [a, b] by (A, 32)) into (C, 8, 4) delinearizes a and b."""
    source = _disjoint_source(op)
    target = source.mixed_basis[-1] if source and source.static_basis else None
    if source is None or not isinstance(target, int):
        return
    tail: list[int] = []
    product = 1
    for size in reversed(op.mixed_basis):
        if product >= target or not isinstance(size, int):
            break
        tail.insert(0, size)
        product *= size
    if product == target and len(tail) > 1 and (len(tail) < op.rank or source.rank == 1):
        leading = _leading_results(op, source, 1, len(tail), rw)
        last = rw.insert(DelinearizeIndex.build(source.multi_index[-1], tail))
        rw.replace(op, [*leading, *last.results])
