"""Folds and patterns of `scf.if`."""

from pyqopt.analysis.constants import constant_int, constant_of
from pyqopt.dialects import arith, scf
from pyqopt.ir import Block, Op, Region, Value
from pyqopt.rewrite import IN_PLACE, Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.scf.canonicalize.edits import (
    boolean,
    drop_operands,
    drop_results,
    is_only_terminator,
    negated,
    set_results,
)

_FEW_USERS = 16


@fold.of(scf.If)
def fold_if(op: scf.If) -> Folded:
    """if (not c) A else B -> if (c) B else A."""
    plain = negated(op.condition)
    if plain is None or op.else_block is None:
        return None
    op.condition = plain
    op.regions = op.regions[::-1]
    return IN_PLACE


def _users_inside(value: Value, region: Region) -> list[Op]:
    """Searches the users or the region: many `if`s may share one condition."""
    if len(value.users) <= _FEW_USERS:
        return [user for user in value.users if region.contains(user)]
    return [op for op in region.walk() if op in value.users]


def _replace_in(users: list[Op], old: Value, new: Value, rw: Rewriter) -> None:
    for user in users:
        user.set_operands([new if operand is old else operand for operand in user.operands])
        rw.modified(user)


@canonicalize.on(scf.If)
def combine_adjacent_ifs(op: scf.If, rw: Rewriter) -> None:
    """if (c) A else B; if (c) C else D -> if (c) {A; C} else {B; D}, and likewise for `not c`."""
    first = op.prev
    if not isinstance(first, scf.If):
        return
    if op.condition is first.condition:
        arms = op.regions
    elif negated(op.condition) is first.condition or negated(first.condition) is op.condition:
        arms = op.regions[::-1]
    else:
        return
    for target, arm in zip(first.regions, arms, strict=True):
        if not arm.blocks:
            continue
        if not target.blocks:
            target.add_block(Block(ops=[scf.Yield().with_loc(op.loc)]))
        end = target.block.terminator
        for result, value in zip(first.results, end.operands, strict=True):
            _replace_in(_users_inside(result, arm), result, value, rw)
        end.set_operands([*end.operands, *rw.inline_body(arm.block, end)])
        rw.modified(end)
    added = [Value(result.type, first, 0) for result in op.results]
    set_results(first, [*first.results, *added], rw)
    rw.replace(op, added)


@canonicalize.on(scf.If)
def combine_nested_ifs(op: scf.If, rw: Rewriter) -> None:
    """if (a) { if (b) X } -> if (a and b) X, when the else blocks only yield."""
    inner, end = op.then_block.first, op.then_yield
    if not isinstance(inner, scf.If) or inner.next is not end:
        return
    if not is_only_terminator(op.else_block) or not is_only_terminator(inner.else_block):
        return
    otherwise = op.else_yield.operands if op.results else []
    pairs = list(zip(end.operands, otherwise, strict=True))
    if any(a.owner is inner and inner.else_yield.operands[a.index] is not b for a, b in pairs):
        return
    from pyqopt.analysis.poison import is_never_poison

    # Where a is false, b may be poison, which `andi` would pass on.
    both = rw.add(
        arith.AndI(op.condition, inner.condition)
        if is_never_poison(inner.condition)
        else arith.Select(op.condition, inner.condition, boolean(False, rw))
    )
    for result, (a, b) in zip(op.results, pairs, strict=True):
        if a.owner is not inner:
            rw.replace_uses(result, rw.add(arith.Select(op.condition, a, b)))
    rw.replace(inner, rw.inline_body(inner.then_block, inner))
    rw.set_operand(op, 0, both)


@canonicalize.on(scf.If)
def propagate_condition(op: scf.If, rw: Rewriter) -> None:
    """Inside if (c), c -> true in the first arm and false in the second."""
    condition = op.condition
    if len(condition.users) == 1 or constant_of(condition) is not None:
        return
    if isinstance(op.next, scf.If) and op.next.condition is condition:
        return  # The two are about to be combined; search the arms once, after that.
    for arm, truth in ((op.else_region, False), (op.then_region, True)):
        if users := _users_inside(condition, arm):
            _replace_in(users, condition, boolean(truth, rw), rw)


@canonicalize.on(scf.If)
def select_outside_values(op: scf.If, rw: Rewriter) -> None:
    """if (c) yield a else yield b -> select(c, a, b), for a and b from outside."""
    if not op.results:
        return
    then, otherwise = op.then_yield, op.else_yield
    hoisted = {
        result: (a, b)
        for result, a, b in zip(op.results, then.operands, otherwise.operands, strict=True)
        if a.block is not then.parent and b.block is not otherwise.parent
    }
    if not hoisted:
        return
    for result, (a, b) in hoisted.items():
        rw.replace_uses(result, a if a is b else rw.add(arith.Select(op.condition, a, b)))
    for end in (then, otherwise):
        drop_operands(end, {result.index for result in hoisted}, rw)
    drop_results(op, hoisted, rw)


@canonicalize.on(scf.If)
def drop_empty_else(op: scf.If, rw: Rewriter) -> None:
    """if (c) A else {} -> if (c) A."""
    block = op.else_block
    if block is not None and not op.results and is_only_terminator(block):
        rw.erase_block(block)
        rw.modified(op)


@canonicalize.on(scf.If)
def take_known_arm(op: scf.If, rw: Rewriter) -> None:
    """if (true) A else B -> A, and if (false) A else B -> B."""
    known = constant_int(op.condition)
    if known is not None:
        block = op.then_block if known else op.else_block
        rw.replace(op, rw.inline_body(block, op) if block else [])


@canonicalize.on(scf.If)
def yield_condition(op: scf.If, rw: Rewriter) -> None:
    """if (c) yield true else yield false -> c; the other way round -> not c."""
    for result in op.results:
        if not result.users or result.type is not op.condition.type:
            continue
        known = [constant_int(end.operands[result.index]) for end in op.yields]
        if known == [-1, 0]:
            rw.replace_uses(result, op.condition)
        elif known == [0, -1]:
            rw.replace_uses(result, rw.add(arith.XOrI(op.condition, boolean(True, rw))))
