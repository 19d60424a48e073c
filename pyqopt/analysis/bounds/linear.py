"""Linear expressions over integer unknowns."""

from __future__ import annotations


class Linear:
    """`constant` plus each unknown, known by its number, times its nonzero coefficient."""

    __slots__ = ("constant", "terms")

    def __init__(self, constant: int = 0, terms: dict[int, int] | None = None) -> None:
        self.constant = constant
        self.terms = terms or {}

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for equal expressions."""
        return self.constant, *sorted(self.terms.items())

    def __add__(self, other: Linear | int) -> Linear:
        if isinstance(other, int):
            return Linear(self.constant + other, self.terms)
        terms = self.terms.copy()
        for unknown, coefficient in other.terms.items():
            if total := terms.pop(unknown, 0) + coefficient:
                terms[unknown] = total
        return Linear(self.constant + other.constant, terms)

    __radd__ = __add__

    def __mul__(self, factor: int) -> Linear:
        terms = {unknown: each * factor for unknown, each in self.terms.items() if factor}
        return Linear(self.constant * factor, terms)

    __rmul__ = __mul__

    def __neg__(self) -> Linear:
        return self * -1

    def __sub__(self, other: Linear | int) -> Linear:
        return self + -other

    def __rsub__(self, other: int) -> Linear:
        return -self + other


def linear(item: Linear | int) -> Linear:
    return Linear(item) if isinstance(item, int) else item
