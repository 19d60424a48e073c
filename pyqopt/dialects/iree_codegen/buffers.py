"""The ops through which a kernel's tensors reach buffers and microkernels."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle, ViewLike
from pyqopt.dialects.iree_codegen.attributes import NullPointerType
from pyqopt.ir import (
    Attr,
    MemRefType,
    Op,
    Operand,
    Operands,
    Result,
    Results,
    TensorType,
    Value,
    field,
    inferred,
)
from pyqopt.syntax.codecs import STRING


def _verify_same_contents(op: Op, tensor: TensorType, buffer: MemRefType) -> None:
    if tensor.element is not buffer.element or not ir.compatible_shapes(tensor, buffer):
        raise op.error("buffer and tensor shapes must be compatible and element types must match")


class LoadFromBuffer(Op, name="iree_codegen.load_from_buffer"):
    """The contents of a buffer, as a tensor."""

    buffer: Operand[MemRefType]
    tensor: Result[TensorType]
    syntax = "$buffer attr-dict `:` type($buffer) `->` type($tensor)"

    def verify(self) -> None:
        _verify_same_contents(self, self.tensor.type, self.buffer.type)


class StoreToBuffer(Op, name="iree_codegen.store_to_buffer"):
    """Overwrites a buffer with a tensor."""

    tensor: Operand[TensorType]
    buffer: Operand[MemRefType]
    syntax = "$tensor `,` $buffer attr-dict `:` type($tensor) `into` type($buffer)"

    def verify(self) -> None:
        _verify_same_contents(self, self.tensor.type, self.buffer.type)


class ExtractStridedMetadata(
    ViewLike, name="iree_codegen.extract_strided_metadata", traits=[ir.Pure]
):
    """As `memref.extract_strided_metadata`, but it is not folded into what made its source."""

    source: Operand[MemRefType]
    outputs: Results
    syntax = "$source `:` type($source) `->` type($outputs) attr-dict"

    def result_names(self) -> Sequence[str]:
        rest = [""] * (self.source.type.rank - 1)
        return ["base_buffer", "offset", "sizes", *rest, "strides", *rest][: len(self.results)]

    def verify(self) -> None:
        count, types = 1 + 2 * self.source.type.rank, self.result_types
        if types[1:] != [ir.INDEX] * count or not isinstance(types[0], MemRefType):
            raise self.error(f"expected a memref and {count} indices as its results")


class NullPointer(Op, name="iree_codegen.null_pointer", traits=[ir.Pure]):
    """No buffer, as an argument of a microkernel."""

    result: Result = inferred(NullPointerType())
    syntax = "attr-dict"


class UKernel(DestinationStyle, name="iree_codegen.ukernel.generic"):
    """Calls a microkernel, which reads `inputs` and updates `inits`.

    What the function itself returns comes after the results for the tensor inits.
    """

    function_name: Attr[str] = field(STRING, key="u_kernel_fn_name")
    inputs: Operands
    inits: Operands[TensorType | MemRefType]
    others: Operands
    outputs: Results
    fn_def_attrs: Attr[ir.DictionaryAttr | None] = field(default=None)
    strided_dims: Attr[ir.ArrayAttr | None] = field(default=None)
    syntax = """
        attr-dict $function_name (`ins` `(` $inputs^ `:` type($inputs) `)`)?
        (`outs` `(` $inits^ `:` type($inits) `)`)? (` ` `(` $others^ `:` type($others) `)`)?
        (`fn_def_attrs` $fn_def_attrs^)? (`strided_dims` `(` $strided_dims^ `)`)?
        (`->` type($outputs)^)?
    """

    @property
    def init_indices(self) -> range:
        return range(len(self.inputs), len(self.inputs) + len(self.inits))

    def tied_result(self, operand_index: int) -> Value | None:
        is_tensor = isinstance(self.operands[operand_index].type, TensorType)
        return super().tied_result(operand_index) if is_tensor else None

    def verify(self) -> None:
        tensors = [each.type for each in self.inits if isinstance(each.type, TensorType)]
        if tensors and len(tensors) != len(self.inits):
            raise self.error("expected its outputs to be all tensors or all memrefs")
        own, rest = self.result_types[: len(tensors)], self.result_types[len(tensors) :]
        if own != tensors or any(isinstance(type, TensorType) for type in rest):
            raise self.error("expected one tensor result of the type of each tensor output")
