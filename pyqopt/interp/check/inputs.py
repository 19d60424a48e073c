"""Seeded inputs for a function, from wild ones to ones that nearly any program accepts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyqopt import ir
from pyqopt.dialects import func
from pyqopt.interp import elements
from pyqopt.interp.bindings import Bindings, Filler
from pyqopt.interp.calls import full_shape
from pyqopt.interp.check.shapes import Size, SizeClasses
from pyqopt.interp.elements import Array
from pyqopt.interp.execution import scalar_type
from pyqopt.interp.faults import OutOfBudget, Stop
from pyqopt.interp.sampling import Spread, sample
from pyqopt.interp.values import Data
from pyqopt.ir import DYNAMIC, Op, Type, Value

Range = tuple[int, int]

_MOST_ELEMENTS = 2**26
_ROOMY_ELEMENTS = 2**18
_MOST_BUCKET_INPUTS = 16


class Input(NamedTuple):
    arguments: list[Data | None]
    bindings: Bindings
    gap: int
    """What buffers with a dynamic layout leave between rows, and before their first element."""


class _Style(NamedTuple):
    spread: Spread
    sizes: Range = (2, 7)
    gap: int = 0


_STYLES = (
    _Style(Spread()),
    _Style(Spread(has_edges=True), (1, 5)),
    _Style(Spread((0.25, 2), (1, 100)), (8, 19), gap=3),
    _Style(Spread(integers=(-2, 2), is_coarse=True), (0, 2)),
    _Style(Spread(is_coarse=True), (3, 9), gap=1),
    _Style(Spread(has_edges=True)),
)


class _Taming(NamedTuple):
    sizes: Range
    indexed: int
    """The size of axes that are sliced or indexed into."""
    scalars: Range
    integers: Range


_TAMINGS = (
    _Taming((4, 7), 24, (0, 3), (1, 3)),
    _Taming((2, 4), 64, (0, 1), (1, 2)),
    _Taming((8, 8), 8, (0, 0), (1, 3)),
    _Taming((4, 4), 300, (1, 1), (1, 1)),
    _Taming((16, 16), 16, (2, 4), (0, 0)),
    _Taming((1, 1), 2048, (0, 0), (0, 1)),
    _Taming((64, 64), 128, (1, 2), (1, 1)),
)
TAMENESS_LEVELS = len(_TAMINGS) + 1


def _bucket_edges(function: Op) -> dict[str, list[int]]:
    """For each symbol of `sym.dims`, the sizes at and beside its targets."""
    edges = {}
    for name, facts in getattr(function.attributes.get("sym.dims"), "entries", ()):
        given = [each for _, each in getattr(facts, "entries", ())]
        numbers = [item for each in given for item in getattr(each, "items", (each,))]
        targets = {number.value for number in numbers if isinstance(number, ir.IntegerAttr)}
        if sizes := sorted({t + step for t in targets for step in (-1, 0, 1) if t + step > 0}):
            edges[name] = sizes
    return edges


class Inputs:
    """`functions` are the function to be called, and then those that it may call."""

    def __init__(self, functions: Sequence[Op], symbols: ir.Symbols, seed: int) -> None:
        assert isinstance(functions[0], func.Func)
        self._function = functions[0]
        self._classes = SizeClasses(functions, symbols)
        self._seed = seed
        rng = np.random.default_rng(seed)
        self._edges = {
            self._classes.find(name): rng.permutation(sizes).tolist()
            for name, sizes in _bucket_edges(self._function).items()
        }
        longest = max(map(len, self._edges.values()), default=0)
        self.count = max(len(_STYLES), min(longest * len(self._edges), _MOST_BUCKET_INPUTS))
        """How many inputs are worth trying."""

    def make(self, number: int, tameness: int = 0) -> Input:
        draw = self._draw(number, tameness)
        try:
            arguments = [draw.argument(argument) for argument in self._function.body.arguments]
        except Stop as stop:
            raise stop.at(self._function) from None
        gap = 0 if tameness > 2 else _STYLES[number % len(_STYLES)].gap
        return Input(arguments, Bindings(draw.flat), gap)

    def tame_arguments(self) -> list[Data | None]:
        """For a single run, where there is no second try."""
        return self.make(0, 1).arguments

    def tame_filler(self) -> Filler:
        return self._draw(0, 1).flat

    def _draw(self, number: int, tameness: int) -> _Draw:
        style, taming = _STYLES[number % len(_STYLES)], [None, *_TAMINGS][tameness]
        rng = np.random.default_rng([self._seed, number, tameness])
        sizes: dict[Size, int] = {}
        for place, (size, edges) in enumerate(self._edges.items() if tameness < 2 else ()):
            sizes[size] = edges[(number + place * (number // len(edges))) % len(edges)]
        return _Draw(self._classes, self._function.body.arguments, rng, style, taming, sizes)


class _Draw:
    """The making of one input."""

    def __init__(
        self,
        classes: SizeClasses,
        arguments: Sequence[Value],
        rng: np.random.Generator,
        style: _Style,
        taming: _Taming | None,
        sizes: dict[Size, int],
    ) -> None:
        self._classes, self._rng, self._style, self._taming = classes, rng, style, taming
        self._sizes = sizes
        shapes = [full_shape(argument.type) or () for argument in arguments]
        self._axes = {
            classes.find((argument, axis))
            for argument, shape in zip(arguments, shapes, strict=True)
            for axis in range(len(shape))
        }
        most_dynamic = max((shape.count(DYNAMIC) for shape in shapes), default=0)
        self._largest = int(_ROOMY_ELEMENTS ** (1 / max(most_dynamic, 1)))

    def _between(self, bounds: Range) -> int:
        return int(self._rng.integers(*bounds, endpoint=True))

    def size(self, size: Size) -> int:
        classes, taming = self._classes, self._taming
        root = classes.find(size)
        if isinstance(root, int):
            return max(root, 0)
        if root not in self._sizes:
            free = self._between((taming or self._style).sizes)
            if taming and root in classes.indexed and root not in classes.counts:
                free = taming.indexed
            self._sizes[root] = min(free, self._largest)
            if root in classes.products:
                self._sizes[root] = math.prod(map(self.size, classes.products[root]))
        return self._sizes[root]

    def numbers(self, shape: Sequence[int], element: Type) -> Array:
        if math.prod(max(size, 1) for size in shape) > _MOST_ELEMENTS:
            raise OutOfBudget(f"takes an input of more than {_MOST_ELEMENTS} elements")
        spread = self._style.spread
        if self._taming and not isinstance(element, ir.FloatType):
            spread = Spread(integers=self._taming.integers if shape else self._taming.scalars)
        return sample(self._rng, shape, element, spread)

    def flat(self, element: Type, count: int) -> Array:
        return self.numbers([count], element)

    def argument(self, argument: Value) -> Data | None:
        element, classes = scalar_type(argument.type), self._classes
        if element is None:
            return None
        root = classes.find(argument)
        is_size = isinstance(root, int) or root in classes.counts or root in self._axes
        if argument.type is ir.INDEX and is_size:
            return Data(elements.from_numbers(self.size(root), element))
        if root in classes.steps:
            return Data(
                elements.from_numbers(self._between((1, 1 if self._taming else 3)), element)
            )
        shape = full_shape(argument.type)
        if shape is None:
            shape = _shape_of_unranked(argument)
        sizes = [
            self.size((argument, n)) if size == DYNAMIC else size for n, size in enumerate(shape)
        ]
        return Data(self.numbers(sizes, element))


def _shape_of_unranked(argument: Value) -> tuple[int, ...]:
    """That of a cast of it, if there is one."""
    for user in argument.users:
        if user.name.endswith(".cast") and isinstance(user.results[0].type, ir.ShapedType):
            return user.results[0].type.shape
    return DYNAMIC, DYNAMIC
