"""Passes that deal with `tensor.empty` ahead of bufferization."""

from typing import Any

from pyqopt import ir
from pyqopt.analysis.effects import is_pure
from pyqopt.dialects import bufferization, tensor
from pyqopt.ir import Op, Use, Value
from pyqopt.passes.bufferize.analysis import Analysis
from pyqopt.passes.bufferize.conflicts import is_same_layout_step
from pyqopt.passes.bufferize.driver import analyze
from pyqopt.passes.bufferize.options import Options
from pyqopt.passes.bufferize.rules import InsertionRule, is_tensor
from pyqopt.passes.bufferize.state import State
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns

_to_alloc_tensor = PatternSet()


@_to_alloc_tensor.on(tensor.Empty)
def allocate_empty_tensor(op: tensor.Empty, rw: Rewriter) -> None:
    """empty(sizes) -> alloc_tensor(sizes)."""
    rw.replace(op, bufferization.AllocTensor(op.dynamic_sizes, op.result.type))


class EmptyTensorToAllocTensor(Pass, name="empty-tensor-to-alloc-tensor"):
    """Replace each `tensor.empty` by a `bufferization.alloc_tensor`, and fold."""

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(root, _to_alloc_tensor)


class EliminateEmptyTensors(Pass, name="eliminate-empty-tensors"):
    """Compute an inserted tensor in its destination, rather than in a `tensor.empty`.

    The use of the empty tensor gets the matching piece of the destination, if that can be
    extracted early enough. The `tensor.empty` itself stays.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        options = Options(bufferize_function_boundaries=root.has(ir.SymbolTable))
        eliminate_empty_tensors(root, options, rw)


def eliminate_empty_tensors(
    root: Op, options: Options, rw: Rewriter, check_decisions: bool = False
) -> None:
    state, dominance = State(options), ir.Dominance()
    for unit in analyze(root, state):
        if unit.analysis is not None and (not check_decisions or unit.analysis.check_decisions()):
            for op in unit.analysis.ops:
                if isinstance(rule := state.rule(op), InsertionRule):
                    _compute_in_destination(rule, unit.analysis, dominance, rw)


def _is_empty(value: Value) -> bool:
    return isinstance(value.owner, tensor.Empty)


def _compute_in_destination(
    insertion: InsertionRule[Any], analysis: Analysis, dominance: ir.Dominance, rw: Rewriter
) -> None:
    source = Use(insertion.op, 0)
    needed = insertion.op.operands[1:]
    if not is_tensor(source.value) or not analysis.is_in_place(source):
        return
    ends = analysis.state.trace(source, _is_empty, is_same_layout_step)
    for use in {end.value: end for end in ends if _is_empty(end.value)}.values():
        empty = use.value
        if not insertion.can_extract_piece():
            continue
        anchor = _earliest_anchor(use, needed, dominance)
        if anchor is None and not _move_definitions_before(use.op, needed, dominance, rw):
            continue
        rw.before(anchor or use.op)
        piece = insertion.extract_piece(rw)
        if piece is not empty:
            if piece.type is not empty.type:
                piece = rw.add(tensor.Cast(piece, empty.type))
            rw.set_operand(use.op, use.index, piece)


def _earliest_anchor(use: Use, needed: list[Value], dominance: ir.Dominance) -> Op | None:
    """An op before the use at which `needed` exist: the empty one, or one right after them."""
    following = [v.owner.next if isinstance(v.owner, Op) else v.owner.first for v in needed]
    for anchor in (use.value.op, *following):
        if (
            anchor is not None
            and all(dominance.is_available(value, anchor) for value in needed)
            and (anchor.contains(use.op) or dominance.properly_dominates(anchor, use.op))
        ):
            return anchor
    return None


def _move_definitions_before(
    user: Op, needed: list[Value], dominance: ir.Dominance, rw: Rewriter
) -> bool:
    """Make values available to an op, if pure ops later in its block compute them without it."""
    late: dict[Op, None] = {}
    pending = list(needed)
    while pending:
        value = pending.pop()
        op = value.op
        if op in late or dominance.is_available(value, user):
            continue
        if op is None or op is user or op.parent is not user.parent or not is_pure(op):
            return False
        late[op] = None
        pending += op.operands
        pending += [value for region in op.regions for value in region.captured_values()]
    for op in sorted(late, key=lambda op: op.order):
        rw.move_before(op, user)
    return True
