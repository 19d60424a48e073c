"""Loops that are made of branches between blocks."""

from __future__ import annotations

from pyqopt.ir import Block, Region
from pyqopt.ir.dominance import reverse_post_order


def has_cycle(region: Region) -> bool:
    """Whether control can come back to a block."""
    rank = {block: number for number, block in enumerate(reverse_post_order(region))}
    return any(rank[following] <= rank[block] for block in rank for following in block.successors)


def is_on_cycle(block: Block, avoiding: Block | None = None) -> bool:
    """Whether control can come back to `block` without passing through `avoiding`."""
    reached, pending = {avoiding}, list(block.successors)
    while pending:
        if (each := pending.pop()) not in reached:
            reached.add(each)
            pending += each.successors
    return block in reached
