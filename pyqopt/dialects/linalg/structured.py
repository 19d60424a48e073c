"""What all structured ops share: a loop nest, maps from its indices to operands, and a body."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.dialects.linalg.indexing import Maps, indexing_of, verify_indexing
from pyqopt.ir import (
    AffineMap,
    Attr,
    Attribute,
    Block,
    Body,
    Constraint,
    MemRefType,
    Op,
    Operands,
    Region,
    Result,
    Results,
    TensorType,
    Type,
    Value,
    field,
    inferred,
)
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import ArrayOf, IntCodec

PARALLEL, REDUCTION = "parallel", "reduction"

MAPS = ArrayOf(AffineMap)
SHAPED = Constraint(
    "variadic of shaped of any type values", lambda type: isinstance(type, ir.ContainerType)
)
RANKED_TENSORS = Constraint(
    "variadic of ranked tensor of any type values", lambda type: isinstance(type, TensorType)
)

_INDEXED = (TensorType, MemRefType)


def element_of_operand(type: Type) -> Type:
    """What the body sees of an operand. A vector is one element."""
    return type.element if isinstance(type, _INDEXED) else type


def shape_of_operand(type: Type) -> tuple[int, ...]:
    return type.shape if isinstance(type, _INDEXED) else ()


def tensor_types(values: Iterable[Value]) -> list[Type]:
    """The result types of an op with these inits."""
    return [value.type for value in values if isinstance(value.type, TensorType)]


BodyBuilder = Callable[[Block], Sequence[Value]]
"""Adds ops to a block that has one argument for each operand, and gives the values to yield."""


def body_of(operands: Iterable[Value], build: BodyBuilder) -> Region:
    block = Block([element_of_operand(operand.type) for operand in operands])
    block.insert(Yield.create(build(block)))
    return Region(block)


def verify_destinations(op: DestinationStyle) -> None:
    """Each tensor init has a result of its type."""
    tensors = []
    for index in op.init_indices:
        type = op.operands[index].type
        if isinstance(type, ir.AnyTensorType):
            tensors.append(index)
        elif not isinstance(type, ir.AnyMemRefType):
            raise op.error(f"expected that operand #{index} is a tensor or a memref")
    if len(tensors) != len(op.results):
        raise op.error(
            f"expected the number of tensor results ({len(op.results)}) to be equal to the number "
            f"of output tensors ({len(tensors)})"
        )
    for index, result in zip(tensors, op.results, strict=True):
        if (type := op.operands[index].type) is not result.type:
            raise op.error(
                f"expected type of operand #{index} ('{type}') to match type of corresponding "
                f"result ('{result.type}')"
            )


class Structured(
    DestinationStyle, traits=[ir.RecursiveEffects, ir.ImplicitTerminator("linalg.yield")]
):
    """A perfect loop nest. The operands are `inputs`, then `inits`.

    `body` has one argument for each operand, and yields one value for each init.
    """

    outputs: Results = field(RANKED_TENSORS, kw_only=True)
    body: Body = field(kw_only=True)

    @property
    def num_inputs(self) -> int:
        raise NotImplementedError

    @property
    def indexing_maps(self) -> Maps:
        """For each operand, the map from the loops' indices to its own."""
        raise NotImplementedError

    @property
    def iterator_types(self) -> tuple[str, ...]:
        """For each loop, PARALLEL or REDUCTION; by default, a reduction skips the last init."""
        return indexing_of(self.indexing_maps).implied_iterators

    @property
    def inputs(self) -> list[Value[Any]]:
        return self.operands[: self.num_inputs]

    @property
    def inits(self) -> list[Value[Any]]:
        return self.operands[self.num_inputs :]

    @property
    def init_indices(self) -> range:
        return range(self.num_inputs, len(self.operands))

    @property
    def num_loops(self) -> int:
        return len(self.iterator_types)

    @property
    def is_all_parallel(self) -> bool:
        return REDUCTION not in self.iterator_types

    @property
    def loop_sources(self) -> Sequence[tuple[int, int]]:
        """For each loop, the first operand position and dimension that has its trip count."""
        return indexing_of(self.indexing_maps).sources

    @property
    def static_loop_ranges(self) -> tuple[int, ...]:
        """Each loop's trip count, or DYNAMIC if no operand's type gives it."""
        shapes = [shape_of_operand(operand.type) for operand in self.operands]
        return indexing_of(self.indexing_maps).known_ranges(shapes)

    @property
    def index_ops(self) -> list["Index"]:
        """The ops that ask for this op's loop indices."""
        return [op for op in self.body.block.ops if isinstance(op, Index)]

    @property
    def yielded(self) -> list[Value]:
        return self.body.block.terminator.operands

    def payload_reads(self, operand_index: int) -> bool:
        """Whether the body uses the elements of an operand."""
        return bool(self.body.block.arguments[operand_index].users)

    def reaches_all_of(self, operand_index: int) -> bool:
        """Whether each element of an operand is sure to be visited by some iteration.

        None is if a loop that the operand's map leaves out, such as a reduction, is empty.
        """
        map = self.indexing_maps[operand_index]
        if not map.is_projected_permutation:
            return False
        used, ranges = map.used_dims, self.static_loop_ranges
        return all(count > 0 for loop, count in enumerate(ranges) if loop not in used)

    def clone_onto(self, operands: Sequence[Value], *, take_body: bool = False) -> Self:
        """A detached copy with other operands, and a result for each tensor among the inits."""
        body = self.body.take() if take_body else self.body.clone()
        types = tensor_types(operands[self.num_inputs :])
        copy = self.create(operands, types, self.properties, [body], (), self.segments)
        copy.attributes = self.attributes.copy()
        return copy.with_loc(self.loc)

    def verify_regions(self) -> None:
        types, blocks = self.operand_types, self.regions[0].blocks
        elements = [element_of_operand(type) for type in types]
        if blocks and isinstance(blocks[0].last, Yield):
            _verify_yield(blocks[0].last, elements[self.num_inputs :])
        verify_destinations(self)
        self._verify_operand_kinds(types)
        self.verify_shapes()
        if len(blocks) != 1:
            raise self.error("expects to have 1 region with 1 block")
        if blocks[0].argument_types != elements:
            self._reject_arguments(elements)

    def verify_shapes(self) -> None:
        shapes = [shape_of_operand(operand.type) for operand in self.operands]
        verify_indexing(self, self.indexing_maps, len(self.iterator_types), shapes)

    def _verify_operand_kinds(self, types: list[Type]) -> None:
        kinds = set(map(type, types))
        if ir.UnrankedTensorType in kinds or ir.UnrankedMemRefType in kinds:
            raise self.error("expected ranked operands")
        if kinds and (TensorType in kinds) == (MemRefType in kinds):
            raise self.error("expected to have pure tensor or buffer semantics")

    def _reject_arguments(self, elements: list[Type]) -> None:
        arguments = self.body.arguments
        if len(arguments) != len(elements):
            raise self.error(
                "expected as many non-induction variable region arguments as the number of "
                "input/output operands"
            )
        for argument, element in zip(arguments, elements, strict=True):
            if argument.type is not element:
                raise self.error(
                    f"expected type of bb argument #{argument.index} ('{argument.type}') to match "
                    f"element or self type of the corresponding operand ('{element}')"
                )

    def print_operands(self, out: Printer) -> str:
        """` ins(...) outs(...)`."""
        count = self.num_inputs
        inputs, inits = self.operands[:count], self.operands[count:]
        text = f" ins({out.values(inputs)} : {out.types_of(inputs)})" if inputs else ""
        return f"{text} outs({out.values(inits)} : {out.types_of(inits)})" if inits else text


