"""Checks and syntax that ops with regions share across dialects."""

from collections.abc import Sequence

from pyqopt.ir import Op, Type, Value
from pyqopt.syntax import Argument, Parser


def verify_one_block(op: Op, name: str, index: int = 0) -> None:
    """`name` is what upstream calls the region."""
    if len(op.regions[index].blocks) != 1:
        raise op.error(
            f"region #{index} ('{name}') failed to verify constraint: region with 1 blocks"
        )


def parse_iter_args(
    p: Parser, start: int, mismatch: str
) -> tuple[list[Argument], list[Value], list[Type]]:
    """An optional `iter_args(%argument = %init, ...) -> types` of the loop at token `start`.

    `mismatch` is the error for unequal numbers of inits and types.
    """
    if not p.accept("iter_args"):
        return [], [], []
    arguments, inits = p.assignments()
    if p.token != "->":
        raise p.expected("'->'")
    types = p.arrow_types()
    if len(types) != len(inits):
        raise p.error(mismatch, start)
    return arguments, inits, types


def type_assignments(
    p: Parser, arguments: Sequence[Argument], values: list[Value], types: Sequence[Type]
) -> None:
    """Give both sides of `(%argument = %value, ...)` their types."""
    p.resolve_all(values, types)
    for argument, type in zip(arguments, types, strict=True):
        argument.type = type
