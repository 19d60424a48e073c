"""Map, reduce, transpose and broadcast."""

from collections.abc import Iterable, Sequence
from typing import Self

from pyqopt import ir
from pyqopt.dialects.arith.flags import FASTMATH, NO_FLAGS
from pyqopt.dialects.linalg.indexing import Maps
from pyqopt.dialects.linalg.structured import (
    BodyBuilder,
    Structured,
    Yield,
    body_of,
    element_of_operand,
    parse_operands,
    shape_of_operand,
    tensor_types,
)
from pyqopt.ir import (
    AffineMap,
    Attr,
    Attribute,
    Block,
    Op,
    Operand,
    Operands,
    Region,
    Value,
    field,
    registry,
)
from pyqopt.ir.locations import TokenLoc
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import INTS, IntsCodec

Indexed = ir.TensorType | ir.MemRefType

_INDEXED = ir.Constraint(
    "ranked tensor of any type values or memref of any type values", lambda type: True
)


def _listed(numbers: Iterable[int]) -> str:
    return f"[{', '.join(map(str, numbers))}]"


def _shape(value: Value) -> tuple[int, ...]:
    return shape_of_operand(value.type)


class _Primitive(Structured):
    """Its results go without saying, and `list_key` names a list that follows the operands."""

    list_key = ""

    @classmethod
    def parse_head(cls, p: Parser) -> Self:
        """The op without its body."""
        attributes, inputs, inits = parse_operands(p)
        if cls.list_key:
            p.expect(cls.list_key, "=")
            attributes[cls.list_key] = INTS.encode(INTS.parse(p))
        op = cls.create(inputs + inits, tensor_types(inits), None, [Region()])
        return op.with_attributes(attributes | p.attr_dict())

    def attach(self, body: Region) -> Self:
        for block in body.take().blocks:
            self.body.add_block(block)
        return self

    def print_head(self, out: Printer) -> str:
        text = self.print_operands(out)
        if self.list_key:
            text += f" {self.list_key} = {_listed(getattr(self, self.list_key))} "
        return text + out.attr_dict(self, [self.list_key])


class _WithPayload(_Primitive):
    """A body of one op can be written as that op's name."""

    @property
    def short_operands(self) -> list[Value]:
        """The block arguments that the op of a short body takes."""
        raise NotImplementedError

    def argument_names(self, region: Region) -> Sequence[str]:
        return ["in"] * self.num_inputs + ["init"] * len(self.inits)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        if not p.accept("{"):
            op = cls.parse_head(p)
            return op.attach(p.region(p.listed("()", lambda: p.typed_argument(True))))
        start, name, attributes = p.pos, p.keyword(), p.attr_dict()
        p.expect("}")
        op_class = ir.op_class(name)
        is_open = p.allow_unregistered or registry.is_open_dialect(op_class.dialect)
        if not (op_class.is_registered or is_open):
            raise p.error(f"custom op '{name}' is unknown", start)
        op = cls.parse_head(p)
        loc = TokenLoc(p.source, start)
        block = op.body.add_block(Block(map(element_of_operand, op.operand_types)))
        payload = op_class.create(op.short_operands, block.argument_types[-1:])
        block.insert(payload.with_attributes(attributes).with_loc(loc))
        block.insert(Yield(payload.results).with_loc(loc))
        return op

    def _short_payload(self) -> Op | None:
        block = self.body.block
        op = block.first
        if op is None or op.next is not block.last or op.regions or op.segments:
            return None
        is_whole = len(op.results) == 1 and op.results == self.yielded
        takes_all = op.operands and op.operands == self.short_operands
        return op if is_whole and takes_all and not block.terminator.attributes else None

    def print(self, out: Printer) -> str:
        payload = self._short_payload()
        if payload is not None:
            entries = payload.properties | payload.attributes
            if entries.get("fastmath") is FASTMATH.encode(NO_FLAGS):
                del entries["fastmath"]
            return f" {{ {payload.name}{out.dictionary(entries)} }}{self.print_head(out)}"

        def print_body() -> str:
            arguments = ", ".join(map(out.argument, self.body.arguments))
            return f"{out.newline}({arguments}) {out.region(self.body, entry_arguments=False)}"

        return self.print_head(out) + out.indented(print_body)

    def verify(self) -> None:
        if not self.body.blocks:
            raise self.error("region #0 failed to verify constraint: region with 1 blocks")


