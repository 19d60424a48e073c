"""Ops that move vectors to and from buffers and tensors."""

from collections.abc import Sequence
from typing import Any, Self

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.dialects.vector.common import Dim, row_bits, vector_dims
from pyqopt.dialects.vector.masks import Maskable
from pyqopt.ir import (
    AffineConstant,
    AffineDim,
    AffineMap,
    Attr,
    Attribute,
    IndexType,
    MemRefType,
    Op,
    Operand,
    Operands,
    OptOperand,
    OptResult,
    Result,
    ShapedType,
    TensorType,
    Value,
    VectorType,
    field,
)
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import BOOL, ArrayOf

_BOOLS = ArrayOf(BOOL)


def _element_rank(base: ShapedType) -> int:
    return base.element.rank if isinstance(base.element, VectorType) else 0


def minor_identity(num_dims: int, num_results: int) -> AffineMap:
    """The map onto the last dimensions."""
    return AffineMap.projection(num_dims, range(num_dims - num_results, num_dims))


def default_permutation_map(base: ShapedType, vector: VectorType) -> AffineMap | None:
    """The map of a transfer that states none; None if the vector has too many dimensions."""
    if not base.shape and vector.shape == (1,):
        return AffineMap.constant(0)
    rank = vector.rank - _element_rank(base)
    return minor_identity(base.rank, rank) if 0 <= rank <= base.rank else None


def _source_dims(permutation: AffineMap) -> list[int | None]:
    return [each.position if isinstance(each, AffineDim) else None for each in permutation.results]


def mask_type(vector: VectorType, permutation: AffineMap) -> VectorType:
    """A mask has the dimensions that are not broadcast, in the order of the buffer's."""
    pairs = sorted((dim, i) for i, dim in enumerate(_source_dims(permutation)) if dim is not None)
    shape = [vector.shape[i] for _, i in pairs]
    return VectorType(shape or [1], ir.I1, [vector.scalable[i] for _, i in pairs])


class _TransferFields:
    """Each transfer declares these itself, since the order of the operands differs."""

    base: Any
    indices: Any
    mask: Any
    permutation_map: Any
    in_bounds: Any


