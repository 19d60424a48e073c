"""The part of IREE's iree_tensor_ext dialect that a kernel uses to reach its bindings and workload.

Passes use the base classes here, and so serve the flow dialect's older names too.
"""

from collections.abc import Sequence
from typing import Literal

from pyqopt import ir
from pyqopt.dialects.slices import SliceLike, dropped_dims
from pyqopt.ir import (
    Attr,
    IndexType,
    Op,
    Operand,
    Operands,
    Result,
    TensorType,
    Value,
    field,
    inferred,
)
from pyqopt.syntax import TypeDef, split_mixed
from pyqopt.syntax.codecs import INDEX_INT


class DispatchTensorType(TypeDef, name="iree_tensor_ext.dispatch.tensor"):
    """A tensor in a binding."""

    access: Literal["readonly", "writeonly", "readwrite"]
    bound: ir.Type
    syntax = "`<` $access `` `:` `` $bound `>`"

    @property
    def tensor(self) -> TensorType:
        """A scalar counts as a tensor of rank 0."""
        return self.bound if isinstance(self.bound, TensorType) else TensorType((), self.bound)


def verify_dynamic_dims(op: Op, type: ir.Type, dims: Sequence[Value]) -> None:
    """Check that `dims` has a value for each `?` in the type, if it has a shape."""
    shaped = type.tensor if isinstance(type, DispatchTensorType) else type
    if isinstance(shaped, ir.ShapedType) and len(shaped.dynamic_dims) != len(dims):
        raise op.error(
            f"value set has {len(shaped.dynamic_dims)} dynamic dimensions but only "
            f"{len(dims)} dimension values are attached"
        )


_SLICE = (
    "`,` `offsets` `=` mixed($offsets, $static_offsets) "
    "`,` `sizes` `=` mixed($sizes, $static_sizes) "
    "`,` `strides` `=` mixed($strides, $static_strides) attr-dict"
)


class TensorAccess(SliceLike):
    """The base of loads and stores."""

    @property
    def binding(self) -> Value[DispatchTensorType]:
        raise NotImplementedError

    @property
    def binding_dims(self) -> Sequence[Value]:
        raise NotImplementedError

    @property
    def tensor(self) -> Value[TensorType]:
        """What is loaded or stored."""
        raise NotImplementedError

    @property
    def bound_type(self) -> TensorType:
        """The type of the whole binding."""
        return self.binding.type.tensor

    @property
    def kept_dims(self) -> list[int] | None:
        """For each dimension of the tensor, that of the binding; None if the sizes do not fit."""
        sizes, shape = split_mixed(self.mixed_sizes)[1], self.tensor.type.shape
        dropped = [] if ir.compatible_extents(sizes, shape) else dropped_dims(sizes, shape)
        return None if dropped is None else [d for d in range(len(sizes)) if d not in dropped]

    def verify(self) -> None:
        verify_dynamic_dims(self, self.binding.type, self.binding_dims)
        self.verify_lists([self.bound_type.rank] * 3)
        if (element := self.tensor.type.element) is not self.bound_type.element:
            raise self.error(
                f"has elements of type '{element}', but its binding holds "
                f"'{self.bound_type.element}'"
            )


class TensorLoad(TensorAccess):
    """Reads a slice of a dispatch tensor."""

    source: Operand[DispatchTensorType] = field()
    source_dims: Operands[IndexType]
    result: Result[TensorType]
    syntax = (
        f"$source {_SLICE} `:` qualified(type($source)) (`{{` $source_dims^ `}}`)? "
        "`->` type($result)"
    )

    @property
    def binding(self) -> Value[DispatchTensorType]:
        return self.source

    @property
    def binding_dims(self) -> Sequence[Value]:
        return self.source_dims

    @property
    def tensor(self) -> Value[TensorType]:
        return self.result


