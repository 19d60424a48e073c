"""What the ops of a function say about its sizes. Unlike a name, all of it can be relied on."""

from __future__ import annotations

from collections.abc import Sequence

from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import affine, arith, linalg, tensor
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.ir import DYNAMIC, INDEX, AffineDim, Block, Op, TensorType, Value
from pyqopt.passes.specialize import extents
from pyqopt.passes.specialize.declarations import Axis
from pyqopt.passes.specialize.extents import Extent

Sizes = Sequence[Extent | None]


def axis_read_by(op: Op) -> Axis | None:
    """The axis whose size `op` gives, if it is a `tensor.dim` of a known one."""
    if isinstance(op, tensor.Dim) and isinstance(type := op.source.type, TensorType):
        number = constant_int(op.index)
        if number is not None and 0 <= number < type.rank:
            return Axis(op.source, number)
    return None


class Facts:
    """Each `?` axis is a variable. Equal ones form a class, which its earliest stands for."""

    def __init__(self, body: Block) -> None:
        self.axes: dict[str, Axis] = {}
        """Each variable's axis, in program order."""
        self.equations: list[tuple[str, Extent]] = []
        self.definitions: dict[str, Extent] = {}
        """The equations by which an op gives the size of its result from its operands."""
        self.indices: dict[Value, Extent] = {}
        self._shapes: dict[Value, list[Extent]] = {}
        self._earlier: dict[str, str] = {}
        for argument in body.arguments:
            self._declare(argument)
        for op in body.ops:
            for result in op.results:
                self._declare(result)
            if op.result_types == [INDEX]:
                index = self._index_computed_by(op)
                if index is not None and index.is_manageable:
                    self.indices[op.results[0]] = index
            else:
                self._learn(op)

    def shape(self, value: Value) -> list[Extent]:
        """A constant or a variable for each axis; nothing unless it is a ranked tensor."""
        return self._shapes.get(value, [])

    def index(self, item: Value | int) -> Extent | None:
        known = constant_int(item)
        if known is not None:
            return Extent.of(known)
        return self.indices.get(item) if isinstance(item, Value) else None

    def root(self, variable: str) -> str:
        """The earliest variable of the class."""
        earlier = self._earlier
        while variable in earlier:
            parent = earlier[variable]
            earlier[variable] = earlier.get(parent, parent)
            variable = parent
        return variable

    def _declare(self, value: Value) -> None:
        if isinstance(value.type, TensorType):
            shape = self._shapes[value] = []
            for number, size in enumerate(value.type.shape):
                if size == DYNAMIC:
                    variable = f"a{len(self.axes):08}"
                    self.axes[variable] = Axis(value, number)
                    shape.append(Extent.of(variable))
                else:
                    shape.append(Extent.of(size))

    def _equate(self, first: Extent | None, second: Extent | None) -> None:
        if first is None or second is None:
            return
        a, b = first.variable, second.variable
        if a and b:
            a, b = sorted([self.root(a), self.root(b)])
            if a != b:
                self._earlier[b] = a
        elif a:
            self.equations.append((a, second))
        elif b:
            self.equations.append((b, first))

    def _equate_all(self, first: Sizes, second: Sizes) -> None:
        for a, b in zip(first, second, strict=False):
            self._equate(a, b)

    def _define(self, result: Value, sizes: Sizes) -> None:
        self._equate_all(self.shape(result), sizes)
        for axis, size in zip(self.shape(result), sizes, strict=False):
            if axis.variable and size:
                self.definitions.setdefault(axis.variable, size)

    def _index_computed_by(self, op: Op) -> Extent | None:
        if axis := axis_read_by(op):
            return self.shape(axis.value)[axis.number]
        operands = [self.index(operand) for operand in op.operands]
        if isinstance(op, arith.IntegerBinary) and op.dialect == "arith":
            lhs, rhs = operands
            return lhs and rhs and extents.apply(op.name.removeprefix("arith."), lhs, rhs)
        if isinstance(op, affine.Apply | affine.Min | affine.Max) and op.map.results:
            dims, symbols = operands[: op.map.num_dims], operands[op.map.num_dims :]
            picked, *others = (extents.from_affine(each, dims, symbols) for each in op.map.results)
            function = "minsi" if isinstance(op, affine.Min) else "maxsi"
            for other in others:
                picked = picked and other and extents.apply(function, picked, other)
            return picked
        return None

    def _learn(self, op: Op) -> None:
        shape, index = self.shape, self.index
        match op:
            case DestinationStyle() if op.dialect == "linalg":
                self._learn_linalg(op)
            case tensor.Cast():
                self._equate_all(shape(op.source), shape(op.result))
            case tensor.Empty():
                given = iter(op.dynamic_sizes)
                sizes = [next(given) if size == DYNAMIC else size for size in op.result.type.shape]
                self._define(op.result, [index(size) for size in sizes])
            case tensor.Pad():
                lows, highs = map(index, op.mixed_low), map(index, op.mixed_high)
                amounts = zip(shape(op.source), lows, highs, strict=True)
                self._define(op.result, [a and b and size + a + b for size, a, b in amounts])
            case tensor.Concat():
                joined = list(shape(op.inputs[0]))
                joined[op.dim] = extents.total(shape(each)[op.dim] for each in op.inputs)
                self._define(op.result, joined)
                joined_aside = [None if n == op.dim else size for n, size in enumerate(joined)]
                for each in op.inputs:
                    self._equate_all(shape(each), joined_aside)
            case tensor.ExtractSlice():
                self._define(op.result, [index(op.mixed_sizes[axis]) for axis in op.kept_dims])
            case tensor.InsertSlice():
                self._equate_all(shape(op.dest), shape(op.result))
                self._equate_all(shape(op.source), [index(op.mixed_sizes[n]) for n in op.kept_dims])
            case tensor.CollapseShape():
                self._define(op.result, _grouped(shape(op.src), op.reassociation))
            case tensor.ExpandShape():
                self._learn_expansion(op)
            case tensor.Reshape() if isinstance(listed := op.shape.op, tensor.FromElements):
                self._define(op.result, [index(size) for size in listed.elements])
            case tensor.Gather():
                batch, table = shape(op.indices)[:-1], shape(op.source)
                kept = [None if n in op.gather_dims else size for n, size in enumerate(table)]
                if len(batch) + len(kept) != op.result.type.rank:
                    kept = [size for size in kept if size]
                self._equate_all(shape(op.result), [*batch, *kept])

    def _learn_linalg(self, op: DestinationStyle) -> None:
        for number, result in zip(op.init_indices, op.results, strict=False):
            self._equate_all(self.shape(op.operands[number]), self.shape(result))
        if isinstance(op, linalg.Structured):
            loops: dict[int, Extent] = {}
            for operand, map in zip(op.operands, op.indexing_maps, strict=True):
                for size, subscript in zip(self.shape(operand), map.results, strict=False):
                    if isinstance(subscript, AffineDim):
                        self._equate(loops.setdefault(subscript.position, size), size)
        elif isinstance(op, linalg.Softmax):
            self._equate_all(self.shape(op.input), self.shape(op.output))

    def _learn_expansion(self, op: tensor.ExpandShape) -> None:
        source, result = self.shape(op.src), self.shape(op.result)
        given = iter(op.output_shape)
        sizes = [self.index(next(given) if n == DYNAMIC else n) for n in op.static_output_shape]
        self._define(op.result, sizes)
        quotients: list[Extent | None] = []
        for whole, group in zip(source, op.reassociation, strict=True):
            for axis in group:
                rest = extents.product(result[other] for other in group if other != axis)
                quotients.append(extents.apply("floordiv", whole, rest))
        self._define(op.result, quotients)
        self._equate_all(source, _grouped(result, op.reassociation))


def _grouped(shape: Sequence[Extent], groups: Sequence[Sequence[int]]) -> list[Extent]:
    return [extents.product(shape[axis] for axis in group) for group in groups]
