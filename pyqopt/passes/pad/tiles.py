"""IREE's two passes that turn the tiles of a padded tensor into padded tiles of static shape."""

from pyqopt.analysis.bounds import Bounds
from pyqopt.dialects import tensor
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.ir import INDEX, Block, Op, Region
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns
from pyqopt.semantics.tensor.canonicalize import casts, pads
from pyqopt.semantics.tensor.canonicalize.common import replace_casting
from pyqopt.semantics.tensor.padding.contents import outside_scalar
from pyqopt.semantics.tensor.padding.windows import can_swap, lies_in_padding, swap_slice_and_pad

fuse_pads = PatternSet()
concretize_pads = PatternSet()

concretize_pads.on(tensor.Cast)(casts.merge_casts)
concretize_pads.on(DestinationStyle)(casts.absorb_operand_casts)


@fuse_pads.on(tensor.ExtractSlice)
def pad_the_tile(op: tensor.ExtractSlice, rw: Rewriter) -> None:
    """slice(pad(x, v)) -> pad(slice(x), v), or generate(v) if it is sure to miss x."""
    pad = op.source.owner
    if not isinstance(pad, tensor.Pad) or (value := pads.uniform_padding(pad)) is None:
        return
    if not pad.nofold and lies_in_padding(op, pad):
        type = op.result.type
        body = Block([INDEX] * type.rank, [tensor.Yield(outside_scalar(rw, value))])
        rw.replace(op, tensor.Generate(op.sizes, type, Region(body)))
    elif can_swap(op, pad):
        swap_slice_and_pad(op, pad, rw)


@concretize_pads.on(tensor.Pad)
def make_tile_static(op: tensor.Pad, rw: Rewriter) -> None:
    """pad(slice(x)) -> cast(pad(slice(x))), if each low + size + high is a constant."""
    type, low, high = op.result.type, op.mixed_low, op.mixed_high
    if type.is_static or not isinstance(op.source.owner, tensor.ExtractSlice):
        return
    shape, bounds = list(type.shape), Bounds()
    for index in type.dynamic_dims:
        size = bounds.of(low[index]) + bounds.dim(op.source, index) + bounds.of(high[index])
        known = bounds.constant(size)
        if known is None or known < 0:
            return
        shape[index] = known
    replace_casting(rw, op, pads.repad(op, op.source, low, high, type.with_shape(shape)))


class FuseTensorPadWithConsumer(Pass, name="iree-codegen-fuse-tensor-pad-with-consumer"):
    """Turn each slice of a pad into a pad of a slice, so that the padded tensor never exists whole.

    The new slice is clamped to the pad's source. It may be empty; no `scf.if` guards it.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(root, fuse_pads, top_down=False)


class ConcretizePadResultShape(Pass, name="iree-codegen-concretize-pad-result-shape"):
    """Give a pad of a slice a static type, if low + size + high is constant in every dimension."""

    def run(self, root: Op, rw: Rewriter) -> None:
        apply_patterns(root, concretize_pads, top_down=False)