class Transfer(Maskable, _TransferFields):
    """The base of `vector.transfer_read` and `vector.transfer_write`."""

    @property
    def vector_type(self) -> VectorType:
        raise NotImplementedError

    @property
    def source_dims(self) -> list[int | None]:
        """The dimension of `base` that each vector dimension runs along; None for a broadcast."""
        return _source_dims(self.permutation_map)

    @property
    def is_minor_identity(self) -> bool:
        permutation: AffineMap = self.permutation_map
        dims, results = permutation.num_dims, len(permutation.results)
        return results <= dims and permutation is minor_identity(dims, results)

    @property
    def has_mask(self) -> bool:
        """Whether it has a mask operand, or is inside `vector.mask`."""
        return self.mask is not None or self.is_masked

    @property
    def is_plain(self) -> bool:
        """Whether every lane is transferred: no mask, and known to be in bounds."""
        return not self.has_mask and all(self.in_bounds)

    @property
    def mask_dims(self) -> list[Dim]:
        return vector_dims(mask_type(self.vector_type, self.permutation_map))

    @property
    def chunk_shape(self) -> list[int]:
        """How many elements are touched along each dimension of `base`."""
        sizes = dict(zip(self.source_dims, self.vector_type.shape, strict=False))
        return [sizes.get(dim, 1) for dim in range(self.permutation_map.num_dims)]

    def verify(self) -> None:
        base, vector, permutation = self.base.type, self.vector_type, self.permutation_map
        if not isinstance(base, MemRefType | TensorType):
            raise self.error("requires source to be a memref or ranked tensor type")
        if len(self.indices) != base.rank:
            raise self.error(f"requires {base.rank} indices")
        self._verify_element(base, vector)
        if len(permutation.results) != vector.rank - _element_rank(base):
            raise self.error(
                "requires a permutation_map with result dims of the same rank as the vector type"
            )
        if permutation.num_symbols:
            raise self.error("requires permutation_map without symbols")
        if permutation.num_dims != base.rank:
            raise self.error(
                "requires a permutation_map with input dims of the same rank as the source type"
            )
        if self.mask is not None:
            expected, found = mask_type(vector, permutation), self.mask.type
            # Later versions of MLIR give a transfer without dimensions a mask without any.
            if found is not expected and not (found is VectorType((), ir.I1) and not vector.shape):
                raise self.error(
                    f"inferred mask type ('{expected}') and mask operand type ('{found}') "
                    "don't match"
                )
        if len(self.in_bounds) != len(permutation.results):
            raise self.error(
                "expects the in_bounds attr of same rank as permutation_map results: "
                f"{permutation} vs inBounds of size: {len(self.in_bounds)}"
            )
        self._verify_permutation(permutation)

    def _verify_element(self, base: ShapedType, vector: VectorType) -> None:
        of_vectors = isinstance(base.element, VectorType)
        row, unit = row_bits(vector), row_bits(base.element)
        if row and unit and row % unit:
            what = "minor 1-D vector of the source" if of_vectors else "source element type"
            raise self.error(
                "requires the bitwidth of the minor 1-D vector to be an integral multiple of the "
                f"bitwidth of the {what}"
            )
        if _element_rank(base) > vector.rank:
            raise self.error("requires source vector element and vector result ranks to match.")
        if of_vectors and self.mask is not None:
            raise self.error("does not support masks with vector element type")

    def _verify_permutation(self, permutation: AffineMap) -> None:
        dims = [each for each in permutation.results if each is not AffineConstant(0)]
        if not all(isinstance(each, AffineDim) for each in dims):
            raise self.error(
                "requires a projected permutation_map (at most one dim or the zero constant can "
                "appear in each result)"
            )
        if len(set(dims)) != len(dims):
            raise self.error(
                "requires a permutation_map that is a permutation "
                "(found one dim used more than once)"
            )

    def _print_tail(self, out: Printer, first: Value, second: Value) -> str:
        elided = ["permutation_map"] if self.is_minor_identity else []
        if not any(self.in_bounds):
            elided.append("in_bounds")
        mask = "" if self.mask is None else f", {out.value(self.mask)}"
        return f"{mask}{out.attr_dict(self, elided)} : {out.types_of([first, second])}"


class _Tail:
    """What follows the operands in the syntax of a transfer, with the defaults filled in."""

    def __init__(self, p: Parser, base: Value, vector_first: bool) -> None:
        self.mask = p.operand() if p.accept(",") else None
        self.attributes: dict[str, Attribute] = p.attr_dict()
        p.expect(":")
        start, types = p.pos, p.types()
        if len(types) != 2:
            raise p.error("requires two types", start)
        vector, shaped = types if vector_first else types[::-1]
        if not isinstance(shaped, MemRefType | TensorType):
            raise p.error("requires memref or ranked tensor type", start)
        if not isinstance(vector, VectorType):
            raise p.error("requires vector type", start)
        p.resolve(base, shaped)
        permutation = self.attributes.get("permutation_map")
        permutation = permutation or default_permutation_map(shaped, vector)
        if not isinstance(permutation, AffineMap):
            raise p.error(
                "expected a custom permutation_map when rank(source) != rank(destination)", start
            )
        if self.mask is not None:
            if isinstance(shaped.element, VectorType):
                raise p.error("does not support masks with vector element type", start)
            if vector.rank != len(permutation.results):
                raise p.error(
                    "expected the same rank for the vector and the results of the permutation map",
                    start,
                )
            p.resolve(self.mask, mask_type(vector, permutation))
        self.shaped, self.vector, self.permutation = shaped, vector, permutation


def _defaults(
    base: Value[Any],
    vector: VectorType,
    permutation: AffineMap | None,
    in_bounds: Sequence[bool] | None,
) -> tuple[AffineMap, Sequence[bool]]:
    permutation = permutation or default_permutation_map(base.type, vector)
    assert permutation is not None, f"{vector} has more dimensions than {base.type}"
    return permutation, [False] * len(permutation.results) if in_bounds is None else in_bounds


