"""Folds and patterns of conversions."""

import math
from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects import arith
from pyqopt.ir import FloatType, Value
from pyqopt.ir.floats import FloatFormat
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.scalar_constants import Scalar, computed, integer_of


def _skip_to(op: arith.Cast, source: Value) -> Folded:
    op.source = source
    return IN_PLACE


@fold.of(arith.IntegerToFloat, arith.FloatToInteger, arith.IndexConversion)
def fold_constant_cast(op: arith.Cast) -> Folded:
    return computed(op)


@fold.of(arith.Bitcast)
def fold_bitcast(op: arith.Bitcast) -> Folded:
    """A cast to the same type -> its source."""
    return op.source if op.source.type is op.result.type else computed(op)


@fold.of(arith.ExtUI, arith.ExtSI)
def fold_extension(op: arith.IntegerCast) -> Folded:
    """ext(ext(x)) -> ext(x)."""
    inner = op.source.owner
    return _skip_to(op, inner.source) if isinstance(inner, type(op)) else computed(op)


@fold.of(arith.TruncI)
def fold_trunci(op: arith.TruncI) -> Folded:
    """trunci(ext(x)) -> x or trunci(x); trunci(trunci(x)) -> trunci(x)."""
    inner = op.source.owner
    if isinstance(inner, arith.IntegerCast):
        if inner.source.type is op.result.type:
            return inner.source
        if inner.source_width > op.result_width:
            if isinstance(inner, arith.TruncI):
                op.overflow_flags &= inner.overflow_flags
            return _skip_to(op, inner.source)
    return computed(op)


def _is_exact(operands: Sequence[Scalar], result: Scalar) -> bool:
    from pyqopt.arithmetic import compute

    (source,) = operands
    if math.isnan(source.value):
        return math.isnan(result.value)
    return source.value == result.value and compute("arith.extf", [result], source.type) is source


def _float_format(value: Value) -> FloatFormat:
    element = ir.element_type(value.type)
    assert isinstance(element, FloatType)
    return element.format


@fold.of(arith.ExtF)
def fold_extf(op: arith.ExtF) -> Folded:
    """extf(truncf(x)) -> x, when both allow contraction."""
    inner = op.source.owner
    if isinstance(inner, arith.TruncF) and inner.source.type is op.result.type:
        if "contract" in (op.fastmath or ()) and "contract" in (inner.fastmath or ()):
            return inner.source
    return computed(op, _is_exact)


@fold.of(arith.TruncF)
def fold_truncf(op: arith.TruncF) -> Folded:
    """truncf(extf(x)) -> x or truncf(x), when the extension loses nothing."""
    inner = op.source.owner
    if isinstance(inner, arith.ExtF):
        narrow, wide = _float_format(inner.source), _float_format(inner.result)
        fits = narrow.exponent_bits <= wide.exponent_bits and narrow.precision <= wide.precision
        if fits and wide.specials == "ieee" and narrow.bias <= wide.bias:
            if inner.source.type is op.result.type:
                return inner.source
            if inner.source_width > op.result_width:
                return _skip_to(op, inner.source)
    return computed(op, _is_exact)


@canonicalize.on(arith.TruncF)
def convert_straight_to_narrow_float(op: arith.TruncF, rw: Rewriter) -> None:
    """truncf(sitofp(x)) -> sitofp(x), when the first step is exact and so nothing rounds twice."""
    inner = op.source.owner
    if isinstance(inner, arith.IntegerToFloat) and op.roundingmode is None:
        if inner.source_width <= _float_format(inner.result).precision:
            rw.replace(op, type(inner)(inner.source, op.result.type))


@canonicalize.on(arith.ExtSI)
def extend_with_zeros_once(op: arith.ExtSI, rw: Rewriter) -> None:
    """extsi(extui(x)) -> extui(x)."""
    match op.source.owner:
        case arith.ExtUI(source=x):
            rw.replace(op, arith.ExtUI(x, op.result.type))


@canonicalize.on(arith.TruncI)
def extend_less(op: arith.TruncI, rw: Rewriter) -> None:
    """trunci(ext(x)) -> ext(x), when x is narrower still."""
    inner = op.source.owner
    if isinstance(inner, arith.ExtUI | arith.ExtSI) and inner.source_width < op.result_width:
        rw.replace(op, type(inner)(inner.source, op.result.type))


@canonicalize.on(arith.TruncI)
def shift_high_half_logically(op: arith.TruncI, rw: Rewriter) -> None:
    """trunci(shrsi(x, n)) -> trunci(shrui(x, n)), when exactly the n top bits are cut off."""
    match op.source.owner:
        case arith.ShRSI(lhs=x, rhs=n, is_exact=exact):
            if integer_of(n) == op.source_width - op.result_width:
                rw.replace(op, arith.TruncI(rw.add(arith.ShRUI(x, n, exact)), op.result.type))


@canonicalize.on(arith.IndexConversion)
def shorten_index_cast(op: arith.IndexConversion, rw: Rewriter) -> None:
    """cast(cast(x)) -> x, when no bits are lost on the way; cast(ext(x)) -> cast(x)."""
    inner = op.source.owner
    if isinstance(inner, arith.ExtSI if isinstance(op, arith.IndexCast) else arith.ExtUI):
        rw.replace(op, type(op)(inner.source, op.result.type))
    elif isinstance(inner, type(op)) and inner.source.type is op.result.type:
        if inner.result_width >= inner.source_width:
            rw.replace(op, inner.source)


@canonicalize.on(arith.Bitcast)
def bitcast_once(op: arith.Bitcast, rw: Rewriter) -> None:
    """bitcast(bitcast(x)) -> bitcast(x)."""
    match op.source.owner:
        case arith.Bitcast(source=x):
            rw.replace(op, arith.Bitcast(x, op.result.type))