class Segmented(Structured, traits=[ir.VerifiedBySignature]):
    """A structured op that records how many of its operands are inputs."""

    ins: Operands
    outs: Operands = field(SHAPED)

    @property
    def num_inputs(self) -> int:
        return self.segments[0]


def parse_operands(p: Parser) -> tuple[dict[str, Attribute], list[Value], list[Value]]:
    """`{attributes} ins(...) outs(...)`, where each part is optional."""
    attributes: dict[str, Attribute] = {}
    if p.token != "ins":
        attributes = p.properties() | p.attr_dict()
    return attributes, _parse_group(p, "ins"), _parse_group(p, "outs")


def _parse_group(p: Parser, keyword: str) -> list[Value]:
    if not p.accept(keyword):
        return []
    p.expect("(")
    values = p.operands()
    p.expect(":")
    p.resolve_all(values, p.types())
    p.expect(")")
    return values


def _verify_yield(op: Op, elements: list[Type]) -> None:
    """`elements` are those of the inits of the op around it."""
    if len(elements) != len(op.operands):
        raise op.error(
            f"expected number of yield values ({len(op.operands)}) to match the number of "
            f"inits / outs operands of the enclosing LinalgOp ({len(elements)})"
        )
    for index, value in enumerate(op.operands):
        if value.type is not elements[index]:
            raise op.error(
                f"type of yield operand {index + 1} ('{value.type}') doesn't match the element "
                f"type of the enclosing linalg.generic op ('{elements[index]}')"
            )


def _enclosing_structured(op: Op) -> Structured:
    parent = op.parent_op
    if not isinstance(parent, Structured):
        raise op.error("expected parent op with LinalgOp interface")
    return parent


class Yield(Op, name="linalg.yield", traits=[ir.Pure, ir.Terminator, ir.ReturnLike]):
    """Gives the new element of each init of the structured op around it."""

    values: Operands = field(default=())

    def verify(self) -> None:
        _enclosing_structured(self)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        values, attributes = p.operands(), p.attr_dict()
        if values:
            p.expect(":")
            p.resolve_all(values, p.types())
        return cls.create(values).with_attributes(attributes)

    def print(self, out: Printer) -> str:
        values = self.operands
        if not values:
            return out.attr_dict(self)
        return f" {out.values(values)}{out.attr_dict(self)} : {out.types_of(values)}"


class _LoopNumber(IntCodec):
    def __init__(self) -> None:
        super().__init__(ir.I64)
        self.description = "64-bit signless integer attribute whose minimum value is 0"

    def accepts(self, attribute: ir.Attribute) -> bool:
        return (
            isinstance(attribute, ir.IntegerAttr)
            and super().accepts(attribute)
            and attribute.value >= 0
        )


class Index(Op, name="linalg.index", traits=[ir.Pure, ir.traits.DependsOnParent]):
    """The index of one loop of the structured op directly around it."""

    dim: Attr[int] = field(_LoopNumber())
    result: Result[ir.IndexType] = inferred(ir.INDEX)
    syntax = "$dim attr-dict `:` type($result)"

    def verify(self) -> None:
        loops = _enclosing_structured(self).num_loops
        if self.dim >= loops:
            raise self.error(
                f"expected dim ({self.dim}) to be lower than the number of loops ({loops}) of the "
                "enclosing LinalgOp"
            )
