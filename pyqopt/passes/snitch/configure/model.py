"""Estimates of one op's L1 bytes and time under a configuration; docs/snitch.md has the model."""

from collections.abc import Collection, Sequence
from math import prod
from typing import NamedTuple

from pyqopt import ir
from pyqopt.analysis.subscripts import Window, can_tile, overwrites, window_of
from pyqopt.dialects import linalg
from pyqopt.dialects.quidditch_snitch import LoweringConfig
from pyqopt.memory.problem import align_up
from pyqopt.passes.snitch.compute_ops import thread_loops, thread_step
from pyqopt.passes.snitch.padding import paddable_loops

BYTES_PER_CYCLE = 8
TRANSFER_CYCLES = 100
"""To start a transfer and wait for it."""
BARRIER_CYCLES = 100
"""To start the cores on a tile and meet again."""

ALIGNMENT = 64


class Estimate(NamedTuple):
    cycles: int
    l1_bytes: int


class _Operand(NamedTuple):
    unit_bytes: int
    """Of an element, times the dimensions that no tile can cut."""
    plain: tuple[int, ...]
    """The loops that are subscripts by themselves."""
    windows: tuple[Window, ...]
    """The other subscripts that a tile cuts."""
    loops: frozenset[int]
    is_init: bool
    is_fetched: bool
    is_resident: bool

    def bytes(self, sizes: Sequence[int]) -> int:
        total = self.unit_bytes
        for loop in self.plain:
            total *= sizes[loop]
        for window in self.windows:
            total *= window.extent(sizes)
        return total


def tensor_bytes(type: ir.Type) -> int:
    assert isinstance(type, ir.TensorType)
    return prod(type.shape) * (ir.byte_size(type.element) or 8)


def has_static_tensors(op: linalg.Structured) -> bool:
    tensors = [type for type in op.operand_types if isinstance(type, ir.TensorType)]
    return all(type.is_static and 0 not in type.shape for type in tensors)


class Workload(NamedTuple):
    """All that the model knows of an op, so that equal ops share a search."""

    sizes: tuple[int, ...]
    operands: tuple[_Operand, ...]
    cores: int
    tileable: tuple[int, ...]
    threaded: tuple[int, ...]
    paddable: tuple[int, ...]
    has_resident_inits: bool
    may_reorder: bool
    """Whether the loops that are not `threaded` may be run in another order."""

    @classmethod
    def of(cls, op: linalg.Structured, cores: int, resident: Collection[int]) -> "Workload":
        """`resident` holds the positions of the operands that are whole in L1 already."""
        operands = []
        for index, (type, map) in enumerate(zip(op.operand_types, op.indexing_maps, strict=True)):
            if isinstance(type, ir.TensorType):
                windows = [window_of(subscript) for subscript in map.results]
                fixed = [size for size, each in zip(type.shape, windows, strict=True) if not each]
                plain = [each for each in map.results if isinstance(each, ir.AffineDim)]
                others = [window_of(each) for each in map.results if each not in plain]
                operands.append(
                    _Operand(
                        tensor_bytes(type.with_shape(fixed)),
                        tuple(each.position for each in plain),
                        tuple(filter(None, others)),
                        frozenset(map.used_dims),
                        index >= op.num_inputs,
                        not overwrites(op, index),
                        index in resident,
                    )
                )
        return cls(
            op.static_loop_ranges,
            tuple(operands),
            cores,
            tuple(loop for loop in range(op.num_loops) if can_tile(op, loop)),
            tuple(thread_loops(op)),
            tuple(paddable_loops(op)),
            all(each.is_resident for each in operands if each.is_init),
            linalg.is_contraction(op) or linalg.is_convolution(op),
        )

    def estimate(self, config: LoweringConfig) -> Estimate:
        """The bytes leave out resident inputs, which are there whatever the tiles."""
        given = config.l1_tiles
        order = dict.fromkeys([*config.l1_tiles_interchange, *range(len(given))])
        tiling = Tiling(self, given)
        single, dual = tiling.estimates([loop for loop in order if loop in tiling.repeated])
        return Estimate(*(dual if config.dual_buffer else single))


class Tiling:
    """What tile sizes decide, whatever the order of the loops. The search makes very many."""

    __slots__ = ("_computing", "_moved", "_resident_bytes", "_trips", "repeated")

    def __init__(self, workload: Workload, given: Sequence[int]) -> None:
        sizes = workload.sizes
        tiled = [loop for loop, size in enumerate(given) if size]
        padded = workload.paddable if not tiled or workload.has_resident_inits else ()
        tile = list(sizes)
        for loop in tiled:
            if loop in padded or given[loop] < sizes[loop]:
                tile[loop] = given[loop]
        work = prod(tile)
        if step := thread_step(workload.threaded, tile, workload.cores):
            work = work // tile[step.loop] * step.size
            if step.loop in padded and step.loop not in tiled:
                tile[step.loop] = align_up(tile[step.loop], step.size)
        self._trips = trips = [-(-size // each) for size, each in zip(sizes, tile, strict=True)]
        whole = list(sizes)
        for loop in padded:
            whole[loop] = trips[loop] * tile[loop]
        self.repeated = [loop for loop in tiled if trips[loop] > 1]
        """The loops that have several tiles."""
        self._computing = prod(trips) * (work + BARRIER_CYCLES)
        self._resident_bytes = 0
        self._moved: list[tuple[frozenset[int], int, int]] = []
        """For each operand that is moved: its loops, a tile's bytes, and the cycles of a visit."""
        for operand in workload.operands:
            if operand.is_resident and operand.is_init:
                self._resident_bytes += align_up(operand.bytes(whole), ALIGNMENT)
            elif not operand.is_resident or operand.bytes(whole) > operand.bytes(sizes):
                size = operand.bytes(tile)
                transfers = operand.is_fetched + (operand.is_init and bool(self.repeated))
                cycles = transfers * (size // BYTES_PER_CYCLE + TRANSFER_CYCLES)
                self._moved.append((operand.loops, align_up(size, ALIGNMENT), cycles))

    def estimates(self, order: Sequence[int]) -> tuple[tuple[int, int], tuple[int, int]]:
        """Cycles and bytes with one buffer and with two, for the `repeated` loops in this order."""
        trips, computing = self._trips, self._computing
        l1_bytes, second_buffers, moving = self._resident_bytes, 0, 0
        for loops, size, cycles in self._moved:
            visits = fetches = 1
            for loop in order:
                visits *= trips[loop]
                if loop in loops:
                    fetches = visits
            l1_bytes += size
            moving += fetches * cycles
            if order and order[-1] in loops:
                second_buffers += size
        inner = trips[order[-1]] if order else 1
        hidden = min(moving, computing) * (inner - 1) // inner
        total = moving + computing
        return (total, l1_bytes), (total - hidden, l1_bytes + second_buffers)
