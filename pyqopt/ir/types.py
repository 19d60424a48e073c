"""The builtin types, except memrefs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Self

from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.ir.extents import DYNAMIC as DYNAMIC
from pyqopt.ir.extents import print_shape
from pyqopt.ir.floats import FLOAT_FORMATS, FloatFormat
from pyqopt.ir.interned import Attribute, Type
from pyqopt.ir.sizes import DataLayout, scalar_layout, vector_layout

_LONGEST_INLINE_TUPLE = 16
"""As in mlir-opt, a tuple type with more members is printed through an alias."""


class IntegerType(Type):
    """`i32`; with `signedness` "s" or "u", `si32` or `ui32`."""

    __slots__ = __match_args__ = ("width", "signedness")
    width: int
    signedness: str

    def __new__(cls, width: int, signedness: str = "") -> Self:
        return cls.intern(width, signedness)

    def element_layout(self, index_width: int) -> DataLayout:
        return scalar_layout(self.width)

    def print(self, out: AsmPrinter) -> str:
        return f"{self.signedness}i{self.width}"


class IndexType(Type):
    __slots__ = ()
    width = 64
    signedness = ""

    def __new__(cls) -> Self:
        return cls.intern()

    def element_layout(self, index_width: int) -> DataLayout:
        return scalar_layout(index_width)

    def print(self, out: AsmPrinter) -> str:
        return "index"


class FloatType(Type):
    __slots__ = __match_args__ = ("name",)
    name: str

    def __new__(cls, name: str) -> Self:
        return cls.intern(name)

    @property
    def format(self) -> FloatFormat:
        return FLOAT_FORMATS[self.name]

    @property
    def width(self) -> int:
        return FLOAT_FORMATS[self.name].width

    def element_layout(self, index_width: int) -> DataLayout:
        return scalar_layout(self.width)

    def print(self, out: AsmPrinter) -> str:
        return self.name


class NoneType(Type):
    __slots__ = ()

    def __new__(cls) -> Self:
        return cls.intern()

    def print(self, out: AsmPrinter) -> str:
        return "none"


class ComplexType(Type):
    __slots__ = __match_args__ = ("element",)
    element: Type

    def __new__(cls, element: Type) -> Self:
        return cls.intern(element)

    def element_layout(self, index_width: int) -> DataLayout | None:
        part = self.element.element_layout(index_width)
        return part and DataLayout(2 * part.size, part.alignment)

    def print(self, out: AsmPrinter) -> str:
        return f"complex<{out.attribute(self.element)}>"


class TupleType(Type):
    __slots__ = __match_args__ = ("members",)
    members: tuple[Type, ...]

    def __new__(cls, members: Iterable[Type]) -> Self:
        return cls.intern(tuple(members))

    def print(self, out: AsmPrinter) -> str:
        return f"tuple<{out.types(self.members)}>"

    def alias_stem(self) -> str | None:
        return "!tuple" if len(self.members) > _LONGEST_INLINE_TUPLE else None


class FunctionType(Type):
    __slots__ = __match_args__ = ("inputs", "results")
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __new__(cls, inputs: Iterable[Type], results: Iterable[Type]) -> Self:
        return cls.intern(tuple(inputs), tuple(results))

    def print(self, out: AsmPrinter) -> str:
        return f"({out.types(self.inputs)}) -> {print_result_types(self.results, out)}"


def print_result_types(types: Sequence[Type], out: AsmPrinter) -> str:
    """What follows `->`: in parentheses unless it is one type that is not a function type."""
    if len(types) == 1 and not isinstance(types[0], FunctionType):
        return out.attribute(types[0])
    return f"({out.types(types)})"


class ContainerType(Type):
    """A tensor, memref or vector, ranked or not."""

    __slots__ = ("element",)
    element: Type

    def with_element(self, element: Type) -> Self:
        fields = zip(self.__match_args__, self.fields, strict=True)
        return type(self)(*(element if name == "element" else old for name, old in fields))


class ShapedType(ContainerType):
    """A ranked tensor, memref or vector."""

    __slots__ = ("shape",)
    shape: tuple[int, ...]

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_static(self) -> bool:
        return DYNAMIC not in self.shape

    @property
    def dynamic_dims(self) -> list[int]:
        return [dim for dim, size in enumerate(self.shape) if size == DYNAMIC]

    @property
    def num_elements(self) -> int | None:
        return None if DYNAMIC in self.shape else math.prod(self.shape)

    @property
    def static_bytes(self) -> int | None:
        """The size in memory, with no gaps but the padding that `data_layout` gives."""
        unit, count = (
            (self, 1) if isinstance(self, VectorType) else (self.element, self.num_elements)
        )
        each = unit.element_layout(INDEX.width)
        return None if count is None or each is None else count * each.size

    def with_shape(self, shape: Iterable[int]) -> Self:
        return type(self)(*(shape, *self.fields[1:]))


class TensorType(ShapedType):
    __slots__ = ("encoding",)
    __match_args__ = ("shape", "element", "encoding")
    encoding: Attribute | None

    def __new__(
        cls, shape: Iterable[int], element: Type, encoding: Attribute | None = None
    ) -> Self:
        return cls.intern(tuple(shape), element, encoding)

    def print(self, out: AsmPrinter) -> str:
        text = print_shape(self.shape) + out.attribute(self.element)
        if self.encoding is None:
            return f"tensor<{text}>"
        return f"tensor<{text}, {out.attribute(self.encoding)}>"


class UnrankedTensorType(ContainerType):
    __slots__ = ()
    __match_args__ = ("element",)

    def __new__(cls, element: Type) -> Self:
        return cls.intern(element)

    def print(self, out: AsmPrinter) -> str:
        return f"tensor<*x{out.attribute(self.element)}>"


class VectorType(ShapedType):
    """`vector<4x[8]xf32>`; `scalable` has one flag for each dimension."""

    __slots__ = ("scalable",)
    __match_args__ = ("shape", "element", "scalable")
    scalable: tuple[bool, ...]

    def __new__(cls, shape: Iterable[int], element: Type, scalable: Iterable[bool] = ()) -> Self:
        sizes, flags = tuple(shape), tuple(scalable)
        return cls.intern(sizes, element, flags if any(flags) else (False,) * len(sizes))

    def element_layout(self, index_width: int) -> DataLayout | None:
        width = index_width if self.element is INDEX else bit_width(self.element)
        return None if width is None or any(self.scalable) else vector_layout(width, self.shape)

    def print(self, out: AsmPrinter) -> str:
        dims = zip(self.shape, self.scalable, strict=True)
        shape = "".join(f"[{size}]x" if scalable else f"{size}x" for size, scalable in dims)
        return f"vector<{shape}{out.attribute(self.element)}>"


AnyTensorType = TensorType | UnrankedTensorType

I1, I8, I16, I32, I64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
F16, BF16, F32, F64 = (FloatType(name) for name in ("f16", "bf16", "f32", "f64"))
INDEX = IndexType()


def element_type(type: Type) -> Type:
    """The element type of a container; any other type itself."""
    return type.element if isinstance(type, ContainerType) else type


def with_element_type(type: Type, element: Type) -> Type:
    """A container like `type` that holds `element`; for a scalar, `element` itself."""
    if not isinstance(type, ContainerType):
        return element
    return type if type.element is element else type.with_element(element)


def bit_width(type: Type) -> int | None:
    """The width of an integer, index or float type."""
    return type.width if isinstance(type, (IntegerType, IndexType, FloatType)) else None


def compatible_extents(first: Sequence[int], second: Sequence[int]) -> bool:
    """Whether two lists of sizes or strides could be equal at run time."""
    return first == second or (
        len(first) == len(second)
        and all(a == b or DYNAMIC in (a, b) for a, b in zip(first, second, strict=True))
    )


def compatible_shapes(first: Type, second: Type) -> bool:
    """Whether both are scalars, or containers that could have one shape at run time."""
    if isinstance(first, ShapedType) and isinstance(second, ShapedType):
        return compatible_extents(first.shape, second.shape)
    return isinstance(first, ContainerType) == isinstance(second, ContainerType)
