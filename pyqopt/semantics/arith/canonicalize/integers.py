"""Folds and patterns of integer quotients, bit operations and extremes."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.analysis.constants import constant_of
from pyqopt.dialects import arith
from pyqopt.ir import IntegerAttr, Value
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.scalar_constants import (
    Scalar,
    computed,
    filled,
    integer_of,
    is_one,
    map_constants,
)


@fold.of(arith.DivUI, arith.DivSI)
def fold_division(op: arith.DivUI | arith.DivSI) -> Folded:
    """x / 1 -> x; (x * y) / y -> x, when the product cannot overflow."""
    if is_one(op.rhs):
        return op.lhs
    product = op.lhs.owner
    promise = "nuw" if isinstance(op, arith.DivUI) else "nsw"
    if isinstance(product, arith.MulI) and promise in product.overflow_flags:
        if other := _other_operand(product, op.rhs):
            return other
    return computed(op)


@fold.of(arith.CeilDivUI, arith.CeilDivSI, arith.FloorDivSI)
def fold_rounding_division(op: arith.IntegerBinary) -> Folded:
    """x / 1 -> x."""
    return op.lhs if is_one(op.rhs) else computed(op)


@fold.of(arith.RemUI, arith.RemSI)
def fold_remainder(op: arith.IntegerBinary) -> Folded:
    """x % 1 -> 0."""
    return filled(0, op.result.type) if is_one(op.rhs) else computed(op)


@fold.of(arith.ShLI, arith.ShRUI, arith.ShRSI)
def fold_shift(op: arith.IntegerBinary) -> Folded:
    """x shifted by 0 -> x."""
    return op.lhs if integer_of(op.rhs) == 0 else computed(op)


def _other_operand(op: arith.IntegerBinary, known: Value) -> Value | None:
    return op.rhs if op.lhs is known else op.lhs if op.rhs is known else None


def _complement_mask(op: arith.IntegerBinary) -> Value | None:
    """The all-ones constant, if one operand is the other with that xor-ed in."""
    for plain, flipped in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        match flipped.owner:
            case arith.XOrI(lhs=x, rhs=mask) if x is plain and integer_of(mask) == -1:
                return mask
    return None


@fold.of(arith.AndI)
def fold_andi(op: arith.AndI) -> Folded:
    """x & 0 -> 0; x & -1 -> x; x & x -> x; x & ~x -> 0; x & (x & y) -> x & y."""
    if integer_of(op.rhs) == 0:
        return op.rhs
    if integer_of(op.rhs) == -1 or op.lhs is op.rhs:
        return op.lhs
    if _complement_mask(op):
        return filled(0, op.result.type)
    for inner, outer in ((op.rhs, op.lhs), (op.lhs, op.rhs)):
        if isinstance(inner.owner, arith.AndI) and outer in inner.owner.operands:
            return inner
    return computed(op)


@fold.of(arith.OrI)
def fold_ori(op: arith.OrI) -> Folded:
    """x | 0 -> x; x | x -> x; x | -1 -> -1; x | ~x -> -1."""
    if integer_of(op.rhs) == 0 or op.lhs is op.rhs:
        return op.lhs
    return op.rhs if integer_of(op.rhs) == -1 else _complement_mask(op) or computed(op)


@fold.of(arith.XOrI)
def fold_xori(op: arith.XOrI) -> Folded:
    """x ^ 0 -> x; x ^ x -> 0; (x ^ y) ^ y -> x."""
    if integer_of(op.rhs) == 0:
        return op.lhs
    if op.lhs is op.rhs:
        return filled(0, op.result.type)
    for inner, outer in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        if isinstance(inner.owner, arith.XOrI) and (other := _other_operand(inner.owner, outer)):
            return other
    return computed(op)


@fold.of(arith.MaxSI, arith.MaxUI, arith.MinSI, arith.MinUI)
def fold_extreme(op: arith.IntegerBinary) -> Folded:
    """max(x, x) -> x; max(x, least) -> x; max(x, greatest) -> greatest; min likewise."""
    if op.lhs is op.rhs:
        return op.lhs
    half = 1 << (ir.bit_width(ir.element_type(op.result.type)) or 0) >> 1
    least, greatest = (-half, half - 1) if isinstance(op, arith.MaxSI | arith.MinSI) else (0, -1)
    if half and (bound := integer_of(op.rhs)) in (least, greatest):
        return (
            op.rhs if (bound == greatest) == isinstance(op, arith.MaxSI | arith.MaxUI) else op.lhs
        )
    return computed(op)


_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


@canonicalize.on(arith.XOrI)
def negate_comparison(op: arith.XOrI, rw: Rewriter) -> None:
    """not (x < y) -> x >= y, and so on."""
    match op.lhs.owner:
        case arith.CmpI(predicate=predicate, lhs=x, rhs=y) if constant_of(op.rhs) is ir.TRUE:
            rw.replace(op, arith.CmpI(predicate[:-2] + _NEGATED[predicate[-2:]], x, y))


@canonicalize.on(arith.AndI, arith.OrI, arith.XOrI)
def extend_after_bit_operation(op: arith.IntegerBinary, rw: Rewriter) -> None:
    """ext(x) & ext(y) -> ext(x & y), and likewise | and ^."""
    left, right = op.lhs.owner, op.rhs.owner
    if isinstance(left, arith.ExtUI | arith.ExtSI) and isinstance(right, type(left)):
        if left.source.type is right.source.type:
            narrow = rw.add(type(op)(left.source, right.source))
            rw.replace(op, type(left)(narrow, op.result.type))


@fold.of(arith.AddUIExtended, arith.MulExtended)
def fold_extended(op: arith.AddUIExtended | arith.MulExtended) -> Folded:
    """x + 0 -> (x, false); x * 0 -> (0, 0); unsigned x * 1 -> (x, 0)."""
    adds = isinstance(op, arith.AddUIExtended)
    if integer_of(op.rhs) == 0 and not adds:
        return op.rhs, op.rhs
    is_neutral = integer_of(op.rhs) == 0 if adds else is_one(op.rhs)
    if is_neutral and not isinstance(op, arith.MulSIExtended):
        zero = filled(0, op.results[1].type)
        return zero and (op.lhs, zero)
    low, high = (_extended_part(op, result) for result in op.results)
    return (low, high) if low and high else None


def _extended_part(op: ir.Op, result: Value) -> ir.Attribute | None:
    def part(operands: Sequence[Scalar]) -> Scalar:
        from pyqopt.arithmetic.integers import EXTENDED

        a, b = operands
        whole = EXTENDED[op.name](int(a.value), int(b.value), a.type.width)
        return IntegerAttr(whole >> a.type.width * result.index, ir.element_type(result.type))

    return map_constants(op.operands, result.type, part)


@canonicalize.on(arith.AddUIExtended, arith.MulExtended)
def drop_unused_high_part(op: arith.AddUIExtended | arith.MulExtended, rw: Rewriter) -> None:
    """An extended sum or product whose second result is unused -> a plain one."""
    if not op.results[1].users:
        plain = arith.AddI if isinstance(op, arith.AddUIExtended) else arith.MulI
        rw.replace_uses(op.results[0], rw.add(plain(op.lhs, op.rhs)))
        rw.erase(op)


@canonicalize.on(arith.MulSIExtended)
def multiply_by_one(op: arith.MulSIExtended, rw: Rewriter) -> None:
    """signed x * 1 -> (x, sign of x)."""
    is_extensible = ir.element_type(op.lhs.type) is not ir.INDEX
    if is_extensible and integer_of(op.rhs) == 1 and (zero := filled(0, op.lhs.type)):
        negative = rw.add(arith.CmpI("slt", op.lhs, rw.constant(zero)))
        rw.replace(op, [op.lhs, rw.add(arith.ExtSI(negative, op.lhs.type))])
