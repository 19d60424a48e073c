"""The vocabulary of an op declaration: field annotations, `field` and `inferred`.

The annotation classes tell a type checker what reading and writing a field gives and takes.
At run time `accessors.py` replaces each field by a property.
"""

from __future__ import annotations

from collections.abc import Sequence
from types import GenericAlias, UnionType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar, get_args

from pyqopt.ir.compiled import T
from pyqopt.ir.constraints import Constraint, TypeRule
from pyqopt.ir.interned import Attribute, Type

if TYPE_CHECKING:
    from pyqopt.ir.core import Block, Region, Value

A = TypeVar("A")

REQUIRED = object()


class Codec:
    """How an attribute field is checked, and converted to and from a plain Python value."""

    description = "any attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return True

    def encode(self, value: Any) -> Attribute:
        attribute: Attribute = value
        return attribute

    def decode(self, attribute: Any) -> Any:
        return attribute


def describe_classes(classes: Any) -> str:
    members = [each.__name__ for each in get_args(classes) or [classes] if each is not type(None)]
    return " or ".join(members)


class InstanceCodec(Codec):
    """The codec of a property whose annotation names attribute classes."""

    def __init__(self, classes: type | UnionType) -> None:
        self.classes = classes
        self.description = describe_classes(classes)

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, self.classes)


class Annotation:
    kind: ClassVar[str]
    arity: ClassVar[str] = "one"

    def __class_getitem__(cls, item: object) -> GenericAlias:
        return GenericAlias(cls, item)


class Operand(Annotation, Generic[T]):
    kind = "operand"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Value[T]: ...
        def __set__(self, op: object, value: Value) -> None: ...


class OptOperand(Annotation, Generic[T]):
    kind, arity = "operand", "optional"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Value[T] | None: ...
        def __set__(self, op: object, value: Value | None) -> None: ...


class Operands(Annotation, Generic[T]):
    kind, arity = "operand", "many"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> list[Value[T]]: ...
        def __set__(self, op: object, value: Sequence[Value]) -> None: ...


class Result(Annotation, Generic[T]):
    """Reading gives the value; the constructor takes its type."""

    kind = "result"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Value[T]: ...
        def __set__(self, op: object, value: Type) -> None: ...


class OptResult(Annotation, Generic[T]):
    kind, arity = "result", "optional"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Value[T] | None: ...
        def __set__(self, op: object, value: Type | None) -> None: ...


class Results(Annotation, Generic[T]):
    kind, arity = "result", "many"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> list[Value[T]]: ...
        def __set__(self, op: object, value: Sequence[Type]) -> None: ...


class Attr(Annotation, Generic[A]):
    """A property: `Attr[ArrayAttr]` holds the attribute, `Attr[int] = field(INT)` an int."""

    kind = "attr"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> A: ...
        def __set__(self, op: object, value: A) -> None: ...


class Body(Annotation):
    """A region. With `field(default=None)`, the constructor makes an empty one."""

    kind = "region"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Region: ...
        def __set__(self, op: object, value: Region) -> None: ...


class Bodies(Annotation):
    kind, arity = "region", "many"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Sequence[Region]: ...
        def __set__(self, op: object, value: Sequence[Region]) -> None: ...


class Successor(Annotation):
    kind = "successor"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Block: ...
        def __set__(self, op: object, value: Block) -> None: ...


class Successors(Annotation):
    kind, arity = "successor", "many"
    if TYPE_CHECKING:

        def __get__(self, op: object, owner: object) -> Sequence[Block]: ...
        def __set__(self, op: object, value: Sequence[Block]) -> None: ...


class FieldOptions:
    def __init__(
        self,
        check: Constraint | Codec | None = None,
        type: TypeRule | Type | None = None,
        key: str = "",
        default: object = REQUIRED,
        stored: bool = False,
        in_constructor: bool = True,
        implied: TypeRule | Type | None = None,
    ) -> None:
        self.implied = implied
        self.check = check
        self.type = type
        self.key = key
        self.default = default
        self.stored = stored
        self.in_constructor = in_constructor


def field(
    check: Constraint | Codec | None = None,
    *,
    type: TypeRule | Type | None = None,
    implied: TypeRule | Type | None = None,
    key: str = "",
    default: object = REQUIRED,
    stored: bool = False,
    kw_only: bool = False,
) -> Any:
    """Say more about a field than its annotation can.

    `check` is a constraint for a value, or a codec for a property. `type` fixes a value's type
    or derives it from another field, so that the syntax can leave it out. `implied` does so only
    for the syntax, where the op's own `verify` checks the type. `key` is a property's name in
    the IR, where that differs. A property with a `default` may be absent; if `stored`, the
    default is written into the op, and so shows in generic form. A `kw_only` field is skipped
    when positional arguments are matched.
    """
    return FieldOptions(check, type, key, default, stored, not kw_only, implied)


def inferred(
    type: TypeRule | Type, check: Constraint | None = None, *, init: Literal[False] = False
) -> Any:
    """A result whose type is fixed or derived, and so is not an argument of the constructor."""
    return FieldOptions(check, type, in_constructor=init)
