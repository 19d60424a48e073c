"""MLIR types, extended with what the generator knows about run-time sizes."""

from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64, "f32": 32, "f64": 64}
FLOATS = ("f32", "f64")
INTEGERS = tuple(name for name in WIDTHS if name not in FLOATS)


class Dim(NamedTuple):
    """A size: a number, or the name of the SSA value that holds it.

    A number may still be spelled `?`, which is what shape-refining patterns look for.
    """

    size: int | str
    dynamic: bool = False

    @property
    def known(self):
        return isinstance(self.size, int)

    def __str__(self):
        return "?" if self.dynamic else str(self.size)


class Layout(NamedTuple):
    """A strided layout, in which None stands for `?`."""

    strides: tuple[int | None, ...]
    offset: int | None

    def __str__(self):
        *strides, offset = ("?" if n is None else str(n) for n in (*self.strides, self.offset))
        return f"strided<[{', '.join(strides)}], offset: {offset}>"


@dataclass(frozen=True)
class Type:
    """Equal types have equal sizes at run time, so their values can always be combined."""

    element: str
    kind: str = "scalar"
    dims: tuple[Dim, ...] = ()
    layout: Layout | None = None

    def __str__(self):
        if self.kind == "scalar":
            return self.element
        shape = "".join(f"{dim}x" for dim in self.dims)
        return f"{self.kind}<{shape}{self.element}{f', {self.layout}' if self.layout else ''}>"

    @property
    def rank(self):
        return len(self.dims)

    @property
    def is_float(self):
        return self.element in FLOATS

    @property
    def is_static(self):
        return not any(dim.dynamic for dim in self.dims)

    @property
    def width(self):
        return WIDTHS[self.element]

    @property
    def scalar(self):
        return Type(self.element)

    @property
    def known_count(self):
        """The number of elements, leaving out sizes that are only known at run time."""
        return prod(dim.size for dim in self.dims if dim.known)

    def of(self, element):
        return replace(self, element=element)

    def shaped(self, dims):
        return Type(self.element, self.kind, tuple(dims))


INDEX = Type("index")
BOOL = Type("i1")
