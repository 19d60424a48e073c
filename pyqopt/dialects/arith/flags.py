"""The flags of arith and math ops."""

from typing import Any

from pyqopt.ir import field
from pyqopt.syntax import DialectEnum

Flags = frozenset[str]

NO_FLAGS: Flags = frozenset()
OVERFLOW = DialectEnum("arith.overflow", ["nsw", "nuw"], separator=", ")
FASTMATH = DialectEnum(
    "arith.fastmath", ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"], "fast", ","
)
FASTMATH_SYNTAX = "(`fastmath` `` $fastmath^)? attr-dict"
OVERFLOW_SYNTAX = "(`overflow` `` $overflow_flags^)? attr-dict"


def fastmath_field() -> Any:
    return field(FASTMATH, default=NO_FLAGS, stored=True)


def overflow_field() -> Any:
    return field(OVERFLOW, key="overflowFlags", default=NO_FLAGS, stored=True)
