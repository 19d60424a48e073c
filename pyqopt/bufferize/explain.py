"""The words for why a buffer is allocated or copied."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from pyqopt.bufferize.conflicts import Conflict, NotWritable, Race, ReadAfterWrite
from pyqopt.ir import Diagnostic, Location, Op, ShapedType, Type, Use, Value, byte_size

if TYPE_CHECKING:
    from pyqopt.bufferize.analysis import Analysis

Notes = list[tuple[Location, str]]


class Cause(NamedTuple):
    """Why a buffer is needed, as a clause, and the places that bear it out."""

    text: str
    notes: Notes


def describe(value: Value) -> str:
    if value.name:
        return value.name
    op = value.op
    return (
        f"block argument #{value.index}" if op is None else f"result #{value.index} of '{op.name}'"
    )


def _operand(use: Use) -> str:
    return f"operand #{use.index} of '{use.op.name}'"


def _why_read_only(value: Value) -> str:
    op = value.op
    if op is None:
        return f"{describe(value)} is an argument that may not be written"
    return f"{describe(value)} comes from '{op.name}' and may not be written"


def conflict_notes(conflict: Conflict) -> Notes:
    write = conflict.write
    notes = [(write.op.loc, f"the write, through {_operand(write)}")]
    match conflict:
        case ReadAfterWrite(definition, _, read):
            text = f"the later read of {describe(definition)}, through {_operand(read)}"
            notes.append((read.op.loc, text))
        case NotWritable(values):
            notes.append((values[0].loc, _why_read_only(values[0])))
    return notes


def conflict_cause(use: Use, conflict: Conflict | None) -> Cause:
    """`conflict` is None where there was no analysis."""
    if conflict is None:
        return Cause(f"{_operand(use)} is written, and every write gets a copy", [])
    problem = {
        ReadAfterWrite: "a write would destroy contents that are read later",
        NotWritable: "a write would go to a read-only buffer",
        Race: "parallel iterations would write to the same buffer",
    }[type(conflict)]
    return Cause(f"{_operand(use)} cannot stay in place: {problem}", conflict_notes(conflict))


def broken_chain_notes(origin: Value, analysis: Analysis) -> Notes:
    """Why a chain of in-place updates starts at `origin`, rather than further back."""
    op = origin.op
    if op is None:
        return [(origin.loc, f"the yielded buffer is that of {describe(origin)}")]
    sources = analysis.state.rule(op).sources(origin)
    for alias in sources:
        if (conflict := analysis.conflicts.get(alias.use)) is not None:
            cause = conflict_cause(alias.use, conflict)
            return [(op.loc, f"the chain breaks here, since {cause.text}"), *cause.notes]
    outcome = "may give another buffer, or a part of one" if sources else "makes a new tensor"
    return [(op.loc, f"the yielded buffer starts here: '{op.name}' {outcome}")]


def _size(type: Type) -> str:
    if not isinstance(type, ShapedType) or (each := byte_size(type.element)) is None:
        return "an unknown number of bytes"
    if type.static_bytes is not None:
        return f"{type.static_bytes} bytes"
    for size in type.shape:
        each *= size if size >= 0 else 1
    return f"{' x '.join('?' * len(type.dynamic_dims))} x {each} bytes"


def remark(op: Op, verb: str, type: Type, cause: Cause) -> Diagnostic:
    found = Diagnostic(op.loc, f"{verb} {_size(type)} because {cause.text}", "remark")
    for loc, text in cause.notes:
        found.note(loc, text)
    return found
