"""The sizes of linalg's ops."""

from pyqopt.analysis.shapes import (
    Dim,
    Equality,
    Shapes,
    Size,
    dim,
    dims,
    init_shapes,
    product,
    same_sizes,
    shapes,
)
from pyqopt.dialects import linalg
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.ir import AffineDim


@shapes.of(linalg.Structured)
def structured_shapes(op: linalg.Structured) -> Shapes:
    """Result sizes come from the inputs where they can, which may leave an init unused."""
    operands, sources = op.operands, op.loop_sources
    all_sizes: list[list[int | Dim]] = []
    equal: list[Equality] = []
    indexed: list[Size] = []
    for operand, map in zip(operands, op.indexing_maps, strict=True):
        all_sizes.append(sizes := dims(operand))
        for number, (size, subscript) in enumerate(zip(sizes, map.results, strict=False)):
            if not isinstance(subscript, AffineDim):
                indexed.append(size)
                continue
            source, source_number = sources[subscript.position]
            trips = dim(operands[source], source_number)
            if trips != size:
                equal.append((trips, size))
            if source < op.num_inputs and isinstance(size, Dim):
                sizes[number] = trips
    return Shapes([all_sizes[index] for index in op.init_indices], equal, indexed=indexed)


@shapes.of(linalg.Relayout)
def relayout_shapes(op: linalg.Relayout) -> Shapes:
    unpacked, packed = dims(op.unpacked), dims(op.packed)
    tiles = dict(zip(op.inner_dims_pos, op.mixed_tiles, strict=True))
    whole_tiles = [
        (unpacked[number], product([count, tiles.get(number, 1)]))
        for number, count in zip(op.outer_order, packed, strict=False)
    ]
    equal = list(zip(packed[len(unpacked) :], op.mixed_tiles, strict=True))
    return Shapes([dims(op.dest)], equal, suitable=whole_tiles)


@shapes.of(linalg.Softmax)
def softmax_shapes(op: linalg.Softmax) -> Shapes:
    return Shapes([dims(op.input)], same_sizes(op.input, op.output))


@shapes.of(
    linalg.WinogradFilterTransform, linalg.WinogradInputTransform, linalg.WinogradOutputTransform
)
def winograd_shapes(op: DestinationStyle) -> Shapes:
    return Shapes(init_shapes(op), reifies=False)
