"""What an op declaration can demand of a value's type."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyqopt.ir.interned import Type
from pyqopt.ir.types import (
    I1,
    INDEX,
    FloatType,
    IntegerType,
    TensorType,
    UnrankedTensorType,
    VectorType,
    element_type,
    with_element_type,
)


class Constraint:
    """A set of types; `description` completes "operand #0 must be ..."."""

    def __init__(self, description: str, accepts: Callable[[Any], object]) -> None:
        self.description = description
        self.accepts = accepts

    def __or__(self, other: Constraint) -> Constraint:
        return Constraint(
            f"{self.description} or {other.description}",
            lambda type: self.accepts(type) or other.accepts(type),
        )


def scalar_or_container(scalar: Constraint, description: str) -> Constraint:
    """The scalar types, and vectors and tensors of them."""

    def accepts(type: Type) -> object:
        is_container = isinstance(type, VectorType | TensorType | UnrankedTensorType)
        return scalar.accepts(element_type(type) if is_container else type)

    return Constraint(description, accepts)


SIGNLESS = Constraint("signless integer", lambda t: isinstance(t, IntegerType) and not t.signedness)
SIGNLESS_OR_INDEX = SIGNLESS | Constraint("index", lambda t: t is INDEX)
FLOAT = Constraint("floating-point", lambda t: isinstance(t, FloatType))
BOOL_LIKE = scalar_or_container(Constraint("i1", lambda t: t is I1), "bool-like")
INTEGER_LIKE = scalar_or_container(SIGNLESS_OR_INDEX, "signless-integer-like")
FIXED_INTEGER_LIKE = scalar_or_container(SIGNLESS, "signless-fixed-width-integer-like")
FLOAT_LIKE = scalar_or_container(FLOAT, "floating-point-like")


class TypeRule:
    """Derives a field's type from the type of the field `source`.

    If `source` is variadic the rule maps over it; an attribute gives its own type.
    """

    def __init__(
        self, source: str, derive: Callable[[Any], Type] | None = None, description: str = ""
    ) -> None:
        self.source = source
        self.derive = derive
        self.description = description or f"the type of '{source}'"


def like(source: str) -> TypeRule:
    return TypeRule(source)


def element_of(source: str) -> TypeRule:
    return TypeRule(source, element_type, f"the element type of '{source}'")


def bool_like(source: str) -> TypeRule:
    description = f"an i1 type with the shape of '{source}'"
    return TypeRule(source, lambda type: with_element_type(type, I1), description)
