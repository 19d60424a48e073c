"""The base of types and attributes: immutable, interned, and able to print themselves."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.ir.interning import intern as _intern
from pyqopt.ir.sizes import DataLayout


class Interned:
    """An immutable record with one instance for each set of fields, so equality is identity."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]] = ()
    _instances: ClassVar[dict[tuple[object, ...], Any]]

    def __init_subclass__(cls) -> None:
        cls._instances = {}

    if TYPE_CHECKING:

        @classmethod
        def intern(cls, *fields: object) -> Self: ...

    else:
        intern = classmethod(_intern)

    @property
    def fields(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in self.__match_args__])

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), self.fields


class Attribute(Interned):
    """A compile-time value. Types, affine maps and locations are attributes too."""

    __slots__ = ()

    def print(self, out: AsmPrinter) -> str:
        """The MLIR text; nested attributes go through `out`, which may use an alias."""
        raise NotImplementedError

    def print_short(self, out: AsmPrinter) -> str:
        """The text inside an array or a memref type, where `i64` and `f64` are implied."""
        return out.attribute(self)

    def alias_stem(self) -> str | None:
        """The name under which a printed file defines this attribute once, if it does."""
        return None

    def __str__(self) -> str:
        return self.print(AsmPrinter())

    def __repr__(self) -> str:
        return str(self)


class Type(Attribute):
    """The type of a value."""

    __slots__ = ()

    def element_layout(self, index_width: int) -> DataLayout | None:
        """How it lies in a buffer, if that is known: MLIR's `DataLayoutTypeInterface`."""
        return None


def replace_parts(attribute: Attribute, replace: Callable[[Attribute], Attribute]) -> Attribute:
    """Rebuild `attribute`, applying `replace` to the types and attributes directly in it."""

    def rebuilt(field: object) -> object:
        if isinstance(field, Attribute):
            return replace(field)
        if isinstance(field, tuple):
            return tuple(rebuilt(each) for each in field)
        return field

    old = attribute.fields
    new = tuple(rebuilt(field) for field in old)
    return attribute if new == old else type(attribute)(*new)


def replace_nested(attribute: Attribute, replace: Callable[[Attribute], Attribute]) -> Attribute:
    """Rebuild `attribute`, applying `replace` to everything in it, innermost first."""
    return _replace_once(attribute, replace, {})


def _replace_once(
    attribute: Attribute,
    replace: Callable[[Attribute], Attribute],
    done: dict[Attribute, Attribute],
) -> Attribute:
    """Aliases let a small file share a part any number of times."""
    if attribute not in done:
        inner = replace_parts(attribute, lambda part: _replace_once(part, replace, done))
        done[attribute] = replace(inner)
    return done[attribute]
