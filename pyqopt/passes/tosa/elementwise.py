"""Lowers TOSA's elementwise ops, with their broadcasting, to `linalg.generic`."""

from collections.abc import Sequence
from functools import partial, reduce

from pyqopt import ir
from pyqopt.analysis.constants import constant_of
from pyqopt.dialects import arith, tensor, tosa
from pyqopt.ir import DYNAMIC, Op, Value
from pyqopt.passes.tosa import formulas, tensors
from pyqopt.passes.tosa.equal_sizes import have_equal_size
from pyqopt.passes.tosa.patterns import conversion, lowering
from pyqopt.passes.tosa.tensors import Tensor
from pyqopt.rewrite import Rewriter
from pyqopt.rewrite.converter import Converter

patterns = conversion()


@lowering(patterns, tosa.Identity)
def lower_identity(op: tosa.Identity, rw: Converter) -> Value:
    return op.input1


@lowering(patterns, tosa.Elementwise)
def lower_elementwise(op: Op, rw: Converter) -> Value:
    return _generic(op, rw, rw[op.operands])


@lowering(patterns, tosa.Cast)
def lower_cast(op: tosa.Cast, rw: Converter) -> Value:
    if op.input.type.element is op.output.type.element:
        return op.input
    return _generic(op, rw, [rw[op.input]])


@lowering(patterns, tosa.Mul, tosa.Negate)
def lower_with_parameters(op: Op, rw: Converter) -> Value:
    """The shift of `mul` and the zero points of `negate` are inputs only if not constant."""
    count = 2 if isinstance(op, tosa.Mul) else 1
    operands, parameters = op.operands[:count], op.operands[count:]
    if all(isinstance(constant_of(each), ir.DenseAttr) for each in parameters):
        parameters = []
    return _generic(op, rw, rw[operands], rw[parameters])


def _generic(
    op: Op, rw: Converter, operands: Sequence[Tensor], parameters: Sequence[Tensor] = ()
) -> Value:
    broadcast = _Broadcast(rw, operands)
    inputs = [broadcast.stretch(operand) for operand in operands]
    element = ir.element_type(rw.type(op.results[0]))
    init = rw.add(tensor.Empty.build(broadcast.sizes, element))
    shape, rank = init.type.shape, init.type.rank
    maps = [
        tensors.broadcast_map(
            rank, [None if size == 1 != shape[i] else i for i, size in enumerate(each.type.shape)]
        )
        for each in inputs
    ]
    maps += [tensors.broadcast_map(rank, [None])] * len(parameters)
    return tensors.mapped(rw, [*inputs, *parameters], init, partial(formulas.compute, op), maps)


class _Broadcast:
    """The shape that operands broadcast to, where a dynamic size too may turn out to be 1."""

    def __init__(self, rw: Rewriter, operands: Sequence[Tensor]) -> None:
        self.rw = rw
        self._indices: dict[int, Value] = {}
        self.sizes: list[Value | int] = []
        self.unsure: list[list[Tensor]] = []
        """For each dimension, the operands that may or may not have its size."""
        shapes = {each: each.type.shape for each in operands}
        for position in range(operands[0].type.rank):
            known = max([shape[position] for shape in shapes.values()])
            dynamic = [each for each, shape in shapes.items() if shape[position] == DYNAMIC]
            is_static = known > 1 or not dynamic
            if not is_static and all(have_equal_size(dynamic[0], x, position) for x in dynamic[1:]):
                del dynamic[1:]
            self.sizes.append(known if is_static else self._largest(dynamic, position))
            self.unsure.append(dynamic if is_static or len(dynamic) > 1 else [])

    def _index(self, number: int) -> Value:
        if number not in self._indices:
            self._indices[number] = self.rw.index(number)
        return self._indices[number]

    def _dim(self, value: Value, position: int) -> Value:
        return self.rw.add(tensor.Dim(value, self._index(position)))

    def _largest(self, operands: Sequence[Tensor], position: int) -> Value:
        each_size = (self._dim(operand, position) for operand in operands)
        return reduce(lambda a, b: self.rw.add(arith.MaxUI(a, b)), each_size)

    def stretch(self, operand: Tensor) -> Tensor:
        """The operand, repeated along each dynamic dimension that is 1 at run time."""
        result = operand
        for position, unsure in enumerate(self.unsure):
            if operand in unsure:
                result = self._stretch_if_unit(result, position)
        return result

    def _stretch_if_unit(self, operand: Tensor, position: int) -> Tensor:
        from pyqopt.dialects import scf  # Few runs need this dialect.

        rw, rank, one = self.rw, operand.type.rank, self._index(1)
        is_unit = rw.add(arith.CmpI("eq", self._dim(operand, position), one))
        branch = rw.insert(scf.If.build(is_unit, [operand.type]))
        with rw.before(branch.then_yield):
            sizes = [
                self.sizes[i] if i == position else tensors.size(rw, operand, i)
                for i in range(rank)
            ]
            init = rw.add(tensor.Empty.build(sizes, operand.type.element))
            map = tensors.broadcast_map(rank, [None if i == position else i for i in range(rank)])
            stretched = tensors.cast(rw, tensors.copied(rw, operand, map, init), operand.type)
        branch.then_yield.set_operands([stretched])
        branch.else_yield.set_operands([operand])
        return tensors.ranked(branch.results[0])
