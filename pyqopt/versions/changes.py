"""The kinds of change that recur. Each function adds the rules for one."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pyqopt import ir
from pyqopt.ir import Attribute, Op
from pyqopt.ir.field_checks import verify_fields
from pyqopt.syntax import Parser
from pyqopt.syntax.codecs import IntsCodec, SyntaxCodec
from pyqopt.syntax.formats import parser_for
from pyqopt.syntax.version_rules import Clause, Newer, downgrades, forms, not_in_19, upgrades
from pyqopt.versions.edits import Kind, integers_in, make_discardable, recast, variant

# Reading.


def read_as(name: str, op_class: type[Op], *, newer: bool = False) -> None:
    """Read the custom form of this class after `name`."""

    @forms.of(name, newer=newer)
    def parse(p: Parser) -> Op:
        own = parser_for(op_class)
        assert own is not None
        return own(p)


def renamed(names: Mapping[str, type[Op]]) -> None:
    """Read each old name, in both forms, as the op of this class."""
    for name, op_class in names.items():
        read_as(name, op_class)

        @upgrades.of(name)
        def rename(op: Op, op_class: type[Op] = op_class) -> bool:
            recast(op, op_class)
            return True


def former(name: str, declaration: type[Kind]) -> Callable[[Callable[[Kind], object]], None]:
    """Read a dropped op by this declaration; the decorated function then replaces it."""
    op_class = variant(declaration, name)
    read_as(name, op_class)

    def attach(convert: Callable[[Kind], object]) -> None:
        @upgrades.of(name)
        def check_and_convert(op: Op) -> bool:
            declared = recast(op, op_class)
            verify_fields(declared)
            convert(declared)
            return True

    return attach


def added_after_22(declaration: type[Newer], *names: str) -> None:
    """Read these ops by this declaration, and keep them as written."""
    for name in names:
        op_class = variant(declaration, name)
        read_as(name, op_class, newer=True)

        @upgrades.of(name, newer=True)
        def declare(op: Op, op_class: type[Op] = op_class) -> bool:
            return not isinstance(op, op_class) and bool(recast(op, op_class))


def kept_as_written(declaration: type[Op], name: str) -> None:
    """Read the custom form of an op that stays unknown to passes, as it is in generic form."""
    read_as(name, variant(declaration, name, is_registered=False), newer=True)


def keyword_clauses(spelling: str, **codecs: Any) -> Clause:
    """Reads each property that is there, in order; `spelling` is "=" or "()"."""

    def read(p: Parser) -> dict[str, Attribute]:
        found = {}
        for key, codec in codecs.items():
            if p.accept(key):
                assert isinstance(codec, SyntaxCodec)
                p.expect(spelling[0])
                found[key] = codec.encode(codec.parse(p))
                p.expect(*spelling[1:])
        return found

    return read


def properties_after_22(names: Iterable[str], *keys: str) -> None:
    """Read these properties as the discardable attributes that they are in MLIR 22."""
    upgrades.of(*names, newer=True)(lambda op: make_discardable(op, keys))


_ONCE_MINUS_ONE = ("static_sizes", "static_low", "static_high")
"""The lists in which MLIR 15 marks a dynamic entry by -1."""


def dense_arrays_since_16(*names: str) -> None:
    """Read `[1, 2]` and `dense<[1, 2]>` where these ops now have `array<i64: 1, 2>`."""

    @upgrades.of(*names)
    def convert(op: Op) -> bool:
        before = dict(op.properties)
        for key, field in op.schema.properties.items():
            old = before.get(key)
            if isinstance(field.codec, IntsCodec) and not isinstance(old, ir.DenseArrayAttr):
                numbers = integers_in(old)
                if numbers is not None:
                    if key in _ONCE_MINUS_ONE:
                        numbers = [ir.DYNAMIC if each == -1 else each for each in numbers]
                    op.properties[key] = field.codec.encode(numbers)
        return op.properties != before


# Printing for MLIR 19.


def printed_in_19_as(name: str, op_class: type[Op]) -> None:
    downgrades.of(name)(lambda op: recast(op, op_class))


def lacking_in_19(*names: str) -> None:
    """Refuse to print these ops."""

    @downgrades.of(*names)
    def refuse(op: Op) -> None:
        raise not_in_19(op)


def hints_after_19(names: Iterable[str], key: str) -> None:
    """Leave a property out. It only promises or advises, so that is safe."""
    downgrades.of(*names)(lambda op: op.properties.pop(key, None))


def properties_after_19(names: Iterable[str], *keys: str) -> None:
    """Print these properties as discardable attributes, which MLIR 19 keeps."""
    downgrades.of(*names)(lambda op: make_discardable(op, keys))
