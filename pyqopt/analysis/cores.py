"""What differs between cores that all run the same code, as those of a Snitch cluster do."""

from __future__ import annotations

from collections.abc import Iterable

from pyqopt import ir
from pyqopt.analysis.aliases import branch_flows
from pyqopt.dialects.interfaces import BlockBranch, CoreIndex, RegionBranch
from pyqopt.ir import Op, Use, Value


class Divergence:
    """The values inside `root` that depend on the core's number, and the ops that they steer.

    `seeds` are more values that are known to differ, such as the results of calls.
    """

    def __init__(self, root: Op, seeds: Iterable[Value] = ()) -> None:
        self._root = root
        self._steered: dict[Op, None] = {}
        self._flows: dict[Op, dict[Use, list[Value]]] = {}
        pending = [*seeds, *(value for op in root.walk(CoreIndex) for value in op.results)]
        self._varying: set[Value] = set()
        for value in pending:
            if value not in self._varying:
                self._varying.add(value)
                pending += [reached for use in value.uses for reached in self._spread(use)]

    @property
    def steered(self) -> list[Op]:
        """The ops in whose regions the cores may take different paths."""
        return list(self._steered)

    def varies(self, value: Value) -> bool:
        return value in self._varying

    def has_varying_operand(self, op: Op) -> bool:
        return not self._varying.isdisjoint(op.operands)

    def divergent_around(self, op: Op) -> Op | None:
        """The outermost ancestor, up to `root`, in which the cores may take different paths."""
        return next((o for o in reversed([*op.ancestors()]) if o in self._steered), None)

    def _spread(self, use: Use) -> list[Value]:
        """The values that vary because this operand does."""
        op = use.op
        parent_op = op.parent_op if op.has(ir.Terminator) or op.successors else op
        assert parent_op is not None
        flows = self._flows_of(op if op.successors else parent_op)
        if use in flows:
            return flows[use]
        if parent_op is self._root and not op.successors:
            return []
        if parent_op.regions:
            self._steered[parent_op] = None
        blocks = [block for region in parent_op.regions for block in region.blocks]
        return [*parent_op.results, *(argument for block in blocks for argument in block.arguments)]

    def _flows_of(self, op: Op) -> dict[Use, list[Value]]:
        if op not in self._flows:
            flows = op.flows() if isinstance(op, RegionBranch) else []
            if isinstance(op, BlockBranch):
                flows = [f for index in range(len(op.successors)) for f in branch_flows(op, index)]
            by_use = self._flows[op] = {}
            for use, target in flows:
                by_use.setdefault(use, []).append(target)
        return self._flows[op]
