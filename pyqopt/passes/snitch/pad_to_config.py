"""The `quidditch-pad-to-tiling-config` pass."""

from pyqopt.analysis.subscripts import overwrites
from pyqopt.dialects import linalg, tensor
from pyqopt.dialects import quidditch_snitch as snitch
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import DYNAMIC, Op
from pyqopt.passes.snitch.compute_ops import (
    by_loop,
    is_resident,
    is_tiled,
    structured_ops,
    thread_loops,
    thread_step,
)
from pyqopt.passes.snitch.padding import pad_loops, paddable_loops, rounded_up
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns, option, shapes
from pyqopt.semantics.tensor.padding.cleanup import pad_cleanup
from pyqopt.semantics.tensor.padding.contents import is_undef, removable_padding

_last_cleanup = PatternSet()
"""Applied once no slice can grow any more, since these would stand in the way of that."""


class PadToTilingConfig(Pass, name="quidditch-pad-to-tiling-config", anchor=FunctionLike):
    """Pad linalg ops so that their tiles, and the cores' shares of them, are all of one size.

    A loop stays as it is where extra iterations could trap or alter a result. Pads that were
    already there keep their values. The `pad-cleanup` rules then remove the pads that they can.
    """

    skip_streamed: bool = option(
        default=False, help="Do not pad a tiled op whose result is not whole in L1 anyway."
    )

    def run(self, root: Op, rw: Rewriter) -> None:
        ops = structured_ops(root)
        if self.skip_streamed:
            ops = [op for op in ops if not is_tiled(op) or all(map(is_resident, op.inits))]
        for op in ops:
            if multiples := _multiples(op):
                pad_loops(rw, op, multiples)
        apply_patterns(root, pad_cleanup)
        apply_patterns(root, pad_cleanup + _last_cleanup)


def _multiples(op: linalg.Structured) -> dict[int, list[int]]:
    """What each loop is rounded up to a multiple of."""
    config = snitch.lowering_config(op) or snitch.LoweringConfig()
    tiles, sizes = by_loop(op, config.l1_tiles), list(op.static_loop_ranges)
    given = list(zip(by_loop(op, config.workgroup_tiles), tiles, strict=True))
    multiples = {loop: [size for size in given[loop] if size] for loop in paddable_loops(op)}
    for loop, each in multiples.items():
        if sizes[loop] != DYNAMIC:
            sizes[loop] = rounded_up(sizes[loop], each)
    if cores := snitch.compute_cores(op):
        seen = [tile or size for tile, size in zip(tiles, sizes, strict=True)]
        step = thread_step(thread_loops(op), seen, cores)
        # No padding of the whole loop can make a tile split evenly.
        if step and step.loop in multiples and not tiles[step.loop]:
            multiples[step.loop].append(step.size)
    return {loop: each for loop, each in multiples.items() if each}


@_last_cleanup.on(tensor.ExtractSlice)
def slice_before_fill(op: tensor.ExtractSlice, rw: Rewriter) -> None:
    """slice(fill(v, x)) -> fill(v, slice(x)), for the fill's only use; slice(empty) -> empty."""
    source, type = op.source.owner, op.result.type
    if isinstance(source, tensor.Empty):
        sizes = [op.mixed_sizes[dim] for dim in op.kept_dims]
        rw.replace(op, tensor.Empty.build(sizes, type.element, type.encoding))
    elif isinstance(source, linalg.Fill) and op.source.has_one_use and not op.is_rank_reducing:
        init = rw.clone(op, {op.source: source.init}).result
        rw.replace(op, source.clone_onto([source.value, init]))


@_last_cleanup.on(linalg.Structured)
def overwrite_empty_instead(op: linalg.Structured, rw: Rewriter) -> None:
    """f(outs(pad(x, undef))) -> f(outs(empty)), if f does not read that init."""
    for index in op.init_indices:
        init = op.operands[index]
        pad = init.owner
        value = removable_padding(pad) if isinstance(pad, tensor.Pad) else None
        if value is not None and is_undef(value) and overwrites(op, index):
            assert isinstance(pad, tensor.Pad)
            sizes, type = shapes.reified_sizes(rw, init), pad.result.type
            assert sizes is not None
            empty = tensor.Empty.build(sizes, type.element, type.encoding)
            rw.set_operand(op, index, rw.add(empty))
