"""Aggressive region simplification: merges identical blocks, and drops redundant arguments."""

from __future__ import annotations

from collections.abc import Hashable

from pyqopt.analysis.equivalence import signature
from pyqopt.ir import Block, Op, Region, Use, Value
from pyqopt.rewrite.regions import (
    Edges,
    drop_successor_operands,
    incoming_edges,
    known_branches,
    simplify_regions,
    unordered_regions,
)
from pyqopt.rewrite.rewriter import Rewriter


def simplify_regions_aggressively(root: Op, rw: Rewriter) -> None:
    simplify_regions(root, rw)
    for region in unordered_regions(root):
        while _merge_equal_blocks(region, rw):
            pass
        _drop_fixed_arguments(region, rw)


def _merge_equal_blocks(region: Region, rw: Rewriter) -> bool:
    classes: dict[Hashable, list[Block]] = {}
    for block in region.blocks[1:]:
        if (key := _block_key(block)) is not None:
            classes.setdefault(key, []).append(block)
    edges, changed = incoming_edges(region), set[Block]()
    for blocks in classes.values():
        # Merging edits the branches of predecessors, whose keys are then out of date.
        if len(blocks) > 1 and changed.isdisjoint(blocks):
            predecessors = [branch.block for block in blocks for branch, _ in edges[block]]
            if _merge(blocks, edges, rw):
                changed.update(predecessors)
    return bool(changed)


def _block_key(block: Block) -> Hashable | None:
    """Equal for blocks that differ only in the outside values that they use."""
    ops = block.ops
    defined = [*block.arguments, *(result for op in ops for result in op.results)]
    if any(region.blocks for op in ops for region in op.regions):
        return None
    if any(user.parent is not block for value in defined for user in value.users):
        return None
    numbers = {value: number for number, value in enumerate(defined)}
    body = [(signature(op), *[numbers.get(v, v.type) for v in op.operands]) for op in ops]
    return tuple(block.argument_types), tuple(block.successors), *body


def _differences(blocks: list[Block]) -> dict[tuple[Value, ...], list[Use]]:
    """Each choice of outside values, one for each block, with its places in the first block."""
    found: dict[tuple[Value, ...], list[Use]] = {}
    for twins in zip(*(block.ops for block in blocks), strict=True):
        for index, values in enumerate(zip(*(op.operands for op in twins), strict=True)):
            if values[0].block is not blocks[0] and len(set(values)) > 1:
                found.setdefault(values, []).append(Use(twins[0], index))
    return found


def _merge(blocks: list[Block], edges: Edges, rw: Rewriter) -> bool:
    """Keep the first block; values in which the blocks differ become its arguments."""
    leader, differences = blocks[0], _differences(blocks)
    incoming = [
        (number, branch, position)
        for number, block in enumerate(blocks)
        for branch, position in edges[block]
        if branch.parent is not None
    ]
    if differences:
        branches = known_branches(edge[1:] for edge in incoming)
        if branches is None or not _can_be_passed(blocks, differences, incoming):
            return False
        for values, uses in differences.items():
            argument = leader.add_argument(values[0].type, values[0].loc)
            for op, index in uses:
                rw.set_operand(op, index, argument)
        for (number, _, _), (branch, position) in zip(incoming, branches, strict=True):
            extra = [values[number] for values in differences]
            branch.set_successor_operands(position, branch.successor_operands(position) + extra)
    for _, source, position in incoming:
        source.set_successors(
            [leader if i == position else b for i, b in enumerate(source.successors)]
        )
        rw.modified(source)
    for block in blocks[1:]:
        rw.erase_block(block)
    return True


def _can_be_passed(
    blocks: list[Block],
    differences: dict[tuple[Value, ...], list[Use]],
    incoming: list[tuple[int, Op, int]],
) -> bool:
    # The rules for affine symbols and dimensions ask where an operand is defined.
    if any(use.op.dialect == "affine" for uses in differences.values() for use in uses):
        return False
    merged, region = set(blocks), blocks[0].region
    for number, branch, _ in incoming:
        lists = [field for field in branch.schema.operands if field.arity == "many"]
        for values in differences:
            if not all(field.accepts(values[number].type) for field in lists):
                return False
            home = values[number].block
            reaches_all = home is region.block or home.parent is not region
            if values[number].owner is branch or (branch.parent in merged and not reaches_all):
                return False
    return True


def _drop_fixed_arguments(region: Region, rw: Rewriter) -> None:
    """An argument that every branch gives the same value is that value."""
    edges = incoming_edges(region)
    for block in region.blocks[1:]:
        branches = known_branches(edges[block])
        if not branches:
            continue
        fixed = set()
        for argument in block.arguments:
            first, *others = [
                branch.operands[branch.successor_operand_indices(position)[argument.index]]
                for branch, position in branches
            ]
            if first.block is not block and all(other is first for other in others):
                rw.replace_uses(argument, first)
                fixed.add(argument.index)
        if fixed:
            drop_successor_operands(branches, fixed, rw)
            for index in sorted(fixed, reverse=True):
                block.erase_argument(index)
