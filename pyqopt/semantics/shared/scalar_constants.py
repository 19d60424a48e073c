"""Computes elementwise ops whose operands are constants: scalars, splats or dense."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyqopt import ir
from pyqopt.analysis.constants import constant_of, scalar_or_splat
from pyqopt.ir import Attribute, DenseAttr, FloatAttr, IntegerAttr, Op, Type, Value

Scalar = IntegerAttr | FloatAttr


def is_poison(value: Value) -> bool:
    attribute = constant_of(value)
    return isinstance(attribute, ir.DialectAttr) and attribute.name == "ub.poison"


def integer_of(value: Value) -> int | None:
    """The signed value of an integer constant or splat."""
    attribute = scalar_or_splat(value)
    return attribute.value if isinstance(attribute, IntegerAttr) else None


def is_one(value: Value) -> bool:
    """Whether only the lowest bit is set, as in `true`."""
    attribute = scalar_or_splat(value)
    return isinstance(attribute, IntegerAttr) and attribute.unsigned == 1


def filled(number: float, type: Type) -> ir.TypedAttr | None:
    """The constant of `type` that holds `number` everywhere; None if its shape is not static."""
    element = ir.scalar_attr(number, ir.element_type(type))
    if not isinstance(type, ir.ContainerType):
        return element
    if isinstance(type, ir.ShapedType) and type.is_static:
        return DenseAttr.of([element], type)
    return None


def map_constants(
    operands: Sequence[Value], type: Type, function: Callable[[Sequence[Scalar]], Scalar | None]
) -> Attribute | None:
    """Apply `function` at each place; None if it gives None anywhere. Poison spreads."""
    constants = [constant_of(operand) for operand in operands]
    for operand, constant in zip(operands, constants, strict=True):
        if isinstance(constant, ir.DialectAttr) and is_poison(operand):
            return constant
    if None in constants:
        return None
    scalars = [each for each in constants if isinstance(each, IntegerAttr | FloatAttr)]
    if len(scalars) == len(constants):
        return function(scalars)
    dense = [c for c in constants if isinstance(c, DenseAttr) and ir.bit_width(c.type.element)]
    if len(dense) != len(constants) or not isinstance(type, ir.ShapedType) or not type.is_static:
        return None
    elements = []
    for index in range(1 if all(each.is_splat for each in dense) else type.num_elements or 0):
        element = function([each.element(index) for each in dense])
        if element is None:
            return None
        elements.append(element)
    return DenseAttr.of(elements, type)


def computed(
    op: Op, keep: Callable[[Sequence[Scalar], Scalar], bool] | None = None
) -> Attribute | None:
    """The constant result of an arith or math op; `keep` may refuse an element's result."""
    if not all(map(constant_of, op.operands)):
        return next((constant_of(each) for each in op.operands if is_poison(each)), None)
    # Most runs fold no constants, and need not load the arithmetic.
    from pyqopt.arithmetic import UndefinedBehavior, compute

    type = op.results[0].type
    element, predicate = ir.element_type(type), getattr(op, "predicate", "")

    def function(operands: Sequence[Scalar]) -> Scalar | None:
        try:
            result = compute(op.name, operands, element, predicate)
        except UndefinedBehavior:
            return None
        return result if result is None or keep is None or keep(operands, result) else None

    return map_constants(op.operands, type, function)
