"""Edits that several scf patterns make. They work in place, so a large body costs nothing."""

from collections.abc import Collection, Sequence

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import arith, tensor
from pyqopt.ir import Block, Op, Value
from pyqopt.rewrite import Rewriter


def set_results(op: Op, results: Sequence[Value], rw: Rewriter) -> None:
    """Give `op` these results, which may be new or taken from an op about to be erased."""
    op.results = list(results)
    for index, result in enumerate(results):
        result.owner, result.index = op, index
    rw.modified(op)


def drop_results(op: Op, dropped: Collection[Value], rw: Rewriter) -> None:
    set_results(op, [result for result in op.results if result not in dropped], rw)


def drop_arguments(block: Block, dropped: Collection[Value]) -> None:
    for argument in reversed(block.arguments.copy()):
        if argument in dropped:
            block.erase_argument(argument.index)


def drop_operands(op: Op, dropped: Collection[int], rw: Rewriter) -> None:
    """For an op without segments. What made the operands may now be dead."""
    old = op.operands
    op.set_operands([value for index, value in enumerate(old) if index not in dropped])
    rw.modified(op)
    for index in sorted(dropped):
        if not old[index].users and (producer := old[index].op) is not None:
            rw.modified(producer)


def is_only_terminator(block: Block | None) -> bool:
    """Also true of an else block that is not there."""
    return block is None or block.first is block.last


def boolean(truth: bool, rw: Rewriter) -> Value:
    return rw.constant(ir.TRUE if truth else ir.FALSE)


def negated(condition: Value) -> Value | None:
    """x, if the condition is xori(x, true)."""
    match condition.owner:
        case arith.XOrI(lhs=x, rhs=mask) if constant_int(mask) == -1:
            return x
    return None


def retype_behind_cast(value: Value, type: ir.Type, rw: Rewriter) -> Value:
    """Change the type of a tensor; its users get a cast to the old one, which is returned."""
    old = value.type
    value.set_type(type)
    with rw.after_value(value):
        cast = rw.insert(tensor.Cast(value, old))
    rw.replace_uses(value, cast.dest, lambda use: use.op is not cast)
    return cast.dest
