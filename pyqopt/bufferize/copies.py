"""Turns out-of-place decisions into `bufferization.alloc_tensor` ops."""

from __future__ import annotations

from pyqopt import ir
from pyqopt.bufferize.analysis import Analysis
from pyqopt.bufferize.explain import Cause, conflict_cause
from pyqopt.bufferize.rules import Rule, tensor_indices
from pyqopt.bufferize.state import State
from pyqopt.dialects import bufferization, tensor
from pyqopt.ir import Diagnostic, Op, Use, Value
from pyqopt.rewrite import Rewriter, shapes


class Copies:
    """Inserts tensor copies. With no `analysis`, every operand that is written gets one."""

    def __init__(self, state: State, analysis: Analysis | None) -> None:
        self.state = state
        self.analysis = analysis
        self.rw = Rewriter()
        self.causes: dict[Op, tuple[Op, Cause]] = {}
        """For each new op, the op that it serves and why."""

    def _is_in_place(self, rule: Rule[Op], use: Use) -> bool:
        if self.analysis is not None:
            return use not in self.analysis.conflicts
        return not rule.writes(use.index) or isinstance(use.op, bufferization.ToBuffer)

    def for_operands(self, rule: Rule[Op]) -> None:
        """Give each out-of-place operand of an op a new tensor."""
        op = rule.op
        if self.analysis is not None and not self.analysis.conflicts:
            return
        for index in tensor_indices(op):
            use = Use(op, index)
            if self._is_in_place(rule, use):
                continue
            cause = conflict_cause(use, self.analysis.conflicts[use] if self.analysis else None)
            is_defined = self.analysis is None or bool(self.state.definitions(use.value))
            keeps_contents = is_defined and self.state.needs_contents(rule, index)
            view = self._only_view(rule, index)
            if view is None:
                self.of_operand(use, cause, keeps_contents)
            else:
                self._of_view(op, view, cause, keeps_contents)

    def _only_view(self, rule: Rule[Op], index: int) -> Value | None:
        """The result to copy instead of the operand, since it may be much smaller."""
        aliases = rule.aliases(index)
        if len(aliases) != 1 or rule.writes(index):
            return None
        view = aliases[0].value
        is_ranked_result = view.owner is rule.op and isinstance(view.type, ir.TensorType)
        return view if is_ranked_result and len(rule.sources(view)) == 1 else None

    def of_operand(self, use: Use, cause: Cause, keeps_contents: bool = True) -> None:
        self.rw.before(use.op)
        use.op.set_operand(use.index, self._new_tensor(use.op, use.value, cause, keeps_contents))

    def _of_view(self, op: Op, view: Value, cause: Cause, keeps_contents: bool) -> None:
        uses = [use for use in view.uses if not isinstance(use.op, tensor.Dim)]
        self.rw.after(op)
        copy = self._new_tensor(op, view, cause, keeps_contents)
        for user, index in uses:
            user.set_operand(index, copy)

    def _new_tensor(self, op: Op, like: Value, cause: Cause, keeps_contents: bool) -> Value:
        if not isinstance(like.type, ir.TensorType):
            raise Diagnostic(op.loc, "copying of unranked tensors is not implemented")
        if keeps_contents:
            new = bufferization.AllocTensor([], like.type, like)
        else:
            space = self.state.types.space_for_copy(self.state.types.of(like), op)
            if space is None and self.state.options.must_infer_memory_space:
                space = ir.IntegerAttr(0)
            new = bufferization.AllocTensor(
                self._sizes(like, like.type), like.type, memory_space=space
            )
        self.causes[new] = op, cause
        return self.rw.add(new)

    def _sizes(self, value: Value, type: ir.TensorType) -> list[Value]:
        """The dynamic sizes, reified if possible so that they do not keep the tensor alive."""
        rw, dynamic = self.rw, type.dynamic_dims
        sizes = shapes.reified_sizes(rw, value) if dynamic else []
        if sizes is None:
            return [rw.add(tensor.Dim(value, rw.index(dim))) for dim in dynamic]
        return [rw.index(sizes[dim]) for dim in dynamic]
