"""Passes that deal with `tensor.empty` ahead of bufferization."""

from typing import Any

from pyqopt import ir
from pyqopt.dialects import bufferization, tensor
from pyqopt.ir import Op, Use, Value
from pyqopt.passes.bufferize.analysis import Analysis
from pyqopt.passes.bufferize.conflicts import is_same_layout_step
from pyqopt.passes.bufferize.driver import analyze
from pyqopt.passes.bufferize.options import Options
from pyqopt.passes.bufferize.rules import InsertionRule
from pyqopt.passes.bufferize.state import State
from pyqopt.rewrite import Pass, Rewriter


class EmptyTensorToAllocTensor(Pass, name="empty-tensor-to-alloc-tensor"):
    """Replace each `tensor.empty` by a `bufferization.alloc_tensor`."""

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in root.walk(tensor.Empty):
            if op.is_unused:
                rw.erase(op)
            else:
                rw.replace(op, bufferization.AllocTensor(op.dynamic_sizes, op.result.type))


class EliminateEmptyTensors(Pass, name="eliminate-empty-tensors"):
    """Compute an inserted tensor in its destination, rather than in a `tensor.empty`.

    The use of the empty tensor gets the matching piece of the destination, if that can be
    extracted early enough. The `tensor.empty` itself stays.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        options = Options(bufferize_function_boundaries=root.has(ir.SymbolTable))
        eliminate_empty_tensors(root, options, rw)


def eliminate_empty_tensors(root: Op, options: Options, rw: Rewriter) -> None:
    state, dominance = State(options), ir.Dominance()
    for unit in analyze(root, state):
        if unit.analysis is not None:
            for op in unit.analysis.ops:
                if isinstance(rule := state.rule(op), InsertionRule):
                    _compute_in_destination(rule, unit.analysis, dominance, rw)


def _is_empty(value: Value) -> bool:
    return isinstance(value.owner, tensor.Empty)


def _compute_in_destination(
    insertion: InsertionRule[Any], analysis: Analysis, dominance: ir.Dominance, rw: Rewriter
) -> None:
    source = Use(insertion.op, 0)
    if not analysis.is_in_place(source):
        return
    ends = analysis.state.trace(source, _is_empty, is_same_layout_step)
    for use in {end.value: end for end in ends if _is_empty(end.value)}.values():
        empty = use.value
        anchor = _earliest_anchor(use, insertion.op.operands[1:], dominance)
        if anchor is None or not insertion.can_extract_piece():
            continue
        rw.before(anchor)
        piece = insertion.extract_piece(rw)
        if piece is not empty:
            if piece.type is not empty.type:
                piece = rw.add(tensor.Cast(piece, empty.type))
            rw.set_operand(use.op, use.index, piece)


def _earliest_anchor(use: Use, needed: list[Value], dominance: ir.Dominance) -> Op | None:
    """An op before the use at which all of `needed` exist: the empty one, or one right after them."""
    following = [v.owner.next if isinstance(v.owner, Op) else v.owner.first for v in needed]
    for anchor in (use.value.op, *following):
        if (
            anchor is not None
            and all(dominance.is_available(value, anchor) for value in needed)
            and (anchor.contains(use.op) or dominance.properly_dominates(anchor, use.op))
        ):
            return anchor
    return None
