"""Empty-tensor elimination: computing an inserted tensor in its destination."""

from collections.abc import Callable

from pyqopt import ir
from pyqopt.analysis.control import Control
from pyqopt.analysis.effects import is_movable, is_pure
from pyqopt.analysis.preconditions import meets_precondition, precondition
from pyqopt.bufferize.analysis import Analysis
from pyqopt.bufferize.conflicts import is_same_layout_step
from pyqopt.bufferize.driver import analyze
from pyqopt.bufferize.early_writes import EarlyWrites
from pyqopt.bufferize.options import Options
from pyqopt.bufferize.rules import Alias, InsertionRule, is_tensor
from pyqopt.bufferize.state import State
from pyqopt.dialects import bufferization, tensor
from pyqopt.ir import Op, Use, Value
from pyqopt.rewrite import Rewriter


def eliminate_empty_tensors(
    root: Op, options: Options, rw: Rewriter, check_decisions: bool = False
) -> None:
    state, dominance = State(options), ir.Dominance()
    for unit in analyze(root, state):
        if unit.analysis is not None and (not check_decisions or unit.analysis.check_decisions()):
            elimination = _Elimination(unit.analysis, dominance, rw)
            for op in unit.analysis.ops:
                if isinstance(rule := state.rule(op), InsertionRule):
                    elimination.compute_in_destination(rule)


def give_each_use_its_own(empty: tensor.Empty, rw: Rewriter) -> None:
    rw.before(empty)
    for user, index in empty.result.uses[1:]:
        rw.set_operand(user, index, rw.add(empty.clone()))


def _is_empty(value: Value) -> bool:
    return isinstance(value.owner, tensor.Empty)


class _Elimination:
    def __init__(self, analysis: Analysis, dominance: ir.Dominance, rw: Rewriter) -> None:
        self._analysis, self._dominance, self._rw = analysis, dominance, rw
        self._control = Control()
        self._early_writes = EarlyWrites(analysis.ops, analysis.state)

    def compute_in_destination(self, insertion: InsertionRule[Op]) -> None:
        op, rw = insertion.op, self._rw
        source = Use(op, 0)
        if not is_tensor(source.value) or not self._analysis.is_in_place(source):
            return
        ends = self._analysis.state.trace(source, _is_empty, self._keeps_layout)
        for use in {end.value: end for end in ends if _is_empty(end.value)}.values():
            empty = use.value
            if not insertion.can_extract_piece() or (anchor := self._anchor(use, op)) is None:
                continue
            rw.before(anchor)
            piece = insertion.extract_piece(rw)
            if piece is not empty:
                if piece.type is not empty.type:
                    piece = rw.add(tensor.Cast(piece, empty.type))
                rw.set_operand(use.op, use.index, piece)

    def _keeps_layout(self, alias: Alias) -> bool:
        """Only the decisions tell whether a loop gives back the buffer of its init."""
        rule = self._analysis.state.rule(alias.use.op)
        return is_same_layout_step(alias) or rule.is_equivalent_to_source(
            alias.value, self._analysis
        )

    def _anchor(self, use: Use, insertion: Op) -> Op | None:
        """The earliest op before the use at which the piece can be extracted."""
        needed, dominance = insertion.operands[1:], self._dominance
        following = [v.owner.next if isinstance(v.owner, Op) else v.owner.first for v in needed]
        for anchor in (use.value.op, *following, use.op):
            if (
                anchor is not None
                and all(dominance.is_available(value, anchor) for value in needed)
                and (anchor.contains(use.op) or dominance.properly_dominates(anchor, use.op))
                and self._is_safe_from(anchor, use, insertion)
            ):
                return anchor
        if not self._is_safe_from(use.op, use, insertion):
            return None
        can_move = is_movable if self._control.leads_to(use.op, insertion) else is_pure
        is_moved = _move_definitions_before(use.op, needed, can_move, dominance, self._rw)
        return use.op if is_moved else None

    def _is_safe_from(self, anchor: Op, use: Use, insertion: Op) -> bool:
        """Whether the slice can be extracted at this earlier point.

        Where the insertion does not run, the slice may be out of bounds or of another size.
        """
        dest, type = insertion.operands[1], use.value.type
        is_static = isinstance(type, ir.TensorType) and type.is_static
        if isinstance(insertion, bufferization.MaterializeInDestination):
            if not self._early_writes.are_unseen(anchor, use, insertion):
                return False
            if is_static and dest.type is type:
                return True
        elif is_static and precondition.get(insertion) and meets_precondition(insertion):
            return True
        return self._control.leads_to(anchor, insertion)


def _move_definitions_before(
    user: Op,
    needed: list[Value],
    can_move: Callable[[Op], bool],
    dominance: ir.Dominance,
    rw: Rewriter,
) -> bool:
    """Make values available to an op, if pure ops later in its block compute them without it."""
    late: dict[Op, None] = {}
    pending = list(needed)
    while pending:
        value = pending.pop()
        op = value.op
        if op in late or dominance.is_available(value, user):
            continue
        if op is None or op is user or op.parent is not user.parent or not can_move(op):
            return False
        late[op] = None
        pending += op.operands
        pending += [value for region in op.regions for value in region.captured_values()]
    for op in sorted(late, key=lambda op: op.order):
        rw.move_before(op, user)
    return True
