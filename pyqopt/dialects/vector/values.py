"""Ops that build vectors, take them apart, reduce them and print them."""

import math
from collections.abc import Sequence
from typing import Any, Self

from pyqopt import ir
from pyqopt.dialects.arith.flags import Flags, fastmath_field
from pyqopt.ir import (
    DYNAMIC,
    Attr,
    IndexType,
    Op,
    Operand,
    Operands,
    OptOperand,
    Result,
    Type,
    Value,
    VectorType,
    field,
    inferred,
)
from pyqopt.syntax import DialectEnum, Parser, Printer, join_mixed, split_mixed
from pyqopt.syntax.codecs import INTS, STRING

POISON_INDEX = -1
"""A position that makes the result poison."""

_PUNCTUATION = DialectEnum("vector.punctuation", "no_punctuation newline comma open close".split())
_FLOAT_KINDS = ("minnumf", "maxnumf", "minimumf", "maximumf")
_KIND = DialectEnum(
    "vector.kind", [*"add mul minui minsi maxui maxsi and or xor".split(), *_FLOAT_KINDS]
)
_PRINTABLE = ir.Constraint(
    "a vector, integer, index or float",
    lambda type: isinstance(type, VectorType) or ir.bit_width(type) is not None,
)


def vector_dims(type: Type) -> list[tuple[int, bool]]:
    """Each dimension's size and whether it is scalable; a scalar has none."""
    return list(zip(type.shape, type.scalable, strict=True)) if isinstance(type, VectorType) else []


def broadcast_problem(source: Type, target: VectorType) -> str | None:
    """Why `source` cannot be broadcast to `target`."""
    if not isinstance(source, VectorType):
        return None if source is target.element else "source type is not a vector"
    if source.rank > target.rank:
        return "source rank higher than destination rank"
    trailing = vector_dims(target)[target.rank - source.rank :]
    for dims in zip(vector_dims(source), trailing, strict=True):
        if dims[0] not in ((1, False), dims[1]):
            ours, theirs = (f"[{size}]" if scalable else size for size, scalable in dims)
            return f"dimension mismatch ({ours} vs. {theirs})"
    return None


def _verify_same_element(op: Op, operand: Value, result: Value) -> None:
    if ir.element_type(operand.type) is not ir.element_type(result.type):
        raise op.error("failed to verify that source operand and result have same element type")


class Broadcast(Op, name="vector.broadcast", traits=[ir.Pure]):
    """Repeats a scalar or a vector along new leading dimensions, and along those of size 1."""

    source: Operand
    vector: Result[VectorType]
    syntax = "$source attr-dict `:` type($source) `to` type($vector)"

    def verify(self) -> None:
        _verify_same_element(self, self.source, self.vector)
        if problem := broadcast_problem(self.source.type, self.vector.type):
            raise self.error(problem)


def part_type(vector: VectorType, depth: int) -> Type:
    """The type of what a position with `depth` entries selects."""
    if depth >= vector.rank:
        return vector.element
    return VectorType(vector.shape[depth:], vector.element, vector.scalable[depth:])


class _PositionFields:
    """Each op declares these itself, since they follow its other operands."""

    dynamic_position: Any
    static_position: Any


class Positioned(Op, _PositionFields):
    """The base of `vector.extract` and `vector.insert`, which select a part of a vector."""

    @property
    def position(self) -> list[Value | int]:
        return join_mixed(self.dynamic_position, self.static_position)

    @position.setter
    def position(self, items: Sequence[Value | int]) -> None:
        self.dynamic_position, self.static_position = split_mixed(items)

    def _verify_position(self, whole: VectorType, part: Type) -> None:
        statics = self.static_position
        if statics.count(DYNAMIC) != len(self.dynamic_position):
            raise self.error("mismatch between dynamic and static positions")
        if len(statics) > whole.rank:
            raise self.error("expected position attribute of rank no greater than vector rank")
        for number, (index, size) in enumerate(zip(statics, whole.shape, strict=False), 1):
            if index not in (DYNAMIC, POISON_INDEX) and not 0 <= index < size:
                raise self.error(
                    f"expected position attribute #{number} to be a non-negative integer smaller "
                    "than the corresponding vector dimension or poison (-1)"
                )
        expected = part_type(whole, len(statics))
        # A scalar may be spelled as a vector of one element.
        if part is not expected and not (
            expected is whole.element and part in (VectorType((1,), expected), whole.with_shape(()))
        ):
            raise self.error(f"expected the position to select '{part}', but got '{expected}'")


