"""Integer ops. Operands are signed; a result is still to be wrapped, and None is poison."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection

Binary = Callable[[int, int, int], int | None]
"""From the two operands and their width."""


class UndefinedBehavior(ArithmeticError):
    """The op may trap, as a division by zero does."""


def unsigned(value: int, width: int) -> int:
    return value & (1 << width) - 1


def signed(value: int, width: int) -> int:
    half = 1 << width >> 1
    return unsigned(value + half, width) - half


def _truncating_divide(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _signed_division(divide: Callable[[int, int], int]) -> Binary:
    def checked(a: int, b: int, width: int) -> int:
        if b == 0:
            raise UndefinedBehavior("division by zero")
        quotient = divide(a, b)
        if quotient != signed(quotient, width):
            raise UndefinedBehavior("signed division overflows")
        return quotient

    return checked


def _unsigned_division(divide: Callable[[int, int], int]) -> Binary:
    def checked(a: int, b: int, width: int) -> int:
        if b == 0:
            raise UndefinedBehavior("division by zero")
        return divide(unsigned(a, width), unsigned(b, width))

    return checked


def _power(base: int, exponent: int, width: int) -> int:
    if width == 1:
        return base | (exponent == 0)
    if exponent >= 0:
        return pow(base, exponent, 1 << width)
    if base == 0:
        raise UndefinedBehavior("a negative power of zero")
    return base ** (exponent % 2) if abs(base) == 1 else 0


BINARY: dict[str, Binary] = {
    "arith.addi": lambda a, b, width: a + b,
    "arith.subi": lambda a, b, width: a - b,
    "arith.muli": lambda a, b, width: a * b,
    "arith.andi": lambda a, b, width: a & b,
    "arith.ori": lambda a, b, width: a | b,
    "arith.xori": lambda a, b, width: a ^ b,
    "arith.shli": lambda a, b, width: a << b if 0 <= b < width else None,
    "arith.shrsi": lambda a, b, width: a >> b if 0 <= b < width else None,
    "arith.shrui": lambda a, b, width: unsigned(a, width) >> b if 0 <= b < width else None,
    "arith.divsi": _signed_division(_truncating_divide),
    "arith.floordivsi": _signed_division(operator.floordiv),
    "arith.ceildivsi": _signed_division(lambda a, b: -(-a // b)),
    "arith.remsi": _signed_division(lambda a, b: a - b * _truncating_divide(a, b)),
    "arith.divui": _unsigned_division(operator.floordiv),
    "arith.ceildivui": _unsigned_division(lambda a, b: -(-a // b)),
    "arith.remui": _unsigned_division(operator.mod),
    "arith.maxsi": lambda a, b, width: max(a, b),
    "arith.minsi": lambda a, b, width: min(a, b),
    "arith.maxui": lambda a, b, width: max(unsigned(a, width), unsigned(b, width)),
    "arith.minui": lambda a, b, width: min(unsigned(a, width), unsigned(b, width)),
    "math.ipowi": _power,
}

EXTENDED: dict[str, Callable[[int, int, int], int]] = {
    "arith.addui_extended": lambda a, b, width: unsigned(a, width) + unsigned(b, width),
    "arith.mului_extended": lambda a, b, width: unsigned(a, width) * unsigned(b, width),
    "arith.mulsi_extended": lambda a, b, width: a * b,
}
"""The whole result: its low `width` bits are the first result, and the rest the second."""

UNARY: dict[str, Callable[[int, int], int]] = {
    "math.absi": lambda a, width: abs(a),
    "math.ctlz": lambda a, width: width - unsigned(a, width).bit_length(),
    "math.cttz": lambda a, width: (a & -a).bit_length() - 1 if a else width,
    "math.ctpop": lambda a, width: unsigned(a, width).bit_count(),
    "arith.extsi": lambda a, width: a,
    "arith.trunci": lambda a, width: a,
    "arith.index_cast": lambda a, width: a,
    "arith.extui": unsigned,
    "arith.index_castui": unsigned,
}
"""From the operand and its width."""

RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}


def compare(predicate: str, a: int, b: int, width: int) -> bool:
    """`arith.cmpi`."""
    if predicate[0] == "u":
        a, b = unsigned(a, width), unsigned(b, width)
    return RELATIONS[predicate[-2:]](a, b)


def overflows(name: str, a: int, b: int, width: int, flags: Collection[str]) -> bool:
    """Whether `arith.addi`, `subi`, `muli` or `shli` breaks its `nsw` or `nuw` promise."""
    if "nsw" in flags:
        exact = BINARY[name](a, b, width)
        if exact is None or exact != signed(exact, width):
            return True
    if "nuw" in flags:
        exact = BINARY[name](unsigned(a, width), unsigned(b, width), width)
        return exact is None or exact != unsigned(exact, width)
    return False
