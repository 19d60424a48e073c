"""Folds and patterns that reassociate integer sums, differences and products with constants."""

from pyqopt.analysis.constants import constant_of
from pyqopt.dialects import arith
from pyqopt.ir import IntegerAttr, Value, wrap_integer
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.scalar_constants import computed, filled, integer_of, is_one


@fold.of(arith.AddI)
def fold_addi(op: arith.AddI) -> Folded:
    """x + 0 -> x; (x - y) + y -> x."""
    if integer_of(op.rhs) == 0:
        return op.lhs
    for difference, addend in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        match difference.owner:
            case arith.SubI(lhs=x, rhs=y) if y is addend:
                return x
    return computed(op)


@fold.of(arith.SubI)
def fold_subi(op: arith.SubI) -> Folded:
    """x - x -> 0; x - 0 -> x; (x + y) - y -> x; (x + y) - x -> y."""
    if op.lhs is op.rhs:
        return filled(0, op.result.type)
    if integer_of(op.rhs) == 0:
        return op.lhs
    match op.lhs.owner:
        case arith.AddI(lhs=x, rhs=y) if op.rhs in (x, y):
            return x if op.rhs is y else y
    return computed(op)


@fold.of(arith.MulI)
def fold_muli(op: arith.MulI) -> Folded:
    """x * 0 -> 0; x * 1 -> x."""
    if integer_of(op.rhs) == 0:
        return op.rhs
    return op.lhs if is_one(op.rhs) else computed(op)


def _as_linear(op: object) -> tuple[int, Value, int, IntegerAttr] | None:
    """(s, x, t, c), if the op computes s * x + t * c for signs s and t and a scalar constant c."""
    if isinstance(op, arith.AddI | arith.SubI):
        subtracts = isinstance(op, arith.SubI)
        if isinstance(constant := constant_of(op.rhs), IntegerAttr):
            return 1, op.lhs, -1 if subtracts else 1, constant
        if subtracts and isinstance(constant := constant_of(op.lhs), IntegerAttr):
            return -1, op.rhs, 1, constant
    return None


@canonicalize.on(arith.AddI, arith.SubI)
def merge_constant_terms(op: arith.AddI | arith.SubI, rw: Rewriter) -> None:
    """(x + a) + b -> x + (a + b), and every variant with subtraction."""
    outer = _as_linear(op)
    inner_op = outer and outer[1].owner
    inner = _as_linear(inner_op)
    if outer is None or inner is None or not isinstance(inner_op, arith.WrappingBinary):
        return
    (outer_sign, _, b_sign, b), (x_sign, x, a_sign, a) = outer, inner
    x_sign, a_sign = x_sign * outer_sign, a_sign * outer_sign
    subtracts_both = x_sign == 1 and a_sign == b_sign == -1
    if subtracts_both:
        a_sign = b_sign = 1
    total = a_sign * a.value + b_sign * b.value
    unsigned_total = a_sign * a.unsigned + b_sign * b.unsigned
    # A promise not to overflow holds for the merged op only if the new constant did not wrap.
    # With a negative unsigned constant before `- x`, the old op was poison for every x.
    flags = op.overflow_flags & inner_op.overflow_flags
    if total != wrap_integer(total, a.type):
        flags -= {"nsw"}
    if unsigned_total >> a.type.width and not (x_sign == -1 and unsigned_total < 0):
        flags -= {"nuw"}
    constant = rw.constant(IntegerAttr(total, a.type))
    if x_sign == -1:
        rw.replace(op, arith.SubI(constant, x, flags))
    else:
        rw.replace(op, (arith.SubI if subtracts_both else arith.AddI)(x, constant, flags))


@canonicalize.on(arith.MulI)
def merge_constant_factors(op: arith.MulI, rw: Rewriter) -> None:
    """(x * a) * b -> x * (a * b)."""
    inner = op.lhs.owner
    if isinstance(inner, arith.MulI):
        a, b = constant_of(inner.rhs), constant_of(op.rhs)
        if isinstance(a, IntegerAttr) and isinstance(b, IntegerAttr):
            product = IntegerAttr(a.value * b.value, a.type)
            flags = op.overflow_flags & inner.overflow_flags
            if product.value != a.value * b.value:
                flags -= {"nsw"}
            rw.replace(op, arith.MulI(inner.lhs, rw.constant(product), flags))


@canonicalize.on(arith.AddI)
def subtract_instead_of_negating(op: arith.AddI, rw: Rewriter) -> None:
    """x + y * -1 -> x - y."""
    for x, negated in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        match negated.owner:
            case arith.MulI(lhs=y, rhs=factor) if integer_of(factor) == -1:
                rw.replace(op, arith.SubI(x, y))
                return


@canonicalize.on(arith.SubI)
def cancel_minuend(op: arith.SubI, rw: Rewriter) -> None:
    """(x - y) - x -> 0 - y."""
    match op.lhs.owner:
        case arith.SubI(lhs=x, rhs=y, overflow_flags=flags) if x is op.rhs:
            if zero := filled(0, y.type):
                rw.replace(op, arith.SubI(rw.constant(zero), y, flags & op.overflow_flags))
