"""Folds and patterns of the index dialect. Each is right whether `index` has 32 or 64 bits."""

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.arithmetic import UndefinedBehavior, integers
from pyqopt.dialects import index
from pyqopt.ir import IntegerAttr, Value
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold

_NARROW = min(index.WIDTHS)
_NEUTRAL: dict[type, int] = {index.Add: 0, index.Sub: 0, index.Mul: 1}
_EXTREMA = (index.MaxS, index.MaxU, index.MinS, index.MinU)


def _computed(op: index.Binary, a: int | None, b: int | None) -> IntegerAttr | None:
    """What `op` gives for constants, if that is defined and has the same low bits at each width."""
    if a is None or b is None:
        return None
    compute = integers.BINARY[op.counterpart]
    try:
        wide, narrow = (
            compute(integers.signed(a, width), integers.signed(b, width), width)
            for width in index.WIDTHS
        )
    except UndefinedBehavior:
        return None
    if wide is None or narrow is None or integers.unsigned(wide - narrow, _NARROW):
        return None
    return IntegerAttr(wide, ir.INDEX)


@fold.of(index.Binary)
def fold_binary(op: index.Binary) -> Folded:
    """Constants are computed; x + 0, x - 0 and x * 1 -> x; x * 0 -> 0."""
    rhs = constant_int(op.rhs)
    if result := _computed(op, constant_int(op.lhs), rhs):
        return result
    if rhs is not None and rhs == _NEUTRAL.get(type(op)):
        return op.lhs
    return IntegerAttr(0, ir.INDEX) if rhs == 0 and isinstance(op, index.Mul) else None


@canonicalize.on(index.Add, index.Mul, index.And, index.Or, index.XOr, *_EXTREMA)
def combine_constants(op: index.Binary, rw: Rewriter) -> None:
    """(x op a) op b -> x op (a op b), for constants a and b."""
    inner = op.lhs.owner
    if isinstance(inner, type(op)) and constant_int(inner.lhs) is None:
        if both := _computed(op, constant_int(inner.rhs), constant_int(op.rhs)):
            rw.replace(op, type(op)(inner.lhs, rw.add(index.Constant(both))))


@fold.of(index.Cast)
def fold_cast(op: index.Cast) -> Folded:
    """A constant is cast, if the dialect has an op for the result."""
    number, source, target = constant_int(op.input), op.input.type, op.output.type
    if number is None or target not in (ir.INDEX, ir.I1):
        return None
    width = ir.bit_width(source) or 0
    widen = integers.signed if isinstance(op, index.CastS) else integers.unsigned
    return IntegerAttr(widen(number, width), target)


def _range(value: Value, is_signed: bool, width: int) -> tuple[int, int] | None:
    """The least and greatest value of a constant, or of a minimum or maximum with one."""
    read = integers.signed if is_signed else integers.unsigned
    if (number := constant_int(value)) is not None:
        return read(number, width), read(number, width)
    op = value.owner
    if not isinstance(op, _EXTREMA) or (limit := constant_int(op.rhs)) is None:
        return None
    least = -(1 << width - 1) if isinstance(op, index.MaxS | index.MinS) else 0
    limit, greatest = least + integers.unsigned(limit - least, width), least + (1 << width) - 1
    low, high = (limit, greatest) if isinstance(op, index.MaxS | index.MaxU) else (least, limit)
    # Read with the other signedness, a range may wrap around.
    if read(high, width) - read(low, width) != high - low:
        return None
    return read(low, width), read(high, width)


def _outcome(op: index.Cmp, is_signed: bool, width: int) -> bool | None:
    lhs, rhs = (_range(operand, is_signed, width) for operand in op.operands)
    if lhs is None or rhs is None:
        return None
    least, greatest = lhs[0] - rhs[1], lhs[1] - rhs[0]
    differences = (least, greatest, min(max(0, least), greatest))
    outcomes = {integers.RELATIONS[op.predicate[-2:]](each, 0) for each in differences}
    return outcomes.pop() if len(outcomes) == 1 else None


@fold.of(index.Cmp)
def fold_cmp(op: index.Cmp) -> Folded:
    """A comparison of x with itself, or one that its operands' ranges decide -> true or false."""
    if op.lhs is op.rhs:
        return ir.TRUE if integers.compare(op.predicate, 0, 0, _NARROW) else ir.FALSE
    for is_signed in (True, False) if op.predicate in ("eq", "ne") else (op.predicate[0] == "s",):
        wide, narrow = (_outcome(op, is_signed, width) for width in index.WIDTHS)
        if wide is not None and wide == narrow:
            return ir.TRUE if wide else ir.FALSE
    return None


@canonicalize.on(index.Cmp)
def compare_without_subtracting(op: index.Cmp, rw: Rewriter) -> None:
    """x - y == 0 -> x == y, and 0 == x - y -> y == x; likewise for `ne`.

    mlir-opt does this for every predicate, which is wrong where the subtraction wraps around.
    """
    if op.predicate in ("eq", "ne"):
        if isinstance(sub := op.lhs.owner, index.Sub) and constant_int(op.rhs) == 0:
            rw.replace(op, index.Cmp(op.predicate, sub.lhs, sub.rhs))
        elif isinstance(sub := op.rhs.owner, index.Sub) and constant_int(op.lhs) == 0:
            rw.replace(op, index.Cmp(op.predicate, sub.rhs, sub.lhs))
