"""Across function boundaries: the order of functions, and what callers may know of them."""

from __future__ import annotations

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.analysis.call_graph import CallGraph
from pyqopt.bufferize.alias_sets import AliasSet
from pyqopt.bufferize.analysis import Analysis
from pyqopt.bufferize.order import has_tensors
from pyqopt.bufferize.rules import TENSOR_TYPES
from pyqopt.bufferize.state import Summary
from pyqopt.dialects.functions import FunctionLike

ACCESS = "bufferization.access"


def callees_first(
    functions: Sequence[FunctionLike], graph: CallGraph
) -> tuple[list[FunctionLike], list[FunctionLike]]:
    """The functions that can follow all their callees, in that order; and those that cannot.

    Only calls with tensors count.
    """
    callers: dict[FunctionLike, list[FunctionLike]] = {function: [] for function in functions}
    waiting = dict.fromkeys(functions, 0)
    for function in functions:
        for call in filter(has_tensors, graph.calls_to(function)):
            caller = function.block.ancestor_of(call)
            if isinstance(caller, FunctionLike):
                callers[function].append(caller)
                waiting[caller] += 1
    ready = [function for function in functions if not waiting[function]]
    ordered = []
    while ready:
        ordered.append(ready.pop())
        for caller in callers[ordered[-1]]:
            waiting[caller] -= 1
            if not waiting[caller]:
                ready.append(caller)
    return ordered, [function for function in functions if waiting[function]]


def _tensor_positions(types: Sequence[ir.Type]) -> list[int]:
    return [index for index, type in enumerate(types) if isinstance(type, TENSOR_TYPES)]


def summarize(function: FunctionLike, analysis: Analysis) -> Summary:
    inputs = _tensor_positions(function.function_type.inputs)
    outputs = _tensor_positions(function.function_type.results)
    summary = Summary(set(), set(), {}, {}, set(), [])
    arguments, attributes = function.body.arguments, function.argument_attributes
    for index in inputs:
        stated = attributes[index].get(ACCESS)
        if isinstance(stated, ir.StringAttr):
            reads, writes = "read" in stated.value, "write" in stated.value
        elif function.is_declaration:
            reads = writes = True
        else:
            reads = analysis.state.is_read(arguments[index])
            writes = analysis.is_written(arguments[index])
        if reads:
            summary.read.add(index)
        if writes:
            summary.written.add(index)
    if function.is_declaration:
        summary.aliasing_results.update(dict.fromkeys(inputs, outputs))
    else:
        _summarize_results(function, analysis, inputs, outputs, summary)
    return summary


def _summarize_results(
    function: FunctionLike,
    analysis: Analysis,
    inputs: list[int],
    outputs: list[int],
    summary: Summary,
) -> None:
    entry, returns = function.body.block, function.returns
    results_in: dict[AliasSet, dict[int, None]] = {}
    for position in outputs:
        values = [each.operands[position] for each in returns]
        origins = {analysis.origin(value) for value in values}
        if len(origins) == 1 and (origin := origins.pop()).owner is entry:
            summary.equivalent_argument[position] = origin.index
        for group in map(analysis.alias_set, values):
            results_in.setdefault(group, {})[position] = None
            if any(value.owner is not entry for value in group.read_only):
                summary.read_only_results.add(position)
    for index in inputs:
        summary.aliasing_results[index] = list(
            results_in.get(analysis.alias_set(entry.arguments[index]), ())
        )
    for first, *others in results_in.values():
        summary.overlapping_results.extend((first, other) for other in others)
