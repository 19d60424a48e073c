"""Affine expressions. The operators simplify as they build, to the forms that mlir-opt prints."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, Self

from pyqopt.ir.interned import Interned

_INT64 = range(-(2**63), 2**63)


class AffineExpr(Interned):
    """An integer expression over dimensions and symbols; `//` is floordiv and `%` is mod."""

    __slots__ = ()

    @property
    def is_symbolic(self) -> bool:
        """Whether it mentions no dimension."""
        return True

    @property
    def known_divisor(self) -> int:
        """The largest integer known to divide every value; 0 for the constant 0."""
        return 1

    def walk(self) -> Iterator[AffineExpr]:
        """Every subexpression, operands first."""
        yield self

    def substitute(
        self, dims: Sequence[AffineExpr] = (), symbols: Sequence[AffineExpr] = ()
    ) -> AffineExpr:
        """Replace dimension and symbol i by entry i; those past the end of a list stay."""
        return self

    def replace(self, old: AffineExpr, new: AffineExpr) -> AffineExpr:
        """Put `new` wherever `old` occurs."""
        return new if self is old else self

    def evaluate(self, dims: Sequence[Any], symbols: Sequence[Any] = ()) -> Any:
        """The value for integers or integer arrays; may raise ZeroDivisionError."""
        raise NotImplementedError

    def print(self, dims: Sequence[str] = (), symbols: Sequence[str] = ()) -> str:
        """The text, with d0 and s0 unless other names are given."""
        return _print(self, dims, symbols, False)

    def __repr__(self) -> str:
        return self.print()

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        rhs = _expression(other)
        return _simplify_sum(self, rhs) or _commutative("+", self, rhs)

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        rhs = _expression(other)
        return _simplify_product(self, rhs) or _commutative("*", self, rhs)

    def __radd__(self, other: int) -> AffineExpr:
        return self + other

    def __rmul__(self, other: int) -> AffineExpr:
        return self * other

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -_expression(other)

    def __rsub__(self, other: int) -> AffineExpr:
        return -self + other

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        return _divide("floordiv", self, _expression(other))

    def ceildiv(self, other: AffineExpr | int) -> AffineExpr:
        return _divide("ceildiv", self, _expression(other))

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        rhs = _expression(other)
        return _simplify_modulo(self, rhs) or AffineBinary("mod", self, rhs)

    def combine(self, kind: str, other: AffineExpr) -> AffineExpr:
        """Apply the operator that an `AffineBinary` of this kind stands for."""
        if kind == "+":
            return self + other
        if kind == "*":
            return self * other
        return self % other if kind == "mod" else _divide(kind, self, other)


class AffineConstant(AffineExpr):
    __slots__ = __match_args__ = ("value",)
    value: int

    def __new__(cls, value: int) -> Self:
        return cls.intern(int(value))

    @property
    def known_divisor(self) -> int:
        return abs(self.value)

    def evaluate(self, dims: Sequence[Any], symbols: Sequence[Any] = ()) -> Any:
        return self.value


class AffineDim(AffineExpr):
    __slots__ = __match_args__ = ("position",)
    position: int

    def __new__(cls, position: int) -> Self:
        return cls.intern(position)

    @property
    def is_symbolic(self) -> bool:
        return False

    def substitute(
        self, dims: Sequence[AffineExpr] = (), symbols: Sequence[AffineExpr] = ()
    ) -> AffineExpr:
        return dims[self.position] if self.position < len(dims) else self

    def evaluate(self, dims: Sequence[Any], symbols: Sequence[Any] = ()) -> Any:
        return dims[self.position]


class AffineSymbol(AffineExpr):
    __slots__ = __match_args__ = ("position",)
    position: int

    def __new__(cls, position: int) -> Self:
        return cls.intern(position)

    def substitute(
        self, dims: Sequence[AffineExpr] = (), symbols: Sequence[AffineExpr] = ()
    ) -> AffineExpr:
        return symbols[self.position] if self.position < len(symbols) else self

    def evaluate(self, dims: Sequence[Any], symbols: Sequence[Any] = ()) -> Any:
        return symbols[self.position]


class AffineBinary(AffineExpr):
    """`lhs kind rhs`, unsimplified; kind is "+", "*", "mod", "floordiv" or "ceildiv"."""

    __slots__ = __match_args__ = ("kind", "lhs", "rhs")
    kind: str
    lhs: AffineExpr
    rhs: AffineExpr

    def __new__(cls, kind: str, lhs: AffineExpr, rhs: AffineExpr) -> Self:
        return cls.intern(kind, lhs, rhs)

    @property
    def is_symbolic(self) -> bool:
        return self.rhs.is_symbolic and self.lhs.is_symbolic

    @property
    def known_divisor(self) -> int:
        left = self.lhs.known_divisor
        if self.kind == "*":
            return left * self.rhs.known_divisor
        if self.kind in ("+", "mod"):
            return math.gcd(left, self.rhs.known_divisor)
        if isinstance(self.rhs, AffineConstant) and self.rhs.value and left % self.rhs.value == 0:
            return abs(left // self.rhs.value)
        return 1

    def walk(self) -> Iterator[AffineExpr]:
        yield from self.lhs.walk()
        yield from self.rhs.walk()
        yield self

    def substitute(
        self, dims: Sequence[AffineExpr] = (), symbols: Sequence[AffineExpr] = ()
    ) -> AffineExpr:
        lhs, rhs = self.lhs.substitute(dims, symbols), self.rhs.substitute(dims, symbols)
        return self if lhs is self.lhs and rhs is self.rhs else lhs.combine(self.kind, rhs)

    def replace(self, old: AffineExpr, new: AffineExpr) -> AffineExpr:
        if self is old:
            return new
        lhs, rhs = self.lhs.replace(old, new), self.rhs.replace(old, new)
        return self if lhs is self.lhs and rhs is self.rhs else lhs.combine(self.kind, rhs)

    def evaluate(self, dims: Sequence[Any], symbols: Sequence[Any] = ()) -> Any:
        lhs, rhs = self.lhs.evaluate(dims, symbols), self.rhs.evaluate(dims, symbols)
        if self.kind == "+":
            return lhs + rhs
        if self.kind == "*":
            return lhs * rhs
        if self.kind == "mod":
            return lhs % rhs
        return lhs // rhs if self.kind == "floordiv" else -(-lhs // rhs)


def _expression(value: AffineExpr | int) -> AffineExpr:
    return value if isinstance(value, AffineExpr) else AffineConstant(value)


def _constant_unless_overflow(value: int) -> AffineExpr | None:
    return AffineConstant(value) if value in _INT64 else None


def _commutative(kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """Bare dimensions go before bare symbols, and lower positions first."""
    match lhs, rhs:
        case (AffineDim(a), AffineDim(b)) | (AffineSymbol(a), AffineSymbol(b)) if a > b:
            lhs, rhs = rhs, lhs
        case AffineSymbol(), AffineDim():
            lhs, rhs = rhs, lhs
    return AffineBinary(kind, lhs, rhs)


def _split_factor(term: AffineExpr) -> tuple[AffineExpr, int]:
    match term:
        case AffineBinary("*", rest, AffineConstant(factor)):
            return rest, factor
    return term, 1


def _simplify_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    match lhs, rhs:
        case AffineConstant(a), AffineConstant(b):
            return _constant_unless_overflow(a + b)
        case _ if isinstance(lhs, AffineConstant) or (lhs.is_symbolic and not rhs.is_symbolic):
            return rhs + lhs
        case _, AffineConstant(0):
            return lhs
        case AffineBinary("+", rest, AffineConstant(a)), AffineConstant(b):
            return rest + (a + b) if a + b in _INT64 else None
    (left, a), (right, b) = _split_factor(lhs), _split_factor(rhs)
    if left is right and a + b in _INT64:
        return left * (a + b)
    match lhs:
        case AffineBinary("+", rest, AffineConstant() as constant):
            return rest + rhs + constant
    match rhs:
        # e - (e floordiv q) * q is e mod q.
        case AffineBinary(
            "*", AffineBinary("*", AffineBinary("floordiv", e, q), factor), AffineConstant(-1)
        ) if e is lhs and q is factor:
            return lhs % q
        case AffineBinary("*", AffineBinary("floordiv", e, q), factor):
            if e is lhs and isinstance(q, AffineConstant) and q.value > 0 and q is -factor:
                return lhs % q
            if isinstance(lhs, AffineBinary) and lhs.kind == "+":
                tail = _simplify_sum(lhs.rhs, rhs)
                return tail and lhs.lhs + tail
    return None


def _simplify_product(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    match lhs, rhs:
        case AffineConstant(a), AffineConstant(b):
            return _constant_unless_overflow(a * b)
        case _ if not rhs.is_symbolic:
            return rhs * lhs if lhs.is_symbolic else None
        case AffineConstant(), _:
            return rhs * lhs
        case _, AffineConstant(1):
            return lhs
        case _, AffineConstant(0):
            return rhs
        case AffineBinary("*", rest, AffineConstant(a)), AffineConstant(b):
            return rest * (a * b) if a * b in _INT64 else None
        case AffineBinary("*", rest, AffineConstant() as constant), _:
            return rest * rhs * constant
    return None


def _divide(kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(rhs, AffineConstant) and (divisor := rhs.value):
        match lhs:
            case AffineConstant(a):
                quotient = a // divisor if kind == "floordiv" else -(-a // divisor)
                if quotient in _INT64:
                    return AffineConstant(quotient)
            case _ if divisor == 1:
                return lhs
            case AffineBinary("*", rest, AffineConstant(a)) if a % divisor == 0:
                return rest * (a // divisor)
            case AffineBinary("+", left, right) if kind == "floordiv":
                if left.known_divisor % divisor == 0 or right.known_divisor % divisor == 0:
                    return left // rhs + right // rhs
    return AffineBinary(kind, lhs, rhs)


def _simplify_modulo(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if not isinstance(rhs, AffineConstant) or rhs.value < 1:
        return None
    modulus = rhs.value
    match lhs:
        case AffineConstant(a):
            return AffineConstant(a % modulus)
        case _ if lhs.known_divisor % modulus == 0:
            return AffineConstant(0)
        case AffineBinary("+", left, right) if left.known_divisor % modulus == 0:
            return right % rhs
        case AffineBinary("+", left, right) if right.known_divisor % modulus == 0:
            return left % rhs
        case AffineBinary("mod", rest, AffineConstant(a)) if a >= 1 and a % modulus == 0:
            return rest % rhs
    return None


def _print(expr: AffineExpr, dims: Sequence[str], symbols: Sequence[str], tight: bool) -> str:
    """`tight` is set under an operator that binds more strongly than a sum."""

    def part(operand: AffineExpr, tight: bool) -> str:
        return _print(operand, dims, symbols, tight)

    match expr:
        case AffineDim(position):
            return dims[position] if dims else f"d{position}"
        case AffineSymbol(position):
            return symbols[position] if symbols else f"s{position}"
        case AffineConstant(value):
            return str(value)
        case AffineBinary("*", lhs, AffineConstant(-1)):
            text = f"-{part(lhs, True)}"
        case AffineBinary("+", lhs, AffineBinary("*", rhs, AffineConstant(-1))):
            is_sum = isinstance(rhs, AffineBinary) and rhs.kind == "+"
            text = f"{part(lhs, False)} - {part(rhs, is_sum)}"
        case AffineBinary("+", lhs, AffineBinary("*", rhs, AffineConstant(factor))) if (
            factor < -1 and -factor in _INT64
        ):
            text = f"{part(lhs, False)} - {part(rhs, True)} * {-factor}"
        case AffineBinary("+", lhs, AffineConstant(value)) if value < 0:
            text = f"{part(lhs, False)} - {-value}"
        case AffineBinary(kind, lhs, rhs):
            text = f"{part(lhs, kind != '+')} {kind} {part(rhs, kind != '+')}"
    return f"({text})" if tight else text
