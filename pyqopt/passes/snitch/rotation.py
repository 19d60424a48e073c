"""Replaces an allocation in a loop by several outside it, so that iterations can overlap."""

from pyqopt.analysis.aliases import BufferAliases
from pyqopt.analysis.liveness.timeline import may_repeat, overlaps_iterations
from pyqopt.dialects import memref, scf
from pyqopt.ir import Block, IsolatedFromAbove, Op, Region, Value
from pyqopt.rewrite import Rewriter


def hoistable_allocas(loop: Op) -> list[memref.Alloca]:
    """The allocas inside `loop` of which each of its iterations needs only one at a time."""
    found = list(loop.walk(memref.Alloca))
    aliases = BufferAliases(loop) if found else None
    return [op for op in found if aliases and _needs_one_at_a_time(op, loop, aliases)]


def _needs_one_at_a_time(op: memref.Alloca, loop: Op, aliases: BufferAliases) -> bool:
    ancestors = list(op.ancestors())
    between = ancestors[: ancestors.index(loop)]
    if any(outer.has(IsolatedFromAbove) or overlaps_iterations(outer) for outer in between):
        return False
    carriers = {value.block.parent_op for value in aliases.derived(op.result) if value.op is None}
    return not any(may_repeat(outer) and outer in carriers for outer in between)


def check_fixed_size(op: memref.Alloca, loop: Op) -> None:
    if any(map(loop.defines, op.operands)):
        raise op.error(f"cannot be hoisted out of '{loop.name}', within which its size is computed")


def rotate(op: memref.Alloca, loop: Op, count: int, turn: Value, rw: Rewriter) -> None:
    """Make `count` copies of `op` before `loop`, and use copy number `turn` in its place."""
    rw.before(loop)
    copies = [rw.add(op.clone()) for _ in range(count)]
    *cases, default = [Region(Block(ops=[scf.Yield([copy])])) for copy in copies]
    rw.replace(op, scf.IndexSwitch(turn, tuple(range(count - 1)), op.result_types, default, cases))
