"""Folding: simplifying an op to existing values or constants, without making other ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyqopt import ir
from pyqopt.analysis.constants import constant_of
from pyqopt.ir import Attribute, Op, Type, Value

Folded = Value | Attribute | Sequence[Value | Attribute] | None
"""What replaces the op's results; IN_PLACE if the op itself was edited; None if nothing was."""

IN_PLACE: Sequence[Value | Attribute] = ()

fold = ir.Interface[Callable[[Any], Folded]]("pyqopt.passes.canonicalize")


def try_fold(op: Op) -> Sequence[Value | Attribute] | None:
    """One entry for each result, none if the op was edited in place, or None."""
    if ir.ConstantLike in op.traits:
        return None
    folder = fold.get(op)
    folded = folder(op) if folder else None
    if folded is None:
        return IN_PLACE if ir.Commutative in op.traits and _move_constants_last(op) else None
    entries = [folded] if isinstance(folded, Value | Attribute) else folded
    # In a graph region or dead code, an op can be its own operand.
    if any(isinstance(entry, Value) and entry.owner is op for entry in entries):
        return None
    return entries


def _move_constants_last(op: Op) -> bool:
    ordered = sorted(op.operands, key=lambda operand: constant_of(operand) is not None)
    if ordered == op.operands:
        return False
    op.set_operands(ordered)
    return True


def constant_op(attribute: Attribute, type: Type) -> Op:
    """A detached op that gives the attribute as a value.

    A dialect's constant attribute, such as `#ub.poison`, has an op of the same name.
    """
    if isinstance(attribute, ir.DialectAttr):
        op_class = ir.op_class(attribute.name)
    else:
        is_function = isinstance(attribute, ir.SymbolRefAttr)
        op_class = ir.op_class("func.constant" if is_function else "arith.constant")
    properties = {"value": attribute} if "value" in op_class.schema.properties else {}
    return op_class.create((), [type], properties)
