"""The edges between blocks: which buffers live across each, and when it is taken."""

from __future__ import annotations

from functools import reduce

from pyqopt import ir
from pyqopt.analysis.aliases import buffers_among
from pyqopt.dialects import arith, cf
from pyqopt.ir import Block, Diagnostic, Op, Value
from pyqopt.rewrite import Rewriter


def live_in_buffers(blocks: list[Block]) -> dict[Block, list[Value]]:
    """For each block, the buffers of earlier ones that it or a later one uses.

    The blocks are those of one region, each before its successors.
    """
    if len(blocks) < 2:
        return {}
    defined = [
        buffer
        for block in blocks
        for buffer in buffers_among(
            [*block.arguments, *(v for op in block.ops for v in op.results)]
        )
    ]
    rank = {buffer: number for number, buffer in enumerate(defined)}
    live: dict[Block, list[Value]] = {}
    for block in reversed(blocks):
        needed = {v for op in block.ops for each in op.walk() for v in each.operands if v in rank}
        needed.update(buffer for following in block.successors for buffer in live[following])
        live[block] = sorted((v for v in needed if v.block is not block), key=rank.__getitem__)
    return live


def negation(condition: Value, rw: Rewriter) -> Value:
    return rw.add(arith.XOrI(condition, rw.constant(ir.TRUE)))


def edge_conditions(branch: Op, rw: Rewriter) -> list[Value]:
    """For each of several successors, whether control goes there."""
    if isinstance(branch, cf.CondBranch):
        return [branch.condition, negation(branch.condition, rw)]
    if not isinstance(branch, cf.Switch):
        raise Diagnostic(branch.loc, "Terminators with more than one successor are not supported!")
    matches: dict[int, Value] = {}
    taken = []
    for case, _ in branch.cases:
        if case in matches:
            taken.append(rw.constant(ir.FALSE))
        else:
            label = rw.constant(ir.IntegerAttr(case, branch.flag.type))
            matches[case] = rw.add(arith.CmpI("eq", branch.flag, label))
            taken.append(matches[case])
    return [negation(reduce(lambda a, b: rw.add(arith.OrI(a, b)), matches.values()), rw), *taken]
