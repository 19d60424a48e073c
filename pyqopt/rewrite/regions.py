"""Region simplification: dead blocks, dead block arguments, and code that only feeds itself."""

from __future__ import annotations

from collections.abc import Iterable

from pyqopt.analysis.effects import would_be_dead
from pyqopt.dialects.interfaces import BlockBranch
from pyqopt.ir import Block, Op, Region, SymbolTable, Value
from pyqopt.ir.dominance import is_graph_region
from pyqopt.rewrite.greedy import erase_unreachable_blocks
from pyqopt.rewrite.rewriter import Rewriter

Edges = dict[Block, list[tuple[Op, int]]]
"""For each block, the terminators that branch to it, each with the successor's position."""


def simplify_regions(root: Op, rw: Rewriter) -> None:
    """Erase dead code that the pattern driver misses, because other dead code uses it."""
    for region in unordered_regions(root):
        if len(region.blocks) > 1:
            erase_unreachable_blocks(region, rw)
        _erase_dead_values(region, rw)


def unordered_regions(root: Op) -> list[Region]:
    """The regions with several blocks or graph semantics, inner ones first.

    Only in these can a value depend on itself.
    """
    found: list[Region] = []
    parent_ops = [root]
    for parent_op in parent_ops:
        for region in parent_op.regions:
            if len(region.blocks) > 1 or (
                is_graph_region(region) and not parent_op.has(SymbolTable)
            ):
                found.append(region)
            for block in region.blocks:
                op = block.first
                while op is not None:
                    if op.regions:
                        parent_ops.append(op)
                    op = op.next
    return found[::-1]


def incoming_edges(region: Region) -> Edges:
    edges: Edges = {block: [] for block in region.blocks}
    for block in region.blocks:
        for position, successor in enumerate(block.successors):
            edges[successor].append((block.terminator, position))
    return edges


def known_branches(edges: Iterable[tuple[Op, int]]) -> list[tuple[BlockBranch, int]] | None:
    """The edges, if each comes from a `BlockBranch`, whose successor operands are known."""
    known = []
    for branch, position in edges:
        if not isinstance(branch, BlockBranch):
            return None
        known.append((branch, position))
    return known


def drop_successor_operands(
    branches: Iterable[tuple[BlockBranch, int]], dropped: set[int], rw: Rewriter
) -> None:
    for branch, position in branches:
        passed = enumerate(branch.successor_operands(position))
        branch.set_successor_operands(position, [v for index, v in passed if index not in dropped])
        rw.modified(branch)


def _erase_dead_values(region: Region, rw: Rewriter) -> None:
    edges = incoming_edges(region)
    # The arguments of other blocks are bound by something that cannot be edited.
    editable = {
        block: branches
        for block in region.blocks[1:]
        if (branches := known_branches(edges[block])) is not None
    }
    ops = [op for block in region.blocks for op in block.ops]
    live = _live(ops, editable)
    dead_arguments = {
        block: {argument.index for argument in block.arguments if argument not in live}
        for block in editable
    }
    for block, dead in dead_arguments.items():
        if dead:
            drop_successor_operands(editable[block], dead, rw)
    dead_ops = [op for op in reversed(ops) if op not in live]
    rw.erase_together(dead_ops)
    for block, dead in dead_arguments.items():
        for index in sorted(dead, reverse=True):
            block.erase_argument(index)


def _live(ops: list[Op], editable: dict[Block, list[tuple[BlockBranch, int]]]) -> set[Op | Value]:
    """The ops and block arguments on which an effect or a terminator depends."""
    candidates = set(ops)
    pending: list[Op | Value] = [op for op in ops if not would_be_dead(op)]
    live = set(pending)
    for each in pending:
        if isinstance(each, Op):
            needed = _needed_operands(each, editable)
        else:
            needed = [
                branch.operands[branch.successor_operand_indices(position)[each.index]]
                for branch, position in editable[each.block]
            ]
        for value in needed:
            owner = value.owner
            source = owner if isinstance(owner, Op) else value
            if source not in live and (owner in candidates or owner in editable):
                live.add(source)
                pending.append(source)
    return live


def _needed_operands(op: Op, editable: dict[Block, list[tuple[BlockBranch, int]]]) -> list[Value]:
    """What an op needs in any case; an operand for a block is needed only if its argument is."""
    if isinstance(op, BlockBranch):
        forwarded = {
            index
            for position, successor in enumerate(op.successors)
            if successor in editable
            for index in op.successor_operand_indices(position)
        }
        return [value for index, value in enumerate(op.operands) if index not in forwarded]
    return [value for each in op.walk() for value in each.operands] if op.regions else op.operands
