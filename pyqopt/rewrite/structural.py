"""Converts the ops that only forward values: functions, calls, control flow and containers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from pyqopt import ir
from pyqopt.dialects.functions import Attributes, CallLike, FunctionAddress, FunctionLike
from pyqopt.dialects.interfaces import DestinationStyle, LoopLike, RegionBranch
from pyqopt.ir import Block, Op, Type, Value
from pyqopt.ir.schema import Field
from pyqopt.rewrite.converter import Converter
from pyqopt.rewrite.type_converter import TypeConverter

structural = ir.Interface[Callable[[Any, Converter], None]]("conversion")
"""How an op that means the same for any type takes converted ones, or else is left as it is.

These are MLIR's structural type conversions. An entry also converts the op's terminators.
"""


def _repeated(
    attributes: Sequence[Attributes], old: Sequence[Type], types: TypeConverter
) -> list[Attributes]:
    return [each for each, type in zip(attributes, old, strict=True) for _ in types.parts(type)]


@structural.of(FunctionLike)
def convert_function(op: FunctionLike, rw: Converter) -> None:
    """Convert a signature. If an argument or result is split, each part keeps its attributes."""
    old, types = op.function_type, rw.types
    if not any(map(types.changes, (*old.inputs, *old.results))):
        return
    arguments = _repeated(op.argument_attributes, old.inputs, types)
    results = _repeated(op.result_attributes, old.results, types)
    op.function_type = ir.FunctionType(types.all(old.inputs), types.all(old.results))
    op.argument_attributes, op.result_attributes = arguments, results
    rw.modified(op)
    if not op.is_declaration:
        rw.convert_arguments(op.body.block, range(len(old.inputs)))
    for each in op.returns:
        rw.convert_operands(each)


@structural.of(CallLike)
def convert_call(op: CallLike, rw: Converter) -> None:
    sides = {"arg_attrs": op.passed, "res_attrs": op.results}
    if not any(rw.types.changes(value.type) for value in (*op.operands, *op.results)):
        return
    if (callee := op.target(rw.symbols)) is not None and not callee.is_registered:
        return
    for key, values in sides.items():
        if isinstance(stored := op.properties.get(key), ir.ArrayAttr):
            pairs = zip(stored.items, values, strict=False)
            spread = [each for each, value in pairs for _ in rw.types.parts(value.type)]
            op.properties[key] = ir.ArrayAttr(spread)
    rw.convert_operands(op)
    rw.convert_results(op)


@structural.of(FunctionAddress)
def convert_function_address(op: FunctionAddress, rw: Converter) -> None:
    rw.convert_results(op)


@structural.of(RegionBranch)
def convert_region_branch(op: RegionBranch, rw: Converter) -> None:
    """What flows through the op is converted. Bounds, conditions and induction variables stay."""
    flows = [(use, value) for use, value in op.flows() if rw.types.changes(value.type)]
    types = {value.type for _, value in flows}.union(op.result_types)
    # A parallel loop combines each result in one region, or writes slices of it.
    if isinstance(op, LoopLike) and op.is_parallel and None in map(rw.types.one, types):
        return
    if isinstance(op, DestinationStyle) and not all(keeps_form(each, rw.types) for each in types):
        return
    uses: dict[Op, set[int]] = defaultdict(set)
    arguments: dict[Block, set[int]] = defaultdict(set)
    for use, value in flows:
        uses[use.op].add(use.index)
        if isinstance(value.owner, Block):
            arguments[value.owner].add(value.index)
    for block, indices in arguments.items():
        rw.convert_arguments(block, indices)
    rw.convert_results(op)
    for user, indices in uses.items():
        rw.convert_operands(user, indices)


def keeps_form(type: Type, types: TypeConverter) -> bool:
    """Whether it becomes one type; for a tensor or memref, the same but for its elements."""
    if not isinstance(type, ir.AnyTensorType | ir.AnyMemRefType):
        return types.one(type) is not None
    element = types.one(type.element)
    return element is not None and types.one(type) is type.with_element(element)


def _free_places(
    op: Op, fields: Sequence[Field], values: Sequence[Value], types: TypeConverter
) -> set[int] | None:
    """The positions of the values whose fields do not fix their type, as `index` fields do.

    None if one of those values converts to something that the op cannot take.
    """
    places: set[int] = set()
    for field in fields:
        for index in range(*op.schema.span(field, op)) if field.fixed_type is None else ():
            old = values[index].type
            if not (keeps_form(old, types) and field.accepts(types.parts(old)[0])):
                return None
            places.add(index)
    return places


def pass_through(op: Op, rw: Converter, *, has_element_arguments: bool = False) -> None:
    """The entry of an op that holds or moves elements without looking at them.

    Its regions yield elements, and take indices unless it `has_element_arguments`.
    """
    if not any(rw.types.changes(value.type) for value in (*op.operands, *op.results)):
        return
    operands = _free_places(op, op.schema.operands, op.operands, rw.types)
    results = _free_places(op, op.schema.results, op.results, rw.types)
    if operands is None or results is None:
        return
    rw.convert_operands(op, operands)
    rw.convert_results(op, results)
    for block in [block for region in op.regions for block in region.blocks]:
        if has_element_arguments:
            rw.convert_arguments(block)
        rw.convert_operands(block.terminator)
