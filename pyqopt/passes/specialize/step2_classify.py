"""Step 2: decide whether an op can run on padded tensors, and what it needs for that.

The lanes added at the high end of an axis are its *tail*. `families` has the rule of each kind of
op; this module has what holds for all of them.
"""

from __future__ import annotations

from pyqopt import ir
from pyqopt.analysis.effects import is_effect_free
from pyqopt.dialects import cf, linalg
from pyqopt.ir import Op, TensorType, Type, Value
from pyqopt.passes.specialize.families import Rule, Site, Unsupported, family
from pyqopt.passes.specialize.growth import never_shrinks
from pyqopt.passes.specialize.step1_normalize import Shapes


def tensors_of(op: Op) -> list[Value]:
    values = dict.fromkeys([*op.values_read, *op.results])
    return [value for value in values if isinstance(value.type, TensorType)]


def symbols_of(op: Op, shapes: Shapes) -> frozenset[str]:
    extents = (extent for value in tensors_of(op) for extent in shapes.extents(value))
    return frozenset(name for extent in extents if extent for name in extent.variables)


def classify(op: Op, shapes: Shapes) -> Rule:
    """Raises `Unsupported` for an op that has to see tensors of their true size."""
    rule_for = family.get(op)
    if not (is_effect_free(op) or (symbols_of(op, shapes) and _only_asserts(op))):
        raise Unsupported("it may have side effects")
    if rule_for is None:
        raise Unsupported("there is no rule for padding this op")
    if any(isinstance(type, ir.UnrankedTensorType) for type in op.operand_types + op.result_types):
        raise Unsupported("it works on an unranked tensor")
    site = Site(op, shapes)
    for value in tensors_of(op):
        _check_extents(value, site)
    return rule_for(op, site)


def _only_asserts(op: Op) -> bool:
    """Whether it is a loop nest whose only effects are assertions, which can be guarded."""
    return isinstance(op, linalg.Structured) and all(
        isinstance(each, cf.Assert) or is_effect_free(each) for each in op.body.block.ops
    )


def _check_extents(value: Value, site: Site) -> None:
    type = value.type
    assert isinstance(type, TensorType)
    for axis, extent in enumerate(site.shapes.extents(value)):
        if extent is None:
            raise site.unsupported(value, axis, "its extent is unknown")
        if not never_shrinks(extent, site.shapes.symbols):
            raise site.unsupported(value, axis, f"its extent {extent} may shrink as a symbol grows")
        site.require(extent, lambda size: size >= 1, value, axis, "its size is below 1")
        site.require(extent, lambda size: size < 2**63, value, axis, "its size overflows")
        if extent.variables and not (type.encoding is None and _has_zero(type.element)):
            raise site.unsupported(value, axis, f"'{type}' cannot be padded")


def _has_zero(element: Type) -> bool:
    """Whether `arith.constant` can make a zero of this type."""
    if isinstance(element, ir.FloatType):
        return bool(element.format.sign_bit)
    is_integer = isinstance(element, ir.IntegerType | ir.IndexType)
    return is_integer and not getattr(element, "signedness", "") and bool(ir.bit_width(element))
