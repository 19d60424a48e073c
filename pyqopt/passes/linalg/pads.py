"""Passes that avoid the copy that a `tensor.pad` makes."""

from collections.abc import Sequence
from functools import reduce

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.cyclic_values import refuse_cyclic_values
from pyqopt.dialects import arith, linalg, tensor
from pyqopt.ir import AffineMap, Op, Use, Value
from pyqopt.passes.linalg.operands import as_generic, can_drop, drop_input, padding_before
from pyqopt.rewrite import Pass, Rewriter
from pyqopt.rewrite.affine import affine_apply


class WriteInsidePads(Pass, name="write-inside-pads"):
    """Let the ops that compute the source of a `tensor.pad` write inside the padded tensor.

    The padded tensor is filled first, and a slice of it takes the place of the `tensor.empty` that
    they start from. It takes pads of static shape with one value.
    """

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        refuse_cyclic_values(root)
        for pad in root.walk(tensor.Pad):
            low = _static_low(pad)
            start = _first_init(pad)
            if low is not None and start is not None:
                _write_inside(pad, low, start, rw)


class FoldPadsIntoConsumers(Pass, name="fold-pads-into-consumers"):
    """Let the ops that read a `tensor.pad` test the borders and read its source.

    A structured op becomes a `linalg.generic` with a `tensor.extract`. That needs no padded buffer,
    but costs a test for each element read, and hides the access from passes that work from indexing
    maps. It takes pads of static shape with one value.
    """

    is_by_function = True

    def run(self, root: Op, rw: Rewriter) -> None:
        for pad in root.walk(tensor.Pad):
            low = _static_low(pad)
            if (
                low is None
                or 0 in pad.source.type.shape
                or not all(map(_can_test, pad.result.uses))
            ):
                continue
            while use := next(filter(_can_test, pad.result.uses), None):
                _test_borders(pad, low, use, rw)
            if pad.is_unused:
                rw.erase(pad)


def _can_test(use: Use) -> bool:
    op, index = use
    if isinstance(op, linalg.Structured):
        return index < op.num_inputs and can_drop(op, index)
    return isinstance(op, tensor.Extract)


def _test_borders(pad: tensor.Pad, low: list[int], use: Use, rw: Rewriter) -> None:
    op, index = use
    if isinstance(op, tensor.Extract):
        rw.before(op)
        rw.replace(op, _element(pad, low, AffineMap.identity(len(low)), op.indices, rw))
        return
    assert isinstance(op, linalg.Structured)
    op = as_generic(op, rw)
    rw.at_start(op.body.block)
    map = op.maps[index]
    loops = [rw.add(linalg.Index(n)) if n in map.used_dims else 0 for n in range(op.num_loops)]
    drop_input(op, index, _element(pad, low, map, loops, rw), rw)


def _element(
    pad: tensor.Pad, low: list[int], map: AffineMap, point: Sequence[Value | int], rw: Rewriter
) -> Value:
    """The padded tensor's element at `map(point)`, read from the source."""
    padding, positions, tests = padding_before(pad, rw), [], []
    sizes = zip(pad.source.type.shape, pad.result.type.shape, strict=True)
    for subscript, before, (size, padded) in zip(map.results, low, sizes, strict=True):
        position = rw.index(affine_apply(rw, subscript - before, point))
        if size != padded:
            # As an unsigned number, a position before the start is beyond the end.
            tests.append(rw.add(arith.CmpI("ult", position, rw.index(size))))
            position = rw.add(arith.Select(tests[-1], position, rw.index(0)))
        positions.append(position)
    element = rw.add(tensor.Extract(pad.source, positions))
    if not tests:
        return element
    is_inside = reduce(lambda a, b: rw.add(arith.AndI(a, b)), tests)
    return rw.add(arith.Select(is_inside, element, padding))


def _static_low(pad: tensor.Pad) -> list[int] | None:
    """The padding before each dimension, for a pad with static sizes and one value."""
    padding = pad.padding_value
    if pad.nofold or padding is None or any(op is not padding.op for op in pad.body.block.ops[:-1]):
        return None
    if not (pad.source.type.is_static and pad.result.type.is_static) or pad.result.type.encoding:
        return None
    amounts = [constant_int(each) for each in (*pad.mixed_low, *pad.mixed_high)]
    known = [each for each in amounts if each is not None and each >= 0]
    if len(known) != len(amounts):
        return None
    low, high = known[: pad.source.type.rank], known[pad.source.type.rank :]
    # The verifier cannot compare amounts that are operands with the result's type.
    sizes = pad.infer_shape(pad.source.type.shape, low, high)
    return low if tuple(sizes) == pad.result.type.shape else None


def _first_init(pad: tensor.Pad) -> Use | None:
    """The use of the empty tensor that a chain of updates turns into the pad's source."""
    value: Value = pad.source
    use = None
    while isinstance(op := value.op, linalg.Structured) and op.parent is pad.parent:
        # Another pad or a reshape would need the elements in another layout.
        if not all(isinstance(user, linalg.Structured) or user is pad for user in value.users):
            return None
        use = op.tied_init(value)
        value = use.value
    return use if isinstance(value.op, tensor.Empty) else None


def _write_inside(pad: tensor.Pad, low: list[int], start: Use, rw: Rewriter) -> None:
    padding, empty, sizes = pad.padding_value, start.value.op, pad.source.type.shape
    assert padding is not None and empty is not None
    rw.before(start.op)
    maker = padding.op
    if maker and (
        pad.defines(padding) or (maker.parent is pad.parent and start.op.is_before(maker))
    ):
        if not maker.has(ir.ConstantLike):
            return
        padding = rw.clone(maker).results[0]
    whole = rw.add(linalg.fill(padding, rw.add(tensor.Empty([], pad.result.type))))
    rw.set_operand(start.op, start.index, rw.add(tensor.ExtractSlice.build(whole, low, sizes)))
    rw.replace(pad, tensor.InsertSlice.build(pad.source, whole, low, sizes))
    if empty.is_unused:
        rw.erase(empty)