class Map(_WithPayload, name="linalg.map"):
    """Applies its body to the elements of inputs that have the init's shape."""

    ins: Operands[Indexed] = field(_INDEXED)
    init: Operand[Indexed] = field(_INDEXED)
    result_name = "mapped"

    @classmethod
    def build(cls, inputs: Sequence[Value], init: Value, body: Region | BodyBuilder) -> Self:
        """Build one. The body has an argument for the init too."""
        if not isinstance(body, Region):
            body = body_of([*inputs, init], body)
        return cls(inputs, init, outputs=tensor_types([init]), body=body)

    @property
    def num_inputs(self) -> int:
        return len(self.operands) - 1

    @property
    def indexing_maps(self) -> Maps:
        return (AffineMap.identity(self.init.type.rank),) * len(self.operands)

    @property
    def short_operands(self) -> list[Value]:
        return self.body.arguments[:-1]

    def verify(self) -> None:
        super().verify()
        arguments = self.body.arguments
        if len(arguments) != len(self.operands):
            raise self.error(
                "expects number of operands to match the arity of mapper, but got: "
                f"{len(self.operands)} and {len(arguments)}"
            )
        for value, argument in zip(self.ins, arguments, strict=False):
            if value.type.element is not argument.type:
                raise self.error(
                    f"expected element type of input '{value.type.element}' to match bbArg type "
                    f"'{argument.type}'"
                )
        for value in self.ins:
            if _shape(value) != _shape(self.init):
                found, expected = (_listed(_shape(each))[1:-1] for each in (value, self.init))
                raise self.error(
                    f"expected shape of input ({found}) to match shape of output ({expected})"
                )


class _Increasing(IntsCodec):
    def __init__(self) -> None:
        super().__init__(ir.I64)
        self.description += " should be in increasing order"

    def accepts(self, attribute: ir.Attribute) -> bool:
        if not isinstance(attribute, ir.DenseArrayAttr):
            return False
        return super().accepts(attribute) and [*attribute.values] == sorted({*attribute.values})


class Reduce(_WithPayload, name="linalg.reduce"):
    """Folds `dimensions` of each input into its init; there are as many inits as inputs."""

    values: Operands[Indexed] = field(_INDEXED)
    dimensions: Attr[tuple[int, ...]] = field(_Increasing())
    result_name = "reduced"
    list_key = "dimensions"

    @classmethod
    def build(
        cls,
        inputs: Sequence[Value],
        inits: Sequence[Value],
        dimensions: Iterable[int],
        body: Region | BodyBuilder,
    ) -> Self:
        operands = [*inputs, *inits]
        if not isinstance(body, Region):
            body = body_of(operands, body)
        return cls(operands, tuple(dimensions), outputs=tensor_types(inits), body=body)

    @property
    def num_inputs(self) -> int:
        return len(self.operands) // 2

    @property
    def indexing_maps(self) -> Maps:
        rank, count = self.values[0].type.rank, self.num_inputs
        kept = AffineMap.projection(rank, [d for d in range(rank) if d not in self.dimensions])
        return (AffineMap.identity(rank),) * count + (kept,) * count

    @property
    def short_operands(self) -> list[Value]:
        arguments = self.body.arguments
        return arguments[-1:] + arguments[:-1]

    def verify(self) -> None:
        super().verify()
        if not self.operands or len(self.operands) % 2:
            raise self.error("expected as many inputs as outputs, and at least one of each")
        groups = ("input", self.inputs), ("output", self.inits)
        for noun, values in groups:
            for index, value in enumerate(values):
                if _shape(value) != _shape(values[0]):
                    raise self.error(
                        f"expects all {noun}s to have the same shapes. Shape at {noun}-index "
                        f"{index} is not equal to the shape at {noun}-index 0."
                    )
        self._verify_shapes(_shape(self.operands[0]), _shape(self.operands[-1]))
        if len(self.body.arguments) != len(self.operands):
            raise self.error("mismatching number of operands and block arguments")
        for value, argument in zip(self.values, self.body.arguments, strict=True):
            if value.type.element is not argument.type:
                noun = "input" if argument.index < self.num_inputs else "output"
                raise self.error(
                    f"{noun} element type '{value.type.element}' does not match corresponding "
                    f"block argument type '{argument.type}'"
                )

    def _verify_shapes(self, source: tuple[int, ...], init: tuple[int, ...]) -> None:
        if not all(0 <= dim < len(source) for dim in self.dimensions):
            raise self.error(
                f"dimensions for reduction should be in the range [0, {len(source) - 1}]."
            )
        kept = tuple(size for dim, size in enumerate(source) if dim not in self.dimensions)
        if len(kept) != len(init):
            raise self.error(
                f"number of dimensions after reduction {len(kept)} doesn't match the init rank "
                f"{len(init)}"
            )
        if kept != init:
            raise self.error(
                f"init dimensions {_listed(init)} doesn't match input dimensions after reduction "
                f"{_listed(kept)}"
            )


