"""The builtin types by which the interpreter holds the values of dialects' types."""

from __future__ import annotations

from functools import cache

from pyqopt import ir
from pyqopt.ir import Type


@cache
def represented(type: Type) -> Type:
    """`type`, with its `representation` in the place of a dialect's type or element type."""
    if isinstance(type, ir.DialectType):
        builtin = type.representation()
        return type if builtin is None else represented(builtin)
    if isinstance(type, ir.ContainerType):
        element = represented(type.element)
        # Run-time values have no elements that are themselves arrays of another shape.
        return type if isinstance(element, ir.ContainerType) else type.with_element(element)
    return type
