"""Patterns that put a region in the place of its op: `execute_region` and `index_switch`."""

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import scf
from pyqopt.rewrite import Rewriter, canonicalize
from pyqopt.rewrite.splicing import may_hold_blocks, splice_region


@canonicalize.on(scf.ExecuteRegion)
def inline_execute_region(op: scf.ExecuteRegion, rw: Rewriter) -> None:
    """execute_region { A } -> A; with several blocks, only where there may be several."""
    if op.no_inline:
        return
    blocks = op.body.blocks
    if len(blocks) == 1 and isinstance(blocks[0].last, scf.Yield):
        rw.replace(op, rw.inline_body(blocks[0], op))
    elif may_hold_blocks(op.parent_op) and op.exits_only_by_yield:
        splice_region(op.body, op.yields, op, rw)


@canonicalize.on(scf.IndexSwitch)
def take_known_case(op: scf.IndexSwitch, rw: Rewriter) -> None:
    """index_switch(constant) -> the region of that case."""
    index = constant_int(op.arg)
    if index is not None:
        rw.replace(op, rw.inline_body(op.region_for(index).block, op))
