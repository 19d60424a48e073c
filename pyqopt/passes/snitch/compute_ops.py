"""What the tensor-level passes agree on: which ops compute, and how their loops are divided."""

from collections.abc import Sequence

from pyqopt.analysis.effects import is_effect_free
from pyqopt.analysis.memory_spaces import REARRANGING
from pyqopt.analysis.subscripts import can_tile, is_independent
from pyqopt.dialects import linalg, tensor
from pyqopt.dialects import quidditch_snitch as snitch
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.ir import Op, Value
from pyqopt.rewrite.tiling import Step

_KERNELS = snitch.TensorMicrokernel, snitch.MemRefMicrokernel


def is_compute_op(op: Op | None) -> bool:
    """Whether it is a linalg op on tensors."""
    return isinstance(op, DestinationStyle) and op.dialect == "linalg" and op.is_on_tensors


def compute_ops(root: Op) -> list[DestinationStyle]:
    """In program order, without those that are already part of what one core runs."""
    found = root.walk(DestinationStyle)
    return [op for op in found if is_compute_op(op) and not is_on_one_core(op)]


def is_on_one_core(op: Op) -> bool:
    """Whether it is in a microkernel, or in the body of an op that will be."""
    return any(
        isinstance(outer, _KERNELS) or outer.dialect in ("linalg", "tensor")
        for outer in op.ancestors()
    )


def structured_ops(root: Op) -> list[linalg.Structured]:
    return [op for op in compute_ops(root) if isinstance(op, linalg.Structured)]


def by_loop(op: linalg.Structured, tiles: Sequence[int]) -> list[int]:
    """A list of tile sizes with one entry for each loop; 0 is untiled."""
    if len(tiles) > op.num_loops:
        raise op.error(f"has {op.num_loops} loops, but is given {len(tiles)} tile sizes")
    return [*tiles, *[0] * (op.num_loops - len(tiles))]


def l1_steps(op: linalg.Structured, config: snitch.LoweringConfig) -> list[Step]:
    """The loops that a configuration tiles, outermost first."""
    tiles = by_loop(op, config.l1_tiles)
    order = dict.fromkeys([*config.l1_tiles_interchange, *range(op.num_loops)])
    steps = [Step(loop, tiles[loop]) for loop in order if loop < len(tiles) and tiles[loop]]
    for step in steps:
        if not can_tile(op, step.loop):
            raise op.error(
                f"cannot be tiled along loop {step.loop}, which a subscript divides, wraps or "
                "reverses"
            )
    return steps


def check_given_tiles(root: Op) -> None:
    for op in structured_ops(root):
        if config := snitch.lowering_config(op):
            by_loop(op, config.workgroup_tiles)
            l1_steps(op, config)


def thread_loops(op: linalg.Structured) -> list[int]:
    """The loops whose iterations different cores may run."""
    loops = range(op.num_loops) if is_effect_free(op) else ()
    return [loop for loop in loops if is_independent(op, loop)]


def thread_step(loops: Sequence[int], sizes: Sequence[int], cores: int) -> Step | None:
    """The largest of `loops`, and each core's share of it. Padding and tiling both go by this.

    Rounding the loop up to a multiple of the share changes neither the choice nor the share.
    """
    loop = max(loops, key=sizes.__getitem__, default=None)
    return None if loop is None or sizes[loop] <= 1 else Step(loop, -(-sizes[loop] // cores))


def is_tiled(op: Op) -> bool:
    config = snitch.lowering_config(op)
    return config is not None and any(config.l1_tiles)


def is_resident(value: Value) -> bool:
    """Whether a tensor will be whole in L1: an untiled op made it, or what it is an update of."""
    while (op := value.op) is not None:
        if isinstance(op, DestinationStyle) and is_compute_op(op):
            if not is_tiled(op):
                return True
            value = op.tied_init(value).value
        elif isinstance(op, tensor.InsertSlice):
            value = op.dest
        elif isinstance(op, (tensor.Pad, *REARRANGING)):
            value = op.operands[0]
        else:
            break
    return False
