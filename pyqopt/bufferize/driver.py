"""The three phases: decide, add the copies that the decisions call for, and rewrite."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyqopt import ir
from pyqopt.analysis.effects import is_effect_free
from pyqopt.bufferize.analysis import Analysis
from pyqopt.bufferize.buffers import Buffers, fold_to_buffer
from pyqopt.bufferize.copies import Copies
from pyqopt.bufferize.functions import callees_first, summarize
from pyqopt.bufferize.options import Options
from pyqopt.bufferize.order import has_tensors, tensor_ops
from pyqopt.bufferize.rules import TENSOR_TYPES
from pyqopt.bufferize.state import State
from pyqopt.dialects import bufferization
from pyqopt.dialects.functions import FunctionAddress, FunctionLike
from pyqopt.ir import Diagnostic, Op
from pyqopt.ir.dominance import is_out_of_order, ops_behind_cycles


class Unit(NamedTuple):
    """Ops that are decided together: a function, or everything else."""

    roots: Sequence[Op]
    analysis: Analysis | None


def bufferize(root: Op, options: Options) -> bool:
    """Put a module or a function on buffers. On failure, emit errors and give False."""
    state = State(options)
    try:
        units = analyze(root, state)
        if not all([unit.analysis.check_decisions() for unit in units if unit.analysis]):
            return False
        buffers = Buffers(state)
        return all(_rewrite(unit, buffers) for unit in units)
    except Diagnostic as error:
        ir.emit(error)
        return False


def analyze(root: Op, state: State) -> list[Unit]:
    """Decide everything and change nothing. Callees come before their callers."""
    options = state.options
    _refuse_cycles(root)

    def unit(roots: Sequence[Op], skip: bool = False) -> Unit:
        return Unit(roots, None if skip or options.copy_before_write else Analysis(roots, state))

    if not options.bufferize_function_boundaries or not root.has(ir.SymbolTable):
        return [unit([root])]
    _refuse_function_values(root, state)
    members = root.children
    ordered, recursive = callees_first(
        [op for op in members if isinstance(op, FunctionLike)], state.call_graph(root)
    )
    units = []
    for function in ordered:
        units.append(unit([function], function.sym_name in options.no_analysis_func_filter))
        if (analysis := units[-1].analysis) is not None:
            state.summaries[function] = summarize(function, analysis)
    units += [unit([each], each.sym_name in options.no_analysis_func_filter) for each in recursive]
    others = [
        op for op in members if not isinstance(op, FunctionLike) and not op.has(ir.SymbolTable)
    ]
    return [*units, unit(others)]


def _refuse_cycles(root: Op) -> None:
    """Raise if a tensor depends on itself, as it can in a graph region or in dead blocks."""
    regions = (region for op in root.walk() for region in op.regions)
    if any(len(r.blocks) > 1 or is_out_of_order(r) for r in regions):
        cyclic = ops_behind_cycles(root)
        for op in root.walk(post_order=True):
            if op in cyclic and has_tensors(op):
                raise op.error(
                    "cannot be bufferized: it depends on a value that is made from itself"
                )


def _refuse_function_values(root: Op, state: State) -> None:
    for op in root.walk(FunctionAddress):
        type = op.result.type
        if isinstance(type, ir.FunctionType) and state.allows(op):
            if any(isinstance(each, TENSOR_TYPES) for each in (*type.inputs, *type.results)):
                raise op.error("cannot be bufferized: a function on tensors is used as a value")


def _rewrite(unit: Unit, buffers: Buffers) -> bool:
    state = buffers.state
    ops = unit.analysis.ops if unit.analysis else tensor_ops(unit.roots)
    copies = Copies(state, unit.analysis)
    for op in ops:
        if (rule := state.rule(op)).is_known:
            rule.resolve_conflicts(copies)
    if copies.rw.edits:
        ops = tensor_ops(unit.roots)
    # A copy has another layout than what it replaces.
    state.types.known.clear()
    for op in ops:
        rule = state.rule(op)
        if rule.is_known:
            buffers.op, buffers.cause = copies.causes.get(op) or (op, None)
            if op.parent is not None:
                buffers.before(op)
            try:
                rule.bufferize(buffers)
            except Diagnostic as error:
                ir.emit(error)
                ir.emit(Diagnostic(op.loc, "failed to bufferize op"))
                return False
    buffers.bridge_stragglers()
    remaining = [op for op in ops if op.parent is not None]
    _remove_bridges(remaining, buffers)
    if not state.options.allow_unknown_ops:
        _check_nothing_is_left(remaining, state)
    return True


def _remove_bridges(ops: Sequence[Op], buffers: Buffers) -> None:
    """Fold `to_buffer` and `to_tensor` ops, even if their dialect is filtered out."""
    for op in ops:
        if isinstance(op, bufferization.ToBuffer):
            buffers.op, buffers.cause = op, None
            buffers.before(op)
            bridge = op.tensor.op
            fold_to_buffer(op, buffers)
            if isinstance(bridge, bufferization.ToTensor) and bridge.is_unused:
                bridge.erase()
    for op in ops:
        if isinstance(op, bufferization.ToTensor) and op.is_unused:
            op.erase()


def _check_nothing_is_left(ops: Sequence[Op], state: State) -> None:
    for op in ops:
        if state.rule(op).is_known or not state.allows(op) or not has_tensors(op):
            continue
        if not (op.is_unused and is_effect_free(op)):
            raise Diagnostic(op.loc, "op was not bufferized").hint(
                op.loc,
                f"'{op.name}' has no bufferization rule; lower it first, or leave it on tensors "
                "with 'allow-unknown-ops'",
            )
