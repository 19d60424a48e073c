"""Bounds of linear expressions over unbounded integers. Knows no IR.

Each unknown is bounded by expressions over earlier ones. To bound an expression, the latest
unknown in it is replaced by each of its bounds in turn, so shared parts cancel before they are
estimated: min(1200, i + 88) - i is at most 88 whatever i is.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyqopt.analysis.bounds.linear import Linear, linear

Term = Linear | int

_STEPS_PER_QUERY = 2000
"""The work that the solver may spend on one bound."""


class _Unknown:
    """`scale` times it is at least each of `lower`, and at most each of `upper`.

    On a side with no bounds, `choices` count: it equals one of them. `limits` is the range of
    its machine type, which rules out overflow but is too wide to be reported as a bound.
    """

    __slots__ = ("choices", "limits", "lower", "scale", "upper")

    def __init__(
        self,
        lower: Sequence[Term] = (),
        upper: Sequence[Term] = (),
        choices: Sequence[Term] = (),
        scale: int = 1,
        limits: range | None = None,
    ) -> None:
        self.lower, self.upper, self.choices = lower, upper, choices
        self.scale = scale
        self.limits = limits


class Solver:
    """Builds expressions and answers questions about them. `False` and `None` mean unproved."""

    def __init__(self) -> None:
        self._unknowns: list[_Unknown] = []
        self._shared: dict[object, Linear] = {}
        self._maxima: dict[object, int | None] = {}
        self._steps = 0

    # Questions.

    def upper(self, term: Term) -> int | None:
        """A constant that `term` never exceeds."""
        self._steps = _STEPS_PER_QUERY
        return self._maximize(linear(term), False)

    def lower(self, term: Term) -> int | None:
        negated = self.upper(-term)
        return None if negated is None else -negated

    def constant(self, term: Term) -> int | None:
        """The only value that `term` can have."""
        upper = self.upper(term)
        return upper if upper is not None and upper == self.lower(term) else None

    def is_at_most(self, a: Term, b: Term) -> bool:
        excess = self.upper(a - b)
        return excess is not None and excess <= 0

    def is_less(self, a: Term, b: Term) -> bool:
        return self.is_at_most(a + 1, b)

    def is_equal(self, a: Term, b: Term) -> bool:
        return self.constant(a - b) == 0

    def fits(self, term: Term, limits: range) -> bool:
        """Whether `term` stays within `limits`, given that its inputs fit their own types."""
        for side, most in ((term, limits[-1]), (-term, -limits[0])):
            self._steps = _STEPS_PER_QUERY
            found = self._maximize(linear(side), True)
            if found is None or found > most:
                return False
        return True

    def _maximize(self, expr: Linear, use_limits: bool) -> int | None:
        if not expr.terms:
            return expr.constant
        common = math.gcd(*expr.terms.values())
        reduced = {unknown: each // common for unknown, each in expr.terms.items()}
        key = use_limits, *sorted(reduced.items())
        if key not in self._maxima:
            if self._steps <= 0:
                return None
            self._steps -= 1
            self._maxima[key] = self._eliminate_latest(reduced, use_limits)
        most = self._maxima[key]
        return None if most is None else most * common + expr.constant

    def _eliminate_latest(self, terms: dict[int, int], use_limits: bool) -> int | None:
        latest = max(terms)
        unknown, coefficient = self._unknowns[latest], terms.pop(latest)
        rest = Linear(0, terms) * unknown.scale

        def given(stand_in: Term) -> int | None:
            most = self._maximize(rest + stand_in * coefficient, use_limits)
            return None if most is None else most // unknown.scale

        found = [given(bound) for bound in (unknown.upper if coefficient > 0 else unknown.lower)]
        if not found and unknown.choices:
            cases = [most for choice in unknown.choices if (most := given(choice)) is not None]
            found.append(max(cases) if len(cases) == len(unknown.choices) else None)
        if use_limits and unknown.limits:
            found.append(given(unknown.limits[-1 if coefficient > 0 else 0]))
        return min((most for most in found if most is not None), default=None)

    # New unknowns.

    def _add(self, unknown: _Unknown, key: object = None) -> Linear:
        """With a `key`, the unknown is a function of what the key names, and so is shared."""
        if key in self._shared:
            return self._shared[key]
        self._unknowns.append(unknown)
        new = Linear(0, {len(self._unknowns) - 1: 1})
        if key is not None:
            self._shared[key] = new
        return new

    def within(
        self, lower: Sequence[Term] = (), upper: Sequence[Term] = (), limits: range | None = None
    ) -> Linear:
        """A new unknown that meets all these inclusive bounds."""
        return self._add(_Unknown(lower, upper, limits=limits))

    def between(self, lower: Term | None, upper: Term | None) -> Linear:
        """A new unknown with inclusive bounds, of which either may be missing."""
        return self.within(() if lower is None else [lower], () if upper is None else [upper])

    def one_of(self, choices: Sequence[Linear]) -> Linear:
        if len({choice.key for choice in choices}) == 1:
            return choices[0]
        return self._add(_Unknown(choices=choices))

    def minimum(self, choices: Sequence[Linear]) -> Linear:
        if len(choices) == 1 or not any(choice.terms for choice in choices):
            return min(choices, key=lambda choice: choice.constant)
        key = "min", frozenset(choice.key for choice in choices)
        return self._add(_Unknown(upper=choices, choices=choices), key)

    def maximum(self, choices: Sequence[Linear]) -> Linear:
        return -self.minimum([-choice for choice in choices])

    def stepping(self, start: Linear, stop: Linear, step: Linear) -> Linear:
        """A new unknown for the induction variable of a loop with a positive step."""
        if step.terms or step.constant < 1:
            return self.between(start, stop - 1)
        return start + self.between(0, self.quotient(stop - start - 1, step)) * step.constant

    def product(self, a: Linear, b: Linear) -> Linear:
        if not a.terms or not b.terms:
            return a * b.constant if a.terms else b * a.constant
        lower: list[Term] = []
        upper: list[Term] = []
        # The distances of a and b from an end of their ranges have a product of known sign.
        for a_end, a_is_low in ((self.lower(a), True), (self.upper(a), False)):
            for b_end, b_is_low in ((self.lower(b), True), (self.upper(b), False)):
                if a_end is not None and b_end is not None:
                    plane = a * b_end + b * a_end - a_end * b_end
                    (lower if a_is_low == b_is_low else upper).append(plane)
        return self._add(_Unknown(lower, upper), ("*", frozenset([a.key, b.key])))

    def quotient(self, dividend: Linear, divisor: Linear) -> Linear:
        """The quotient, rounded down. The divisor must be positive."""
        if divisor.terms or divisor.constant < 1:
            return self._quotient_by_unknown(dividend, divisor)
        scale = divisor.constant
        exact = {u: each // scale for u, each in dividend.terms.items() if each % scale == 0}
        whole = Linear(dividend.constant // scale, exact)
        rest = dividend - whole * scale
        if not rest.terms:
            return whole
        lower: list[Term] = [rest - scale + 1]
        upper: list[Term] = [rest]
        for bounds, end in ((lower, self.lower(rest)), (upper, self.upper(rest))):
            if end is not None:
                bounds.append(end - end % scale)
        return whole + self._add(_Unknown(lower, upper, scale=scale), ("/", rest.key, scale))

    def _quotient_by_unknown(self, dividend: Linear, divisor: Linear) -> Linear:
        unknown = _Unknown()
        if self.is_at_most(0, dividend):
            least, most = max(self.lower(divisor) or 1, 1), self.upper(divisor)
            unknown.lower = [self.quotient(dividend, Linear(most)) if most and most > 0 else 0]
            unknown.upper = [self.quotient(dividend, Linear(least))]
        return self._add(unknown, ("/", dividend.key, divisor.key))

    def ceil_quotient(self, dividend: Linear, divisor: Linear) -> Linear:
        return self.quotient(dividend + divisor - 1, divisor)

    def remainder(self, dividend: Linear, divisor: Linear) -> Linear:
        """What `quotient` leaves, which is never negative."""
        if not divisor.terms and divisor.constant > 0:
            return dividend - self.quotient(dividend, divisor) * divisor.constant
        upper = [divisor - 1, dividend] if self.is_at_most(0, dividend) else [divisor - 1]
        return self._add(_Unknown([0], upper), ("%", dividend.key, divisor.key))
