"""`affine.linearize_index`."""

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects.affine import Apply, DelinearizeIndex, LinearizeIndex
from pyqopt.ir import INDEX, AffineConstant, AffineExpr, Dominance, IntegerAttr, Value
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.rewrite.affine import Inputs
from pyqopt.semantics.affine.canonicalize.basis import Basis, absorb_constant_sizes


@fold.of(LinearizeIndex)
def fold_linearize(op: LinearizeIndex) -> Folded:
    """One index is itself, and constants give a constant."""
    if absorb_constant_sizes(op):
        return IN_PLACE
    if op.rank == 1:
        return op.multi_index[0]
    total = 0
    for index, size in zip(op.multi_index, op.padded_basis, strict=True):
        digit = constant_int(index)
        if digit is None or isinstance(size, Value):
            return None
        total = total * (size or 0) + digit
    return IntegerAttr(total, INDEX)


def _run_length(op: LinearizeIndex, start: int, source: DelinearizeIndex) -> int:
    """How many indices from `start` on are consecutive results of `source`, with its sizes."""
    first = op.multi_index[start].index
    mine = list(zip(op.multi_index, op.padded_basis, strict=True))[start:]
    theirs = list(zip(source.results, source.padded_basis, strict=True))[first:]
    # An outermost index has no bound that matters, or has the one that `disjoint` promises.
    is_bound_free = first == 0 and (start == 0 or (op.disjoint and not source.has_outer_bound))
    length = 0
    for own, other in zip(mine, theirs, strict=False):
        if own != other and (length or not is_bound_free):
            break
        length += 1
    return length


def _product(sizes: Basis, rw: Rewriter) -> Value | int | None:
    inputs = Inputs()
    product: AffineExpr = AffineConstant(1)
    for size in sizes:
        if size is None:
            return None
        product *= inputs.add(size, as_symbol=True)
    if isinstance(product, AffineConstant):
        return product.value
    return rw.add(Apply(*inputs.applied([product])))


@canonicalize.on(LinearizeIndex)
def merge_delinearized_run(op: LinearizeIndex, rw: Rewriter) -> None:
    """linearize [.., x#1, x#2] by (.., B, C) -> linearize [.., y] by (.., B * C).

    Here x is delinearized into (A, B, C), and y is the last result for (A, B * C) instead.
    """
    indices, basis = op.multi_index, op.padded_basis
    for start, index in enumerate(indices):
        source = index.owner
        if isinstance(source, DelinearizeIndex) and (length := _run_length(op, start, source)) > 1:
            run = slice(start, start + length)
            if length == source.rank:
                indices[run], basis[run] = [source.linear_index], [_product(basis[run], rw)]
                rw.replace(op, LinearizeIndex.build(indices, basis, op.disjoint))
            elif all(not isinstance(size, int) or size > 0 for size in basis[run]):
                # Only a linearize may state a size that is not positive.
                _merge_part(op, run, source, rw)
            return


def _merge_part(op: LinearizeIndex, run: slice, source: DelinearizeIndex, rw: Rewriter) -> None:
    indices, basis, sizes = op.multi_index, op.padded_basis, source.padded_basis
    part = slice(indices[run.start].index, indices[run.stop - 1].index + 1)
    # An outer bound changes no value unless it is 1, so `source` keeps its own only then, or if
    # the other is not defined yet.
    bound = basis[run.start]
    is_late = isinstance(bound, Value) and not Dominance().is_available(bound, source)
    own_sizes = sizes[part] if bound == 1 or is_late else basis[run]
    with rw.before(source):
        merged_size = _product(own_sizes, rw)
        sizes[part] = [merged_size]
        coarse = rw.insert(DelinearizeIndex.build(source.linear_index, sizes)).results
        fine = rw.insert(DelinearizeIndex.build(coarse[part.start], own_sizes)).results
    size = merged_size if own_sizes == basis[run] else _product(basis[run], rw)
    indices[run], basis[run] = [coarse[part.start]], [size]
    rw.replace(op, LinearizeIndex.build(indices, basis, op.disjoint))
    rw.replace(source, [*coarse[: part.start], *fine, *coarse[part.start + 1 :]])


@canonicalize.on(LinearizeIndex)
def drop_leading_zero(op: LinearizeIndex, rw: Rewriter) -> None:
    """linearize [0, a, b] by (N, A, B) -> linearize [a, b] by (A, B)."""
    if op.rank > 1 and constant_int(op.multi_index[0]) == 0:
        rw.replace(op, LinearizeIndex.build(op.multi_index[1:], op.padded_basis[1:], op.disjoint))


@canonicalize.on(LinearizeIndex)
def drop_unit_indices(op: LinearizeIndex, rw: Rewriter) -> None:
    """linearize [a, z, b] by (A, 1, B) -> linearize [a, b] by (A, B), when z must be 0."""
    kept = [
        (index, size)
        for index, size in zip(op.multi_index, op.padded_basis, strict=True)
        if size != 1 or not (op.disjoint or constant_int(index) == 0)
    ]
    if len(kept) < op.rank:
        indices, basis = [index for index, _ in kept], [size for _, size in kept]
        rw.replace(op, LinearizeIndex.build(indices, basis, op.disjoint))
