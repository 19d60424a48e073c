"""How a list of indexing maps ties a loop nest to the shapes of operands."""

from collections.abc import Sequence

from pyqopt.ir import DYNAMIC, AffineDim, AffineMap, Diagnostic, Op

Maps = tuple[AffineMap, ...]
Shapes = Sequence[tuple[int, ...]]


class Indexing:
    """What follows from the maps alone. Get one from `indexing_of`, which remembers them."""

    def __init__(self, maps: Maps) -> None:
        self.num_loops = maps[0].num_dims if maps else 0
        self.direct = [
            (result.position, operand, dim)
            for operand, map in enumerate(maps)
            for dim, result in enumerate(map.results)
            if isinstance(result, AffineDim)
        ]
        """Each loop, operand and dimension where the loop's index is the subscript."""
        self.is_direct = len(self.direct) == sum(len(map.results) for map in maps)
        first = {loop: (operand, dim) for loop, operand, dim in reversed(self.direct)}
        self.sources = [first[loop] for loop in range(self.num_loops) if loop in first]
        written = maps[-1].used_dims if maps else set()
        self.implied_iterators = tuple(
            "parallel" if loop in written else "reduction" for loop in range(self.num_loops)
        )

    def known_ranges(self, shapes: Shapes) -> tuple[int, ...]:
        ranges = [DYNAMIC] * self.num_loops
        for loop, operand, dim in self.direct:
            if ranges[loop] == DYNAMIC:
                ranges[loop] = shapes[operand][dim]
        return tuple(ranges)


_known: dict[Maps, Indexing] = {}


def indexing_of(maps: Maps) -> Indexing:
    return _known.get(maps) or _known.setdefault(maps, Indexing(maps))


def verify_indexing(op: Op, maps: Maps, num_loops: int, shapes: Shapes) -> None:
    """The maps fit the operands and the loops, and static shapes agree with each other."""
    if len(maps) != len(shapes):
        raise op.error(
            f"expected the number of indexing_map ({len(maps)}) to be equal to the number of "
            f"input/output operands ({len(shapes)})"
        )
    for index, map in enumerate(maps):
        if map.num_symbols:
            raise op.error(f"unexpected symbols in indexing_map #{index}")
        if len(map.results) != len(shapes[index]):
            raise op.error(
                f"expected operand #{index} rank ({len(shapes[index])}) to match the result rank "
                f"of indexing_map ({len(map.results)})"
            )
    for index, map in enumerate(maps):
        if map.num_dims != num_loops:
            raise op.error(
                f"expected indexing_map #{index} to have {num_loops} dim(s) to match the number "
                "of loops"
            )
    indexing = indexing_of(maps)
    if len(indexing.sources) != num_loops:
        joined = AffineMap(num_loops, 0, [result for map in maps for result in map.results])
        raise op.error(f"invalid indexing maps are non-invertible: ({joined.print_bare()})")
    ranges = [shapes[operand][dim] for operand, dim in indexing.sources]
    if DYNAMIC in ranges:
        return
    if indexing.is_direct and all(
        shapes[operand][dim] == ranges[loop] for loop, operand, dim in indexing.direct
    ):
        return
    for index, map in enumerate(maps):
        _verify_extents(op, index, map, shapes[index], ranges)


def _verify_extents(
    op: Op, index: int, map: AffineMap, shape: tuple[int, ...], ranges: list[int]
) -> None:
    """The first and the last iteration stay inside one operand."""
    corners = [0] * len(ranges), [size - 1 for size in ranges]
    for dim, (result, size) in enumerate(zip(map.results, shape, strict=True)):
        if size in (DYNAMIC, 0):
            continue
        try:
            low, high = sorted(result.evaluate(corner) for corner in corners)
        except ZeroDivisionError:
            raise op.error(f"division by zero in indexing_map #{index}") from None
        if low < 0:
            raise op.error(
                f"unexpected result less than 0 at expression #{dim} in {map.print_bare()}"
            )
        if isinstance(result, AffineDim) and high + 1 != size:
            raise _wrong_extent(op, index, dim, str(high + 1), size)
        if high >= size:
            raise _wrong_extent(op, index, dim, f"greater than or equal to {high + 1}", size)


def _wrong_extent(op: Op, index: int, dim: int, expected: str, size: int) -> Diagnostic:
    return op.error(
        f"inferred input/output operand #{index} has shape's dimension #{dim} to be {expected}, "
        f"but found {size}"
    )
