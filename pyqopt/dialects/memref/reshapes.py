"""Views that change the shape of a buffer and keep the order of its elements."""

from typing import Self

from pyqopt import ir
from pyqopt.dialects.interfaces import ViewLike
from pyqopt.dialects.memref import layouts
from pyqopt.dialects.memref.common import ANY_RANK, STRIDED, memref_where
from pyqopt.dialects.reshapes import REASSOCIATION, Collapse, Expand, Reassociation, product
from pyqopt.dialects.slices import Mixed
from pyqopt.ir import (
    DYNAMIC,
    AnyMemRefType,
    Attr,
    IndexType,
    MemRefType,
    Operand,
    Operands,
    Result,
    Value,
    field,
)
from pyqopt.syntax import split_mixed
from pyqopt.syntax.codecs import INTS

_SHAPE = memref_where(
    "1D memref of signless integer or index values",
    lambda type: type.rank == 1 and ir.SIGNLESS_OR_INDEX.accepts(type.element),
)


class Reshape(ViewLike, name="memref.reshape", traits=[ir.Pure]):
    """A contiguous buffer under the shape that another buffer holds."""

    source: Operand[AnyMemRefType] = field(ANY_RANK)
    shape: Operand[MemRefType] = field(_SHAPE)
    result: Result[AnyMemRefType] = field(ANY_RANK)
    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
    result_name = "reshape"

    def verify(self) -> None:
        source, result, (length,) = self.source.type, self.result.type, self.shape.type.shape
        if source.element is not result.element:
            raise self.error(
                "element types of source and destination memref types should be the same"
            )
        for role, type in (("source", source), ("result", result)):
            if isinstance(type, MemRefType) and not layouts.has_identity_layout(type):
                raise self.error(f"{role} memref type should have identity affine map")
        if isinstance(result, MemRefType):
            if length == DYNAMIC:
                raise self.error(
                    "cannot use shape operand with dynamic length to reshape to "
                    "statically-ranked memref type"
                )
            if length != result.rank:
                raise self.error("length of shape operand differs from the result's memref rank")


class _ReassociativeReshape(ViewLike, traits=[ir.Pure]):
    src: Operand[MemRefType] = field(STRIDED)
    reassociation: Attr[Reassociation] = field(REASSOCIATION)
    result: Result[MemRefType] = field(STRIDED)

    def _verify_groups(self, collapsed: MemRefType, expanded: MemRefType) -> None:
        groups, next_dim = self.reassociation, 0
        if len(groups) != collapsed.rank:
            raise self.error(
                f"invalid number of reassociation groups: found {len(groups)}, "
                f"expected {collapsed.rank}"
            )
        for number, (group, size) in enumerate(zip(groups, collapsed.shape, strict=True)):
            if not group:
                raise self.error("reassociation groups must not be empty")
            for dim in group:
                if dim != next_dim:
                    raise self.error("reassociation indices must be contiguous")
                if dim >= expanded.rank:
                    raise self.error(f"reassociation index {dim} is out of bounds")
                next_dim += 1
            merged = product([expanded.shape[dim] for dim in group])
            if (size == DYNAMIC) != (merged == DYNAMIC):
                raise self.error(
                    f"collapsed dim ({number}) must be dynamic if and only if "
                    "reassociation group is dynamic"
                )
            if size != merged:
                raise self.error(
                    f"collapsed dim size ({size}) must equal reassociation group size ({merged})"
                )
        if not groups:
            if any(size != 1 for size in expanded.shape):
                raise self.error("rank 0 memrefs can only be extended/collapsed with/from ones")
        elif next_dim != expanded.rank:
            raise self.error(
                f"expanded rank ({expanded.rank}) inconsistent with number of "
                f"reassociation indices ({next_dim})"
            )

    def _verify_result(self, adjective: str, expected: MemRefType) -> None:
        found = self.result.type
        # Only the identity layout says that dynamic strides are contiguous.
        if found is not expected and not (
            self.src.type.layout and layouts.equivalent(expected, found)
        ):
            raise self.error(f"expected {adjective} type to be '{expected}' but found '{found}'")

    def _wrong_direction(self, noun: str, comparison: str) -> ir.Diagnostic:
        source, result = self.src.type.rank, self.result.type.rank
        return self.error(
            f"has source rank {source} and result rank {result}. "
            f"This is not {noun} ({source} {comparison} {result})."
        )


class ExpandShape(_ReassociativeReshape, Expand, name="memref.expand_shape"):
    """Splits each dimension into the group of dimensions that `reassociation` lists for it."""

    output_shape: Operands[IndexType]
    static_output_shape: Attr[tuple[int, ...]] = field(INTS)
    syntax = (
        "$src $reassociation `output_shape` mixed($output_shape, $static_output_shape) attr-dict "
        "`:` type($src) `into` type($result)"
    )
    result_name = "expand_shape"

    @classmethod
    def build(
        cls,
        source: Value,
        groups: Reassociation,
        sizes: Mixed,
        type: MemRefType | None = None,
    ) -> Self:
        """`sizes` are those of the result, whose type is inferred unless it is given."""
        assert isinstance(source.type, MemRefType)
        values, statics = split_mixed(sizes)
        type = type or layouts.expanded_type(source.type, statics, groups)
        return cls(source, groups, type, values, tuple(statics))

    def verify(self) -> None:
        source, result, statics = self.src.type, self.result.type, self.static_output_shape
        if source.rank > result.rank:
            raise self._wrong_direction("an expansion", ">")
        self._verify_groups(source, result)
        self._verify_result(
            "expanded", layouts.expanded_type(source, result.shape, self.reassociation)
        )
        if len(statics) != result.rank:
            raise self.error(
                "expected number of static shape bounds to be equal to the output rank "
                f"({result.rank}) but found {len(statics)} inputs instead"
            )
        if statics.count(DYNAMIC) != len(self.output_shape):
            raise self.error(
                "mismatch in dynamic dims in output_shape and static_output_shape: "
                f"static_output_shape has {statics.count(DYNAMIC)} dynamic dims "
                f"while output_shape has {len(self.output_shape)} values"
            )
        for dim, size in enumerate(result.shape):
            if size not in (DYNAMIC, statics[dim]):
                raise self.error(f"invalid output shape provided at pos {dim}")


class CollapseShape(_ReassociativeReshape, Collapse, name="memref.collapse_shape"):
    """Merges each group of contiguous dimensions into one."""

    syntax = "$src $reassociation attr-dict `:` type($src) `into` type($result)"
    result_name = "collapse_shape"

    @classmethod
    def build(cls, source: Value, groups: Reassociation) -> Self:
        """Infers the type; see `is_guaranteed_collapsible` for when the groups can be merged."""
        assert isinstance(source.type, MemRefType)
        type = layouts.collapsed_type(source.type, groups)
        assert type is not None, f"cannot collapse {source.type} by {groups}"
        return cls(source, groups, type)

    def verify(self) -> None:
        source, result = self.src.type, self.result.type
        if source.rank < result.rank:
            raise self._wrong_direction("a collapse", "<")
        self._verify_groups(result, source)
        expected = layouts.collapsed_type(source, self.reassociation)
        if expected is None:
            raise self.error("invalid source layout map or collapsing non-contiguous dims")
        self._verify_result("collapsed", expected)