class TransferRead(Transfer, name="vector.transfer_read"):
    """Reads a vector; lanes that are masked off or out of bounds get `padding`."""

    base: Operand[ShapedType]
    indices: Operands[IndexType]
    padding: Operand
    vector: Result[VectorType]
    permutation_map: Attr[AffineMap]
    in_bounds: Attr[Sequence[bool]] = field(_BOOLS)
    mask: OptOperand[VectorType] = field(default=None)
    supports_passthru = True

    @classmethod
    def build(
        cls,
        base: Value,
        indices: Sequence[Value],
        padding: Value,
        type: VectorType,
        permutation_map: AffineMap | None = None,
        in_bounds: Sequence[bool] | None = None,
        mask: Value | None = None,
    ) -> Self:
        permutation, flags = _defaults(base, type, permutation_map, in_bounds)
        return cls(base, indices, padding, type, permutation, flags, mask)

    @property
    def result(self) -> Value[VectorType]:
        return self.vector

    @property
    def vector_type(self) -> VectorType:
        return self.vector.type

    def verify(self) -> None:
        super().verify()
        element = self.base.type.element
        if self.padding.type is not element:
            raise self.error(
                "requires source element type and padding type to match."
                if isinstance(element, VectorType)
                else "requires formal padding and source of the same elemental type"
            )

    @classmethod
    def parse(cls, p: Parser) -> Op:
        base, indices = p.operand(), p.operands_in("[]", ir.INDEX)
        p.expect(",")
        padding = p.operand()
        tail = _Tail(p, base, vector_first=False)
        p.resolve(padding, tail.shaped.element)
        op = cls.build(base, indices, padding, tail.vector, tail.permutation, mask=tail.mask)
        return op.with_attributes(tail.attributes)

    def print(self, out: Printer) -> str:
        head = f" {out.value(self.base)}[{out.values(self.indices)}], {out.value(self.padding)}"
        return head + self._print_tail(out, self.base, self.vector)


class TransferWrite(Transfer, DestinationStyle, name="vector.transfer_write"):
    """Writes a vector, less the lanes that are masked off or out of bounds."""

    value_to_store: Operand[VectorType]
    base: Operand[ShapedType]
    indices: Operands[IndexType]
    result: OptResult[TensorType]
    permutation_map: Attr[AffineMap]
    in_bounds: Attr[Sequence[bool]] = field(_BOOLS)
    mask: OptOperand[VectorType] = field(default=None)

    @classmethod
    def build(
        cls,
        vector: Value[Any],
        base: Value,
        indices: Sequence[Value],
        permutation_map: AffineMap | None = None,
        in_bounds: Sequence[bool] | None = None,
        mask: Value | None = None,
    ) -> Self:
        permutation, flags = _defaults(base, vector.type, permutation_map, in_bounds)
        result = base.type if isinstance(base.type, TensorType) else None
        return cls(vector, base, indices, result, permutation, flags, mask)

    @property
    def vector_type(self) -> VectorType:
        return self.value_to_store.type

    @property
    def init_indices(self) -> range:
        return range(1, 2)

    def verify(self) -> None:
        if AffineConstant(0) in self.permutation_map.results:
            raise self.error("should not have broadcast dimensions")
        super().verify()
        base = self.base.type
        if self.result_types != ([base] if isinstance(base, TensorType) else []):
            raise self.error("expected a result of the destination's type for a tensor only")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        vector = p.operand()
        p.expect(",")
        base, indices = p.operand(), p.operands_in("[]", ir.INDEX)
        tail = _Tail(p, base, vector_first=True)
        p.resolve(vector, tail.vector)
        op = cls.build(vector, base, indices, tail.permutation, mask=tail.mask)
        return op.with_attributes(tail.attributes)

    def print(self, out: Printer) -> str:
        head = f" {out.values(self.operands[:2])}[{out.values(self.indices)}]"
        return head + self._print_tail(out, self.value_to_store, self.base)
