"""A running sum in an argument of `@main`, so that reads are observed without being yielded.

Each iteration of a parallel loop has a slot of its own.
"""

from functools import wraps

from .elements import read
from .scalars import can_convert, convert
from .value_types import Dim, Type
from .values import constant

SLOTS = 6
SUMS = Type("i32", "memref", (Dim(SLOTS),))


def with_checksum(rule):
    """Marks a rule that does nothing where there is no checksum, as in the body of a linalg op."""

    @wraps(rule)
    def limited(b):
        if b.checksum:
            rule(b)

    return limited


def add(b, term):
    """Gives the sum as it was before."""
    sums, slot, _ = b.checksum
    text = f"memref.atomic_rmw addi {term}, {sums}[{slot}] : (i32, {SUMS}) -> i32"
    return b.emit(text, SUMS.scalar, hidden=True)


def fresh_scalar(b, type):
    """A number that differs each time that it is computed."""
    return convert(b, add(b, constant(b, SUMS.scalar, b.rng.randrange(1, 100, 2))), type.element)


def observe(b, value):
    """Make a scalar, or one element of a tensor or memref, a part of the outcome."""
    scalar = value if value.type.kind == "scalar" else read(b, value)
    add(b, convert(b, scalar, SUMS.element))


def observe_unused(b, but=()):
    """Buffers are left out, since one that is never read is a case of its own."""
    for value in b.unused():
        is_wanted = value not in but and value.type.kind != "memref" and value.bound is None
        if is_wanted and can_convert(b, value.type, SUMS.element):
            observe(b, value)
