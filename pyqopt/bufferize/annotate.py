"""Writes the analysis's decisions into the IR as attributes, for tests to check."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import count

from pyqopt.bufferize.analysis import Analysis
from pyqopt.bufferize.conflicts import NotWritable, ReadAfterWrite
from pyqopt.bufferize.driver import analyze
from pyqopt.bufferize.functions import ACCESS
from pyqopt.bufferize.rules import is_tensor
from pyqopt.bufferize.state import State, Summary
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import UNIT, ArrayAttr, IntegerAttr, Op, StringAttr, Use, Value

_ACCESS_NAMES = ("none", "read", "write", "read-write")


def annotate_analysis(root: Op, state: State, with_conflicts: bool) -> list[Analysis]:
    """Decide everything, and change nothing but attributes."""
    analyses = [unit.analysis for unit in analyze(root, state) if unit.analysis]
    for analysis in analyses:
        analysis.check_decisions()
        annotate_decisions(analysis)
    if with_conflicts:
        annotate_conflicts(analyses)
    return analyses


def annotate_decisions(analysis: Analysis) -> None:
    for op in analysis.ops:
        words = [
            str(analysis.is_in_place(Use(op, index))).lower() if is_tensor(operand) else "none"
            for index, operand in enumerate(op.operands)
        ]
        if any(map(is_tensor, op.operands)):
            op.attributes["__inplace_operands_attr__"] = ArrayAttr(map(StringAttr, words))
        if isinstance(op, FunctionLike) and op in analysis.state.summaries:
            _annotate_summary(op, analysis.state.summaries[op], analysis)


def _annotate_summary(function: FunctionLike, summary: Summary, analysis: Analysis) -> None:
    attributes = function.argument_attributes
    for index in summary.aliasing_results:
        access = _ACCESS_NAMES[(index in summary.read) + 2 * (index in summary.written)]
        attributes[index][ACCESS] = StringAttr(access)
    function.argument_attributes = attributes
    for each in function.returns:
        origins = map(analysis.origin, each.operands)
        positions = [
            v.index if is_tensor(v) and v.owner is function.body.block else -1 for v in origins
        ]
        if max(positions, default=-1) >= 0:
            each.attributes["__equivalent_func_args__"] = ArrayAttr(map(IntegerAttr, positions))


def _mark(value: Value, label: str) -> None:
    owner = value.owner
    op = owner if isinstance(owner, Op) else owner.parent_op
    assert op is not None
    op.attributes[f"{label}: {'result' if op is owner else 'bbArg'} {value.index}]"] = UNIT


def annotate_conflicts(analyses: Iterable[Analysis]) -> None:
    conflicts, read_only = count(), count()
    for analysis in analyses:
        for conflict in analysis.conflicts.values():
            match conflict:
                case ReadAfterWrite(definition, write, read):
                    label = f"C_{next(conflicts)}"
                    write.op.attributes[f"{label}[CONFL-WRITE: {write.index}]"] = UNIT
                    read.op.attributes[f"{label}[READ: {read.index}]"] = UNIT
                    _mark(definition, f"{label}[DEF")
                case NotWritable(values):
                    for value in values:
                        _mark(value, f"W_{next(read_only)}[NOT-WRITABLE")


def _members_in_order(analysis: Analysis) -> dict[Value, list[Value]]:
    """Upstream's tests expect a set to list each result ahead of the operand that it joined."""
    members: dict[Value, list[Value]] = {}
    for use in analysis.in_place:
        for alias in analysis.state.rule(use.op).aliases(use.index):
            newer, older = (members.setdefault(v, [v]) for v in (alias.value, use.value))
            if newer is not older:
                newer += older
                members.update(dict.fromkeys(older, newer))
    return members


def annotate_alias_sets(analysis: Analysis, names: Mapping[Value, str]) -> None:
    members = _members_in_order(analysis)

    def sets(values: Iterable[Value]) -> ArrayAttr:
        groups = [members.get(value, [value]) for value in values if is_tensor(value)]
        return ArrayAttr(ArrayAttr(StringAttr(names[v]) for v in group) for group in groups)

    for op in analysis.ops:
        if (results := sets(op.results)).items:
            op.attributes["__opresult_alias_set_attr__"] = results
        regions = [[sets(block.arguments) for block in region.blocks] for region in op.regions]
        if any(block.items for region in regions for block in region):
            op.attributes["__bbarg_alias_set_attr__"] = ArrayAttr(map(ArrayAttr, regions))
