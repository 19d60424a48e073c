"""Named ops, whose maps and body follow from their name, and the two simplest of them."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from pyqopt import ir
from pyqopt.dialects.linalg.indexing import Maps
from pyqopt.dialects.linalg.payload import TYPE_FN, Payload, PayloadError
from pyqopt.dialects.linalg.structured import (
    Segmented,
    element_of_operand,
    parse_operands,
    shape_of_operand,
    tensor_types,
)
from pyqopt.ir import AffineMap, Attr, Attribute, Op, Type, Value, field
from pyqopt.ir.locations import TokenLoc
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.errors import NoCustomForm

MEMOIZED_MAPS = "linalg.memoized_indexing_maps"
"""An attribute in which mlir-opt caches an op's maps. It shows only in generic form."""

_UNPRINTED = (MEMOIZED_MAPS, "indexing_maps", "kind")

_payloads: dict[tuple[object, ...], Payload] = {}
_pointwise_maps: dict[tuple[int, ...], Maps] = {}


class Named(Segmented):
    """A structured op with one init, whose body custom syntax leaves out."""

    fixed_inputs: ClassVar[int] = 2

    @classmethod
    def build(cls, inputs: Sequence[Value], inits: Sequence[Value], **fields: Any) -> Self:
        """Build one with its body, and a result if the init is a tensor."""
        op = cls(inputs, inits, outputs=tensor_types(inits), body=ir.Region(), **fields)
        op.complete()
        return op

    @property
    def arity(self) -> int:
        """How many inputs it must have."""
        return self.fixed_inputs

    def compute(self, payload: Payload) -> int:
        """Add the body's steps, and give the value to yield."""
        raise NotImplementedError

    def complete(self) -> None:
        """Give a new op what follows from its operands and properties."""
        self.regions = [self._payload().build(self.loc)]
        self.regions[0].parent = self

    def _payload(self) -> Payload:
        types = [element_of_operand(operand.type) for operand in self.operands]
        key = (type(self), *types, *self.properties.items())
        payload = _payloads.get(key)
        if payload is None or payload.warnings:
            payload = _payloads[key] = self._plan(types)
        return payload

    def _plan(self, types: list[Type]) -> Payload:
        for key, attribute in self.properties.items():
            declared = self.schema.properties.get(key)
            if declared and not declared.codec.accepts(attribute):
                raise PayloadError(
                    f"'{self.name}' op attribute '{key}' failed to satisfy constraint: "
                    f"{declared.codec.description}"
                )
        if len(types) != self.arity + 1:
            raise PayloadError(
                f"ods-gen generated region expects {self.arity + 1} args, got {len(types)}"
            )
        payload = Payload(types)
        try:
            payload.finish(self.compute(payload))
        finally:
            for warning in payload.warnings:
                ir.emit(ir.Diagnostic(ir.UNKNOWN_LOC, warning, "warning"))
        return payload

    def verify(self) -> None:
        if self.segments != (self.arity, 1):
            raise self.error(
                f"expected op with {self.arity} input{'s' * (self.arity > 1)} and 1 output"
            )

    @classmethod
    def parse_prefix(cls, p: Parser) -> dict[str, Attribute]:
        """The properties that are written before the attribute dictionary."""
        return {}

    def print_prefix(self, out: Printer) -> str:
        return ""

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start = p.pos - 1
        properties = cls.parse_prefix(p)
        attributes, inputs, inits = parse_operands(p)
        attributes |= p.attr_dict()
        segments = len(inputs), len(inits)
        op = cls.create(inputs + inits, p.arrow_types(), properties, (), (), segments)
        op.loc = TokenLoc(p.source, start)
        try:
            op.with_attributes(attributes).complete()
        except PayloadError as error:
            raise p.error(f"custom op '{cls.name}' {error}", start) from None
        return op

    def print(self, out: Printer) -> str:
        # Generic form may give a body to types for which the parser could not make one.
        try:
            with ir.collect_diagnostics():
                self._payload()
        except PayloadError:
            raise NoCustomForm from None
        return (
            f"{self.print_prefix(out)}{out.attr_dict(self, _UNPRINTED)}"
            f"{self.print_operands(out)}{out.arrow_types(self.result_types)}"
        )


class Pointwise(Named):
    """Visits each element of its init. An input has the same shape, or else rank 0."""

    fixed_inputs = 1

    @property
    def indexing_maps(self) -> Maps:
        ranks = tuple([len(shape_of_operand(operand.type)) for operand in self.operands])
        maps = _pointwise_maps.get(ranks)
        if maps is None:
            loops = ranks[-1]
            maps = tuple(AffineMap.projection(loops, range(rank and loops)) for rank in ranks)
            _pointwise_maps[ranks] = maps
        return maps


class Fill(Pointwise, name="linalg.fill"):
    """Sets every element to one scalar."""

    @property
    def value(self) -> Value:
        return self.operands[0]

    @property
    def init(self) -> Value[Any]:
        return self.operands[1]

    def compute(self, payload: Payload) -> int:
        return 0

    def verify(self) -> None:
        super().verify()
        type, element = self.value.type, element_of_operand(self.init.type)
        if type is element:
            return
        if isinstance(type, ir.AnyTensorType | ir.AnyMemRefType):
            raise self.error("expected op with scalar input")
        raise self.error(
            f"expected fill value type ('{type}') to match output element type ('{element}')"
        )


class Copy(Pointwise, name="linalg.copy"):
    """Copies each element, converting it to the init's element type."""

    cast: Attr[str] = field(TYPE_FN, default="cast_signed")

    @property
    def source(self) -> Value[Any]:
        return self.operands[0]

    @property
    def init(self) -> Value[Any]:
        return self.operands[1]

    def compute(self, payload: Payload) -> int:
        return payload.cast(0, payload.types[1], self.cast)


def fill(value: Value, init: Value) -> Fill:
    return Fill.build([value], [init])


def copy(source: Value, init: Value) -> Copy:
    return Copy.build([source], [init])
