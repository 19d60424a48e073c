"""Which values are never poison, so that control or an index may depend on them anywhere."""

from pyqopt.dialects import affine, arith, index, memref, scf, tensor
from pyqopt.dialects.interfaces import NeverPoison
from pyqopt.ir import IsolatedFromAbove, Op, Value

_MOST_VALUES = 64
"""After visiting this many values, assume that the value may be poison."""

_SOURCES = (
    arith.Constant,
    index.Constant,
    index.BoolConstant,
    index.SizeOf,
    tensor.Dim,
    tensor.Rank,
    memref.Dim,
    memref.Rank,
)
_SHIFTS = (arith.ShLI, arith.ShRSI, arith.ShRUI, index.Shift)
_PROMISES = ("overflow_flags", "fastmath", "is_exact")
"""The fields by which an op gives poison where a promise is broken."""


def is_never_poison(value: Value) -> bool:
    """Whether it cannot be poison, given that function arguments and unknown ops give none."""
    pending, seen = [value], {value}
    for each in pending:
        op = each.op
        if op is None:
            if not _is_defined_argument(each):
                return False
        elif op.is_registered and not isinstance(op, _SOURCES) and not op.has(NeverPoison):
            if not _only_passes_poison_on(op) or len(seen) > _MOST_VALUES:
                return False
            pending += [operand for operand in op.operands if operand not in seen]
            seen.update(op.operands)
    return True


def _is_defined_argument(argument: Value) -> bool:
    parent_op = argument.block.parent_op
    if isinstance(parent_op, scf.CountedLoop | affine.AffineLoop):
        return argument in parent_op.induction_vars
    return parent_op is not None and parent_op.has(IsolatedFromAbove) and argument.block.is_entry


def _only_passes_poison_on(op: Op) -> bool:
    """Whether the op's results are poison only if an operand is.

    This holds for affine maps, since every pass assumes that they do not overflow.
    """
    if isinstance(op, _SHIFTS) or any(getattr(op, name, None) for name in _PROMISES):
        return False
    return isinstance(
        op,
        arith.IntegerBinary
        | arith.IntegerCast
        | arith.IndexConversion
        | arith.CmpI
        | arith.CmpF
        | arith.Select
        | index.Binary
        | index.Cast
        | index.Cmp
        | affine.MapOp,
    )
