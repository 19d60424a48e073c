"""Patterns of `scf.for` and `scf.while`."""

from pyqopt.analysis.carried_shapes import keeps_shape
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import arith, scf, tensor
from pyqopt.ir import Value
from pyqopt.rewrite import Rewriter, canonicalize
from pyqopt.semantics.scf.canonicalize.edits import (
    boolean,
    is_only_terminator,
    retype_behind_cast,
    set_results,
)

_OPPOSITES = ({"eq", "ne"}, {"slt", "sge"}, {"sle", "sgt"}, {"ult", "uge"}, {"ule", "ugt"})


def _trip_count(op: scf.For) -> int | None:
    """Also knows a loop from x to x + constant, if the sum cannot wrap."""
    count = op.trip_count
    match op.upper_bound.owner:
        case arith.AddI(lhs=start, rhs=extent) as add if count is None and start is op.lower_bound:
            length, step = constant_int(extent), constant_int(op.step)
            flag = "nuw" if op.unsigned_cmp else "nsw"
            if flag in add.overflow_flags and length is not None and step is not None:
                if length >= 0 or not op.unsigned_cmp:
                    return scf.trip_count(0, length, step)
    return count


@canonicalize.on(scf.For)
def drop_trivial_for(op: scf.For, rw: Rewriter) -> None:
    """A loop that never runs -> its inits; that runs once -> its body; that only yields -> that."""
    count, block = _trip_count(op), op.body.block
    if count == 0:
        rw.replace(op, op.init_args)
    elif count == 1:
        rw.replace(op, rw.inline_body(block, op, [op.lower_bound, *op.init_args]))
    elif count and is_only_terminator(block) and all(v.owner is not block for v in op.yielded):
        rw.replace(op, op.yielded)


@canonicalize.on(scf.For)
def carry_uncast_tensor(op: scf.For, rw: Rewriter) -> None:
    """for iter_args(cast(x)) -> cast(for iter_args(x)), if no iteration changes the shape."""
    for index, init in enumerate(op.init_args):
        cast = init.owner
        if not isinstance(cast, tensor.Cast) or cast.source.type is init.type:
            continue
        if not cast.only_erases or not op.results[index].has_one_use:
            continue
        type, end = cast.source.type, op.terminator
        last = end.operands[index].owner
        if (isinstance(last, tensor.Cast) and last.source.type is type) or keeps_shape(op, index):
            rw.set_operand(op, op.NUM_BOUNDS + index, cast.source)
            retype_behind_cast(op.iter_args[index], type, rw)
            retype_behind_cast(op.results[index], type, rw)
            rw.before(end)
            rw.set_operand(end, index, rw.add(tensor.Cast(end.operands[index], type)))
            return


@canonicalize.on(scf.While)
def know_forwarded_condition(op: scf.While, rw: Rewriter) -> None:
    """The condition, passed to the second region -> true."""
    end = op.condition_op
    for value, argument in zip(end.args, op.after.arguments, strict=True):
        if value is end.condition and argument.users:
            rw.replace_uses(argument, boolean(True, rw))


@canonicalize.on(scf.While)
def know_repeated_comparison(op: scf.While, rw: Rewriter) -> None:
    """The comparison that is the condition, made again in the second region -> true."""
    end = op.condition_op
    test = end.condition.owner
    if not isinstance(test, arith.CmpI):
        return
    for value, argument in zip(end.args, op.after.arguments, strict=True):
        for side in (0, 1):
            if value is not test.operands[side]:
                continue
            for user in list(reversed(argument.users)):
                if isinstance(user, arith.CmpI) and (
                    user.operands[1 - side] is test.operands[1 - side]
                ):
                    predicates = {user.predicate, test.predicate}
                    if len(predicates) == 1 or predicates in _OPPOSITES:
                        rw.replace(user, boolean(len(predicates) == 1, rw))


@canonicalize.on(scf.While)
def align_forwarded_arguments(op: scf.While, rw: Rewriter) -> None:
    """condition(c) b, a -> condition(c) a, b, when a and b are all the first region's arguments."""
    end, arguments = op.condition_op, op.before.arguments
    passed = end.args
    if passed == arguments or len(passed) != len(arguments) or set(passed) != set(arguments):
        return
    order = sorted(range(len(passed)), key=lambda position: passed[position].index)
    end.args = arguments
    after = op.after.block
    after.arguments = [after.arguments[position] for position in order]
    after.argument_locs = [after.argument_locs[position] for position in order]
    for index, argument in enumerate(after.arguments):
        argument.index = index
    set_results(op, [op.results[position] for position in order], rw)


@canonicalize.on(scf.While)
def sink_if_into_loop_body(op: scf.While, rw: Rewriter) -> None:
    """while { if (c) A; condition(c) } do { B } -> while { condition(c) } do { A; B }."""
    end, before, after = op.condition_op, op.before.block, op.after.block
    branch = end.prev
    if not isinstance(branch, scf.If) or branch.condition is not end.condition:
        return
    if not is_only_terminator(branch.else_block):
        return
    # Read every position before any is changed: one result may be passed more than once.
    passed = zip(end.args, after.arguments, strict=True)
    from_branch = [(argument, value.index) for value, argument in passed if value.owner is branch]
    captured = [value for value in branch.then_region.captured_values() if value.block is before]
    then = branch.then_block
    for value in captured:
        inner = after.add_argument(value.type, value.loc)
        rw.replace_uses(value, inner, lambda use: branch.then_region.contains(use.op))
    assert after.first is not None
    taken = rw.inline_body(then, after.first)
    for argument, index in from_branch:
        rw.replace_uses(argument, taken[index])
    rw.replace(branch, branch.else_yield.operands if branch.results else [])
    end.args = [*end.args, *captured]
    set_results(op, [*op.results, *(Value(value.type, op, 0) for value in captured)], rw)
