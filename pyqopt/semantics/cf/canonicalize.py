"""Patterns of the cf dialect."""

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import arith, cf
from pyqopt.dialects.cf import Target
from pyqopt.dialects.interfaces import BlockBranch
from pyqopt.ir import Block, Op
from pyqopt.rewrite import Rewriter, canonicalize


def _only_incoming(block: Block) -> Op | None:
    """The branch to a block that has exactly one incoming edge."""
    if len(block.branches) != 1:
        return None
    (branch,) = block.branches
    return branch if branch.successors.count(block) == 1 else None


def _target(op: BlockBranch, number: int) -> Target:
    return op.successors[number], op.successor_operands(number)


@canonicalize.on(cf.Assert)
def drop_true_assertion(op: cf.Assert, rw: Rewriter) -> None:
    """assert true -> nothing."""
    if constant_int(op.arg):
        rw.erase(op)


@canonicalize.on(cf.Branch)
def merge_into_only_predecessor(op: cf.Branch, rw: Rewriter) -> None:
    """A block that only this branch reaches joins the branch's block."""
    block, dest, operands = op.block, op.dest, op.dest_operands
    if dest is not block and _only_incoming(dest) and all(v.owner is not dest for v in operands):
        rw.erase(op)
        rw.inline_block(dest, block, operands)


def _forwarding_branch(block: Block) -> cf.Branch | None:
    """The branch that is all there is in a block, if nothing else uses the block's arguments."""
    branch = block.first
    if isinstance(branch, cf.Branch):
        if all(user is branch for argument in block.arguments for user in argument.users):
            return branch
    return None


def _forwards_for_ever(block: Block) -> bool:
    seen = set()
    while block not in seen and isinstance(block.first, cf.Branch):
        seen.add(block)
        block = block.first.dest
    return block in seen


@canonicalize.on(cf.Branch, cf.CondBranch, cf.Switch)
def skip_forwarding_blocks(op: BlockBranch, rw: Rewriter) -> None:
    """A branch to a block that only branches on -> a branch to where that leads."""
    for number, block in enumerate(op.successors):
        onward = _forwarding_branch(block)
        if onward and not _forwards_for_ever(block):
            passed = dict(zip(block.arguments, op.successor_operands(number), strict=True))
            op.set_successor_operands(number, [passed.get(v, v) for v in onward.operands])
            op.set_successors([*op.successors[:number], onward.dest, *op.successors[number + 1 :]])
            rw.modified(op)


@canonicalize.on(cf.CondBranch)
def branch_on_known_condition(op: cf.CondBranch, rw: Rewriter) -> None:
    """A constant condition, or the one that the only way here has just tested, picks a side."""
    known = constant_int(op.condition)
    earlier = _only_incoming(op.block) if known is None else None
    if isinstance(earlier, cf.CondBranch) and earlier.condition is op.condition:
        if op.condition.block is not op.block:
            known = earlier.true_dest is op.block
    if known is not None:
        rw.replace(op, cf.Branch(*_target(op, 0 if known else 1)))


@canonicalize.on(cf.CondBranch)
def branch_to_common_successor(op: cf.CondBranch, rw: Rewriter) -> None:
    """Both sides go to one block -> a plain branch, with selects where the operands differ."""
    dest, pairs = (
        op.true_dest,
        list(zip(op.true_dest_operands, op.false_dest_operands, strict=False)),
    )
    if dest is op.false_dest and (all(a is b for a, b in pairs) or len(dest.branches) == 1):
        operands = [a if a is b else rw.add(arith.Select(op.condition, a, b)) for a, b in pairs]
        rw.replace(op, cf.Branch(dest, operands))


@canonicalize.on(cf.CondBranch)
def propagate_condition(op: cf.CondBranch, rw: Rewriter) -> None:
    """In a block that only one side reaches, the condition is a constant."""
    condition = op.condition
    for dest, outcome in ((op.true_dest, ir.TRUE), (op.false_dest, ir.FALSE)):
        uses = [use for use in condition.uses if use.op.parent is dest]
        if uses and dest is not condition.block and _only_incoming(dest):
            constant = rw.constant(outcome)
            for user, index in uses:
                rw.set_operand(user, index, constant)


@canonicalize.on(cf.CondBranch)
def avoid_unreachable_side(op: cf.CondBranch, rw: Rewriter) -> None:
    """A side that is only `ub.unreachable` is never taken."""
    for number, block in enumerate(op.successors):
        if block.first is not None and block.first.name == "ub.unreachable":
            rw.replace(op, cf.Branch(*_target(op, 1 - number)))
            return


@canonicalize.on(cf.Switch)
def drop_needless_cases(op: cf.Switch, rw: Rewriter) -> None:
    """Cases go if they repeat the default or cannot match; a known flag picks its case."""
    known, excluded = constant_int(op.flag), set()
    earlier = _only_incoming(op.block)
    if isinstance(earlier, cf.Switch) and earlier.flag is op.flag and op.flag.block is not op.block:
        if earlier.default_destination is op.block:
            excluded = {value for value, _ in earlier.cases}
        else:
            known = next(value for value, (block, _) in earlier.cases if block is op.block)
    # Of cases with one value, the first counts.
    first = dict(reversed(op.cases))
    if known is not None or not op.cases:
        rw.replace(op, cf.Branch(*first.get(known or 0, op.default)))
        return
    kept = [(v, to) for v, to in op.cases if v not in excluded and first[v] != op.default]
    if len(kept) < len(op.cases):
        rw.replace(op, cf.Switch.build(op.flag, op.default, kept))