class TensorStore(TensorAccess):
    """Writes a slice of a dispatch tensor."""

    value: Operand[TensorType]
    target: Operand[DispatchTensorType] = field()
    target_dims: Operands[IndexType]
    syntax = (
        f"$value `,` $target {_SLICE} `:` type($value) `->` qualified(type($target)) "
        "(`{` $target_dims^ `}`)?"
    )

    @property
    def binding(self) -> Value[DispatchTensorType]:
        return self.target

    @property
    def binding_dims(self) -> Sequence[Value]:
        return self.target_dims

    @property
    def tensor(self) -> Value[TensorType]:
        return self.value

    def load_class(self) -> type[TensorLoad]:
        """The load of the same dialect."""
        found = ir.op_class(self.name.replace("store", "load"))
        assert issubclass(found, TensorLoad)
        return found


class DispatchTensorLoad(TensorLoad, name="iree_tensor_ext.dispatch.tensor.load"):
    """Reads a slice of a dispatch tensor."""


class DispatchTensorStore(TensorStore, name="iree_tensor_ext.dispatch.tensor.store"):
    """Writes a slice of a dispatch tensor."""


class WorkloadOrdinal(Op, name="iree_tensor_ext.dispatch.workload.ordinal", traits=[ir.Pure]):
    """Its operand, which is the entry of this number in the dispatch's workload."""

    operand: Operand[IndexType]
    ordinal: Attr[int] = field(INDEX_INT)
    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = "$operand `,` $ordinal attr-dict `:` type($operand)"


class _WorkgroupCount(Op, traits=[ir.Pure]):
    x: Result[IndexType] = inferred(ir.INDEX)
    y: Result[IndexType] = inferred(ir.INDEX)
    z: Result[IndexType] = inferred(ir.INDEX)


class WorkgroupCountFromSlice(
    _WorkgroupCount, name="iree_tensor_ext.dispatch.workgroup_count_from_slice"
):
    """Stands for the number of workgroups, until tiling has settled it."""

    workload: Operands[IndexType]
    syntax = "attr-dict `(` $workload `)`"

    def result_names(self) -> Sequence[str]:
        return "x", "y", "z"


class WorkgroupCountForSplitReduction(
    _WorkgroupCount, name="iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier"
):
    """Stands for a number of workgroups, multiplied by the parts of a split reduction."""

    workgroup_x: Operand[IndexType]
    workgroup_y: Operand[IndexType]
    workgroup_z: Operand[IndexType]
    workload: Operands[IndexType]
    syntax = """
        attr-dict `workgroups` `(` $workgroup_x `,` $workgroup_y `,` $workgroup_z `)`
        `workload` `(` $workload `)`
    """

    def result_names(self) -> Sequence[str]:
        return "result_x", "result_y", "result_z"


class BitCast(Op, name="iree_tensor_ext.bitcast", traits=[ir.Pure]):
    """The bits of a tensor, with another shape and element type."""

    source: Operand[TensorType]
    source_dims: Operands[IndexType]
    result_dims: Operands[IndexType]
    result: Result[TensorType]
    syntax = """
        $source `:` type($source) (`{` $source_dims^ `}`)?
        `->` type($result) (`{` $result_dims^ `}`)? attr-dict-with-keyword
    """

    def verify(self) -> None:
        verify_dynamic_dims(self, self.source.type, self.source_dims)
        verify_dynamic_dims(self, self.result.type, self.result_dims)


class ComputeBarrier(Op, traits=[ir.Pure]):
    """The base of ops that give their operand; reshapes are not moved across them."""

    value: Operand[TensorType]
    value_dims: Operands[IndexType]
    result: Result[TensorType] = inferred(ir.like("value"))
    syntax = """
        $value `:` type($value) (`{` $value_dims^ `}`)? `->` type($result) attr-dict-with-keyword
    """

    def verify(self) -> None:
        verify_dynamic_dims(self, self.value.type, self.value_dims)


class ComputeBarrierStart(ComputeBarrier, name="iree_tensor_ext.compute_barrier.start"):
    """Marks an input of a program's computation."""


class ComputeBarrierEnd(ComputeBarrier, name="iree_tensor_ext.compute_barrier.end"):
    """Marks an output of a program's computation."""
