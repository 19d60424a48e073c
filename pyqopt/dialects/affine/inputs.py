"""The syntax `(dims)[symbols]`, in which the operands of a map or set are listed."""

from collections.abc import Sequence

from pyqopt.ir import INDEX, Value
from pyqopt.syntax import Parser, Printer


def parse_inputs(p: Parser) -> tuple[list[Value], int]:
    """The operands, and how many of them are dimensions."""
    dims = p.operands_in("()", INDEX)
    return (dims + p.operands_in("[]", INDEX) if p.token == "[" else dims), len(dims)


def print_inputs(operands: Sequence[Value], num_dims: int, out: Printer) -> str:
    if len(operands) <= num_dims:
        return f"({out.values(operands)})"
    return f"({out.values(operands[:num_dims])})[{out.values(operands[num_dims:])}]"