class Extract(Positioned, name="vector.extract", traits=[ir.Pure]):
    """The element or the smaller vector at a position."""

    source: Operand[VectorType]
    dynamic_position: Operands[IndexType]
    static_position: Attr[Sequence[int]] = field(INTS)
    result: Result
    syntax = (
        "$source `` mixed($dynamic_position, $static_position) attr-dict "
        "`:` type($result) `from` type($source)"
    )

    @classmethod
    def build(cls, source: Value[Any], position: Sequence[Value | int]) -> Self:
        values, statics = split_mixed(position)
        return cls(source, values, statics, part_type(source.type, len(position)))

    def verify(self) -> None:
        self._verify_position(self.source.type, self.result.type)


class Insert(Positioned, name="vector.insert", traits=[ir.Pure]):
    """A vector with the element or the smaller vector at a position replaced."""

    value_to_store: Operand
    dest: Operand[VectorType]
    dynamic_position: Operands[IndexType]
    static_position: Attr[Sequence[int]] = field(INTS)
    result: Result[VectorType] = inferred(ir.like("dest"))
    syntax = (
        "$value_to_store `,` $dest mixed($dynamic_position, $static_position) attr-dict "
        "`:` type($value_to_store) `into` type($dest)"
    )

    @classmethod
    def build(cls, value: Value, dest: Value, position: Sequence[Value | int]) -> Self:
        values, statics = split_mixed(position)
        return cls(value, dest, values, statics)

    def verify(self) -> None:
        self._verify_position(self.dest.type, self.value_to_store.type)


class ShapeCast(Op, name="vector.shape_cast", traits=[ir.Pure]):
    """The same elements in the same order, under another shape."""

    source: Operand[VectorType]
    result: Result[VectorType]
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if source.element is not result.element:
            raise self.error("has different source and result element types")
        for noun, ours, theirs in (
            ("elements", source.num_elements, result.num_elements),
            ("scalable dims", sum(source.scalable), sum(result.scalable)),
        ):
            if ours != theirs:
                raise self.error(
                    f"has different number of {noun} at source ({ours}) and result ({theirs})"
                )


class FromElements(Op, name="vector.from_elements", traits=[ir.Pure]):
    """A vector of the given elements, in row-major order."""

    elements: Operands = field(type=ir.element_of("dest"))
    dest: Result[VectorType]
    syntax = "$elements attr-dict `:` type($dest)"

    def verify(self) -> None:
        if any(self.dest.type.scalable):
            raise self.error(f"result #0 must be fixed-length vector, but got '{self.dest.type}'")
        if len(self.operands) != math.prod(self.dest.type.shape):
            raise self.error("failed to verify that operand types match result element type")


class Reduction(Op, name="vector.reduction", traits=[ir.Pure]):
    """Combines the elements of a vector of at most one dimension, and `acc` if it is given."""

    kind: Attr[str] = field(_KIND)
    vector: Operand[VectorType]
    dest: Result
    acc: OptOperand = field(type=ir.like("dest"), default=None)
    fastmath: Attr[Flags] = fastmath_field()
    syntax = (
        "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict "
        "`:` type($vector) `into` type($dest)"
    )

    def verify(self) -> None:
        _verify_same_element(self, self.vector, self.dest)
        type, kind = self.dest.type, self.kind
        if self.vector.type.rank > 1:
            raise self.error(f"unsupported reduction rank: {self.vector.type.rank}")
        if kind not in ("add", "mul") and (kind in _FLOAT_KINDS) != isinstance(type, ir.FloatType):
            raise self.error(f"unsupported reduction type '{type}' for kind '{kind}'")


class Print(Op, name="vector.print"):
    """Prints a value, a string or a punctuation mark to standard output."""

    source: OptOperand = field(_PRINTABLE, default=None)
    punctuation: Attr[str] = field(_PUNCTUATION, default="newline", stored=True)
    string_literal: Attr[str | None] = field(STRING, key="stringLiteral", default=None)

    def verify(self) -> None:
        if self.string_literal is not None and (self.operands or self.punctuation != "newline"):
            raise self.error(
                "failed to verify that `source` or `punctuation` are not set when printing strings"
            )

    @classmethod
    def parse(cls, p: Parser) -> Op:
        # The results of the next op also start with `%`.
        sources = p.typed_operands() if p.at_operand and p.peek() == ":" else []
        punctuation, literal = "newline", None
        while p.token in ("str", "punctuation"):
            if p.keyword() == "str":
                literal = p.string()
            else:
                punctuation = _PUNCTUATION.parse(p)
        return cls(next(iter(sources), None), punctuation, literal).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        text = f" {out.typed_operands(self.operands)}" if self.operands else ""
        if self.string_literal is not None:
            text += f" str {ir.quote(self.string_literal)}"
        if self.punctuation != "newline":
            text += f" punctuation <{self.punctuation}>"
        return text + out.attr_dict(self, self.schema.properties)
