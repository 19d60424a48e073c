"""The ranges of integer ops, by their names in arith. A result that may wrap around is unknown."""

from pyqopt.analysis.bounds import Bounds, Linear
from pyqopt.analysis.bounds.values import signed_limits
from pyqopt.analysis.constants import constant_int
from pyqopt.ir import Value


def binary_range(
    name: str, lhs: Value, rhs: Value, bounds: Bounds, cannot_wrap: bool = False
) -> Linear | None:
    kind, limits = name.removeprefix("arith."), signed_limits(lhs.type)
    if kind in ("ori", "xori"):
        return None
    a, b = bounds.of(lhs), _shift_factor(rhs) if kind.startswith("sh") else bounds.of(rhs)
    if b is None:
        return None
    if kind in ("addi", "subi", "muli", "shli"):
        exact = a + b if kind == "addi" else a - b if kind == "subi" else bounds.product(a, b)
        return exact if cannot_wrap or bounds.fits(exact, limits) else None
    if kind in ("minsi", "maxsi", "minui", "maxui"):
        return _extremum(kind, [a, b], bounds)
    if kind == "andi":
        masks = [each for each in (a, b) if bounds.is_at_most(0, each)]
        return bounds.within([0], masks) if masks else None
    if not bounds.is_less(0, b):
        return None
    if kind in ("remsi", "remui"):
        if bounds.is_at_most(0, a):
            return bounds.remainder(a, b)
        return bounds.between(0 if kind == "remui" else 1 - b, b - 1)
    return _quotient(kind, a, b, bounds) if "div" in kind or "shr" in kind else None


def _shift_factor(amount: Value) -> Linear | None:
    bits = constant_int(amount)
    is_defined = bits is not None and 0 <= bits < signed_limits(amount.type).stop.bit_length()
    return Linear(1 << (bits or 0)) if is_defined else None


def _extremum(kind: str, both: list[Linear], bounds: Bounds) -> Linear:
    natural = [each for each in both if bounds.is_at_most(0, each)]
    if kind.endswith("si") or len(natural) == 2:
        return bounds.minimum(both) if kind.startswith("min") else bounds.maximum(both)
    if natural and kind == "minui":
        return bounds.between(0, natural[0])
    return bounds.one_of(both)


def _quotient(kind: str, a: Linear, b: Linear, bounds: Bounds) -> Linear | None:
    if kind in ("floordivsi", "ceildivsi", "shrsi") or bounds.is_at_most(0, a):
        return bounds.ceil_quotient(a, b) if kind.startswith("ceil") else bounds.quotient(a, b)
    if kind == "divsi":
        return bounds.between(bounds.quotient(a, b), bounds.ceil_quotient(a, b))
    return None


def cast_range(
    source: Value, result: Value, fills_with_zeros: bool, bounds: Bounds
) -> Linear | None:
    known = bounds.of(source)
    old, new = signed_limits(source.type), signed_limits(result.type)
    if new.stop < old.stop:
        return known if bounds.fits(known, new) else None
    if fills_with_zeros and new.stop > old.stop and not bounds.is_at_most(0, known):
        return bounds.within([0], limits=range(2 * old.stop))
    return known
