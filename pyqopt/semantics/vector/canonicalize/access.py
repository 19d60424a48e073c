"""Loads, stores, gathers and scatters: known masks, consecutive indices and casts."""

from pyqopt.dialects import vector
from pyqopt.ir import IntegerAttr, MemRefType, Type, Value, VectorType
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.buffer_casts import ranked_source, skip_casts
from pyqopt.semantics.vector.canonicalize.constants import dense_of
from pyqopt.semantics.vector.canonicalize.masks import is_all_clear, is_all_set


def _has_contiguous_rows(type: Type) -> bool:
    layout = type.strided if isinstance(type, MemRefType) else None
    return layout is not None and layout.strides[-1:] == (1,)


@fold.of(vector.Load, vector.Store, vector.MaskedLoad, vector.MaskedStore)
def fold_cast_into_access(
    op: vector.Load | vector.Store | vector.MaskedLoad | vector.MaskedStore,
) -> Folded:
    """load(cast(x)) -> load(x), unless the cast is what shows the last stride to be 1."""
    if _has_contiguous_rows(ranked_source(op.base).type):
        return skip_casts(op, [op.operands.index(op.base)])
    return None


@canonicalize.on(vector.MaskedRead, vector.Gather)
def skip_read_of_nothing(op: vector.MaskedRead | vector.Gather, rw: Rewriter) -> None:
    """read(all clear) -> pass_thru."""
    if is_all_clear(op.mask):
        rw.replace(op, op.pass_thru)


@canonicalize.on(vector.MaskedWrite, vector.Scatter)
def skip_write_of_nothing(op: vector.MaskedWrite | vector.Scatter, rw: Rewriter) -> None:
    """write(all clear) -> nothing, or the tensor as it was."""
    if is_all_clear(op.mask):
        rw.replace(op, [op.base] * len(op.results))


@canonicalize.on(vector.MaskedRead, vector.MaskedWrite)
def drop_full_mask(op: vector.MaskedRead | vector.MaskedWrite, rw: Rewriter) -> None:
    """An access with every lane set -> load or store."""
    base, rank = op.base.type, op.mask.type.rank
    most = base.rank if isinstance(op, vector.MaskedLoad | vector.MaskedStore) else 1
    if not (is_all_set(op.mask) and _has_contiguous_rows(base) and rank <= most):
        return
    if isinstance(op, vector.MaskedRead):
        rw.replace(op, vector.Load(op.base, op.indices, op.result.type, alignment=op.alignment))
    else:
        rw.replace(op, vector.Store(op.value_to_store, op.base, op.indices, alignment=op.alignment))


def _counts_from_zero(indices: Value[VectorType]) -> bool:
    type, known = indices.type, dense_of(indices)
    if type.rank != 1 or any(type.scalable):
        return False
    if known is None:
        return isinstance(indices.owner, vector.Step)
    return all(
        isinstance(index := known.element(lane), IntegerAttr) and index.value == lane
        for lane in range(type.shape[0])
    )


@canonicalize.on(vector.Gather, vector.Scatter)
def access_consecutive_elements(op: vector.Gather | vector.Scatter, rw: Rewriter) -> None:
    """gather or scatter at 0, 1, 2, ... of a contiguous row -> maskedload or maskedstore."""
    if not (_has_contiguous_rows(op.base.type) and _counts_from_zero(op.indices)):
        return
    if isinstance(op, vector.Scatter):
        rw.replace(op, vector.MaskedStore(op.base, op.offsets, op.mask, op.value_to_store))
    elif not op.is_masked:
        type = op.result.type
        rw.replace(op, vector.MaskedLoad(op.base, op.offsets, op.mask, op.pass_thru, type))
