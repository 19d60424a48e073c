"""The orders in which operands are analysed. In a conflict, the earlier one stays in place."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from pyqopt import ir
from pyqopt.bufferize.order import Order
from pyqopt.bufferize.rules import is_tensor
from pyqopt.dialects.interfaces import RegionBranch
from pyqopt.ir import Op


def _from_terminators(order: Order) -> Iterable[Op]:
    """First the chains that lead to yielded values, so that loops keep their buffers."""
    chosen: dict[Op, None] = {}
    for terminator in order.ops:
        is_yield = terminator.has(ir.ReturnLike) or (
            terminator.has(ir.Terminator) and isinstance(terminator.parent_op, RegionBranch)
        )
        if not is_yield:
            continue
        chosen[terminator] = None
        pending = list(filter(is_tensor, terminator.operands))
        while pending:
            value = pending.pop()
            op = value.op
            if op is not None and op in order.spans and op not in chosen:
                chosen[op] = None
                if terminator.block.region.contains(op):
                    pending += [alias.use.value for alias in order.state.rule(op).sources(value)]
    return dict.fromkeys([*chosen, *reversed(order.ops)])


def _shuffled(order: Order) -> Iterable[Op]:
    from random import Random

    return Random(order.state.options.analysis_fuzzer_seed).sample(order.ops, len(order.ops))


HEURISTICS: dict[str, Callable[[Order], Iterable[Op]]] = {
    "bottom-up": lambda order: reversed(order.ops),
    "top-down": lambda order: order.ops,
    "bottom-up-from-terminators": _from_terminators,
    "fuzzer": _shuffled,
}