class _Rearrangement(_Primitive):
    """Its body yields the element of its one input."""

    input: Operand[Indexed] = field(_INDEXED)
    init: Operand[Indexed] = field(_INDEXED)

    @classmethod
    def build(cls, input: Value, init: Value, dims: Iterable[int]) -> Self:
        """Build one; `dims` is the permutation, or the dimensions added."""
        properties: dict[str, Attribute] = {cls.list_key: INTS.encode(dims)}
        op = cls.create([input, init], tensor_types([init]), properties, [Region()])
        return op._with_body()

    def _with_body(self) -> Self:
        return self.attach(body_of(self.operands, lambda block: block.arguments[:1]))

    @property
    def num_inputs(self) -> int:
        return 1

    @classmethod
    def parse(cls, p: Parser) -> Op:
        return cls.parse_head(p)._with_body()

    def print(self, out: Printer) -> str:
        return self.print_head(out)


class Transpose(_Rearrangement, name="linalg.transpose"):
    """Dimension i of the result is dimension `permutation[i]` of the input."""

    permutation: Attr[tuple[int, ...]] = field(INTS)
    result_name = "transposed"
    list_key = "permutation"

    @property
    def indexing_maps(self) -> Maps:
        order = self.permutation
        inverse = map(order.index, range(len(order)))
        return AffineMap.projection(len(order), inverse), AffineMap.identity(len(order))

    def verify(self) -> None:
        order, source, init = self.permutation, _shape(self.input), _shape(self.init)
        if sorted(order) != list(range(len(order))):
            raise self.error("permutation is not valid")
        if len(source) != len(init):
            raise self.error(f"input rank {len(source)} does not match init rank {len(init)}")
        if len(order) != len(source):
            raise self.error(
                f"size of permutation {len(order)} does not match the argument rank {len(source)}"
            )
        for dim, origin in enumerate(order):
            if init[dim] != source[origin]:
                raise self.error(
                    f"dim(result, {dim}) = {init[dim]} doesn't match "
                    f"dim(input, permutation[{dim}]) = {source[origin]}"
                )


class Broadcast(_Rearrangement, name="linalg.broadcast"):
    """Repeats the input along the init's `dimensions`."""

    dimensions: Attr[tuple[int, ...]] = field(INTS)
    result_name = "broadcasted"
    list_key = "dimensions"

    @property
    def kept_dims(self) -> list[int]:
        """For each dimension of the input, its place in the init."""
        return [dim for dim in range(self.init.type.rank) if dim not in self.dimensions]

    @property
    def indexing_maps(self) -> Maps:
        rank = self.init.type.rank
        return AffineMap.projection(rank, self.kept_dims), AffineMap.identity(rank)

    def verify(self) -> None:
        added, source, init = self.dimensions, _shape(self.input), _shape(self.init)
        if len(source) + len(added) != len(init):
            raise self.error(
                "input rank plus added dimensions does not match init rank. input rank: "
                f"{len(source)}, dimensions size: {len(added)}, init rank: {len(init)}"
            )
        for index, dim in enumerate(added):
            if not 0 <= dim < len(init):
                raise self.error(
                    f"dimension {index} is out of range. expected range: [0, {len(init) - 1}], "
                    f"got: {dim}"
                )
        if len(set(added)) != len(added):
            raise self.error("dimensions should not contain duplicates")
        for index, dim in enumerate(self.kept_dims):
            if source[index] != init[dim]:
                raise self.error(
                    f"input dim {index} should match init dim {dim}. input: {source[index]}, "
                    f"init: {init[dim]}"
                )
