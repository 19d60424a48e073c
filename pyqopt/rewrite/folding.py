"""Folding: simplifying an op to existing values or constants, without making other ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from pyqopt import ir
from pyqopt.analysis.constants import constant_of
from pyqopt.ir import Attribute, Op, Type, Value
from pyqopt.ir.dialect import dialects

Folded = Value | Attribute | Sequence[Value | Attribute] | None
"""What replaces the op's results; IN_PLACE if the op itself was edited; None if nothing was."""

IN_PLACE: Sequence[Value | Attribute] = ()

fold: Final = ir.Interface[Callable[[Any], Folded]]("canonicalize")
"""An op's folder: MLIR's `fold` hook."""


def try_fold(op: Op) -> Sequence[Value | Attribute] | None:
    """One entry for each result, none if the op was edited in place, or None."""
    if not op.operands and ir.ConstantLike in op.traits:
        return None
    folder = fold.get(op)
    folded = folder(op) if folder else None
    if folded is None:
        return IN_PLACE if ir.Commutative in op.traits and _move_constants_last(op) else None
    entries = [folded] if isinstance(folded, (Value, Attribute)) else folded
    # In a graph region or dead code, an op can be its own operand.
    if any(isinstance(entry, Value) and entry.owner is op for entry in entries):
        return None
    return entries


def _move_constants_last(op: Op) -> bool:
    if all(constant_of(operand) is None for operand in op.operands):
        return False
    ordered = sorted(op.operands, key=lambda operand: constant_of(operand) is not None)
    if ordered == op.operands:
        return False
    op.set_operands(ordered)
    return True


def constant_op(attribute: Attribute, type: Type, dialect: str = "") -> Op:
    """A detached op that gives the attribute as a value: MLIR's `materializeConstant`.

    `dialect` is that of the op that was folded, and has the first choice. A dialect's own
    attribute may also have an op of the same name.
    """
    key = (attribute, type, dialect)
    found = _constant_ops.get(key)
    if found is None:
        found = _constant_ops[key] = _find_constant_op(attribute, type, dialect)
    return found[0].create((), [type], found[1])


_ConstantOp = tuple[type[Op], dict[str, Attribute]]
"""A class, and the properties to give it."""
_constant_ops: Final[dict[tuple[Attribute, Type, str], _ConstantOp]] = {}


def _find_constant_op(attribute: Attribute, type: Type, dialect: str) -> _ConstantOp:
    names = [*dialects[dialect].constants] if dialect in dialects else []
    if isinstance(attribute, ir.DialectAttr):
        own = dialects.get(attribute.name.partition(".")[0])
        names += [*(own.constants if own else ()), attribute.name]
    for name in (*names, *dialects["builtin"].constants):
        op_class = ir.op_class(name)
        schema = op_class.schema
        value, results = (
            schema.fields.get("value") or schema.properties.get("value"),
            schema.results,
        )
        if len(results) == 1 and results[0].accepts(type):
            if value is not None and value.codec.accepts(attribute):
                return op_class, {value.key: attribute}
            if value is None and getattr(op_class, "value", None) is attribute:
                return op_class, {}
    raise TypeError(f"no op gives {attribute} as a constant of type {type}")
