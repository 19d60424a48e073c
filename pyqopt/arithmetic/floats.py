"""Float ops in double precision, with IEEE results where Python would raise.

Rounding the result to a type of at most 32 bits gives the correctly rounded sum, difference,
product, quotient and square root.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

from pyqopt.arithmetic.integers import RELATIONS

Unary = Callable[[float], float]


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _ordered(a: float) -> tuple[float, float]:
    """Puts -0.0 before +0.0."""
    return a, math.copysign(1, a)


def _maximum(a: float, b: float) -> float:
    return a + b if math.isnan(a) or math.isnan(b) else max(a, b, key=_ordered)


def _minimum(a: float, b: float) -> float:
    return a + b if math.isnan(a) or math.isnan(b) else min(a, b, key=_ordered)


def _ignoring_nan(choose: Callable[[float, float], float]) -> Callable[[float, float], float]:
    return lambda a, b: b if math.isnan(a) else a if math.isnan(b) else choose(a, b)


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and exponent % 1:
            return math.nan
        return math.copysign(math.inf, base if exponent % 2 == 1 else 1)


def _total(function: Unary, poles: dict[float, float] | None = None, odd: bool = False) -> Unary:
    """NaN outside the domain, infinity on overflow, and the given values at the poles."""

    def total(a: float) -> float:
        try:
            return function(a)
        except ValueError:
            return (poles or {}).get(a, math.nan)
        except OverflowError:
            return math.copysign(math.inf, a if odd else 1)

    return total


def _rounding(to_integer: Callable[[float], int]) -> Unary:
    return lambda a: math.copysign(to_integer(a), a) if math.isfinite(a) else a


UNARY: dict[str, Unary] = {
    "arith.negf": operator.neg,
    "math.absf": math.fabs,
    "math.ceil": _rounding(math.ceil),
    "math.floor": _rounding(math.floor),
    "math.trunc": _rounding(math.trunc),
    "math.roundeven": _rounding(round),
    "math.round": _rounding(lambda a: math.floor(abs(a)) + (abs(a) % 1 >= 0.5)),
    "math.rsqrt": _total(lambda a: _divide(1, math.sqrt(a))),
    "math.sinh": _total(math.sinh, odd=True),
    "math.atanh": _total(math.atanh, {1: math.inf, -1: -math.inf}),
    "math.log1p": _total(math.log1p, {-1: -math.inf}),
    **{f"math.{f.__name__}": _total(f, {0: -math.inf}) for f in (math.log, math.log2, math.log10)},
    **{
        f"math.{name}": _total(getattr(math, name))
        for name in "acos acosh asin asinh atan cbrt cos cosh erf erfc exp exp2 expm1 sin sqrt "
        "tan tanh".split()
    },
}

BINARY: dict[str, Callable[[float, float], float]] = {
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.divf": _divide,
    "arith.remf": lambda a, b: math.fmod(a, b) if b and not math.isinf(a) else math.nan,
    "arith.maximumf": _maximum,
    "arith.minimumf": _minimum,
    "arith.maxnumf": _ignoring_nan(_maximum),
    "arith.minnumf": _ignoring_nan(_minimum),
    "math.atan2": math.atan2,
    "math.copysign": math.copysign,
    "math.powf": _power,
    "math.fpowi": _power,
}


def compare(predicate: str, a: float, b: float) -> bool:
    """`arith.cmpf`."""
    if predicate in ("true", "false"):
        return predicate == "true"
    if math.isnan(a) or math.isnan(b):
        return predicate[0] == "u"
    if predicate in ("ord", "uno"):
        return predicate == "ord"
    return RELATIONS[predicate[1:]](a, b)


def to_integer(a: float, width: int, is_signed: bool) -> int | None:
    """`arith.fptosi` and `fptoui`; None, for poison, if the value is out of range."""
    low = -(1 << width >> 1) if is_signed else 0
    return int(a) if math.isfinite(a) and low <= int(a) < low + (1 << width) else None
