"""Ops that read and write single elements, and make tensors of them."""

from collections.abc import Sized

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.dialects.regions import verify_one_block
from pyqopt.dialects.tensor import constraints as kinds
from pyqopt.dialects.tensor.constraints import RANKED
from pyqopt.ir import (
    INDEX,
    Body,
    Diagnostic,
    IndexType,
    Op,
    Operand,
    Operands,
    Pure,
    Result,
    TensorType,
    element_of,
    field,
    inferred,
    like,
)
from pyqopt.syntax import Parser, Printer


class Splat(Op, name="tensor.splat", traits=[Pure]):
    """A tensor whose elements all have one value."""

    input: Operand = field(type=element_of("aggregate"))
    dynamic_sizes: Operands[IndexType]
    aggregate: Result[TensorType] = field(RANKED)
    syntax = "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` checked(type($aggregate))"
    result_name = "splat"

    @property
    def result(self) -> ir.Value[TensorType]:
        return self.aggregate

    def verify(self) -> None:
        kinds.verify_dynamic_sizes(self, self.aggregate.type, len(self.operands) - 1)


class _TypeToFill:
    """A tensor type with as many elements as are given."""

    @staticmethod
    def parse(p: Parser, elements: Sized) -> TensorType:
        type = p.type_of(TensorType)
        if type.num_elements not in (None, len(elements)):
            raise p.error(
                f"number of operands and types do not match: got {len(elements)} operands and "
                f"{type.num_elements} types",
                p.op_name + 1,
            )
        return type

    @staticmethod
    def print(out: Printer, elements: Sized, type: TensorType) -> str:
        return out.attribute(type)


class FromElements(Op, name="tensor.from_elements", traits=[Pure]):
    """A tensor of the given elements, in row-major order."""

    # With `implied`, a result that is not static is left for the verifier to refuse.
    elements: Operands = field(type=element_of("result"), implied=element_of("result"))
    result: Result[TensorType] = field(kinds.STATIC)
    syntax = "$elements attr-dict `:` custom<_TypeToFill>(ref($elements), type($result))"
    result_name = "from_elements"

    def verify(self) -> None:
        if len(self.operands) != self.result.type.num_elements:
            raise self.error("failed to verify that operand types match result element type")


class Extract(Op, name="tensor.extract", traits=[Pure, ir.VerifiedBySignature]):
    """Reads one element."""

    tensor: Operand[TensorType] = field(RANKED)
    indices: Operands[IndexType]
    result: Result = inferred(element_of("tensor"))
    syntax = "$tensor `[` $indices `]` attr-dict `:` type($tensor)"
    result_name = "extracted"

    def verify(self) -> None:
        if len(self.operands) - 1 != self.tensor.type.rank:
            raise self.error("incorrect number of indices for extract_element")


class Insert(DestinationStyle, name="tensor.insert", traits=[Pure, ir.VerifiedBySignature]):
    """A tensor with one element replaced."""

    scalar: Operand = field(type=element_of("dest"))
    dest: Operand[TensorType] = field(RANKED)
    indices: Operands[IndexType]
    result: Result[TensorType] = inferred(like("dest"), RANKED)
    syntax = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)"
    result_name = "inserted"

    @property
    def init_indices(self) -> range:
        return range(1, 2)

    def verify(self) -> None:
        if len(self.operands) - 2 != self.dest.type.rank:
            raise self.error("incorrect number of indices")


class Yield(
    Op,
    name="tensor.yield",
    traits=[Pure, ir.Terminator, ir.ReturnLike, ir.HasParent("tensor.generate", "tensor.pad")],
):
    """Gives the element that the body of a `tensor.generate` or `tensor.pad` computed."""

    value: Operand
    syntax = "$value attr-dict `:` type($value)"


class Generate(
    Op, name="tensor.generate", traits=[ir.RecursiveEffects, ir.ImplicitTerminator("tensor.yield")]
):
    """A tensor whose elements the body computes from their indices."""

    dynamic_extents: Operands[IndexType]
    result: Result[TensorType] = field(RANKED)
    body: Body
    syntax = "$dynamic_extents $body attr-dict `:` type($result)"
    result_name = "generated"

    def verify(self) -> None:
        verify_one_block(self, "body")
        if len(self.operands) != len(self.result.type.dynamic_dims):
            raise Diagnostic(
                self.loc, "must have as many index operands as dynamic extents in the result type"
            )

    def verify_regions(self) -> None:
        block, type = self.body.block, self.result.type
        if any(argument.type is not INDEX for argument in block.arguments):
            raise Diagnostic(self.loc, "all body arguments must be index")
        if len(block.arguments) != type.rank:
            raise Diagnostic(self.loc, "must have one body argument per input dimension")
        if block.terminator.operand_types != [type.element]:
            raise self.error(
                "body must be terminated with a `yield` operation of the tensor element type"
            )
