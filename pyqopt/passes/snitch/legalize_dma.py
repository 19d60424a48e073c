"""The `quidditch-snitch-legalize-dma-operations` pass."""

from math import prod

from pyqopt import ir
from pyqopt.dialects import dma, memref, scf
from pyqopt.dialects.memref.layouts import collapsed_type
from pyqopt.ir import DYNAMIC, Diagnostic, MemRefType, Op, Value
from pyqopt.ir.elements import stored_size
from pyqopt.rewrite import Pass, Rewriter
from pyqopt.rewrite.legality import failed_to_legalize
from pyqopt.rewrite.shapes import sizes


class LegalizeDmaOperations(Pass, name="quidditch-snitch-legalize-dma-operations"):
    """Split each `dma.start_transfer` into those that Snitch's DMA engine can do.

    It can copy one contiguous run, or a list of such runs that lie a stride apart. Elements
    that are padded in memory, such as `i24`, are refused: Quidditch counts their bytes unpadded.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in root.walk():
            if isinstance(op, dma.StartTransfer | dma.StartZeroMemTransfer):
                _check_element(op)
        for transfer in root.walk(dma.StartTransfer):
            for side in (transfer.source, transfer.dest):
                if not isinstance(side.type.layout, ir.StridedLayout | None):
                    raise failed_to_legalize(
                        transfer, "its layouts must be identities or `strided`"
                    )
            while not _is_legal(transfer):
                rw.before(transfer)
                _simplify(transfer, rw)


def _check_element(op: Op) -> None:
    element = ir.element_type(op.operands[0].type)
    size = ir.byte_size(element)
    if size is None or isinstance(element, ir.AnyMemRefType):
        raise Diagnostic(op.loc, f"a transfer cannot count the bytes of '{element}'")
    counted = stored_size(element)
    if isinstance(element, ir.VectorType):
        counted = prod(element.shape) * stored_size(element.element)
    if counted != size:
        raise Diagnostic(
            op.loc,
            f"a transfer would count {counted} bytes for each '{element}', "
            f"which takes {size} in memory",
        ).hint(op.loc, "use an element type whose size is a power of two")


def _scattered_dims(type: MemRefType) -> int:
    """How many dimensions lie outside the innermost contiguous run."""
    if not isinstance(type.layout, ir.StridedLayout):
        return 0
    run = 1
    for dim in reversed(range(type.rank)):
        if type.shape[dim] != 1:
            if run == DYNAMIC or type.layout.strides[dim] != run:
                return dim + 1
            run = ir.multiply_extents(run, type.shape[dim])
    return 0


def _scattered(op: dma.StartTransfer) -> int:
    return max(_scattered_dims(op.source.type), _scattered_dims(op.dest.type))


def _is_legal(op: dma.StartTransfer) -> bool:
    rank = op.source.type.rank
    return rank <= 2 and _scattered(op) == rank - 1


def _simplify(op: dma.StartTransfer, rw: Rewriter) -> None:
    """Take one step towards a legal transfer, editing this one in place."""
    shape, scattered = op.source.type.shape, _scattered(op)
    rank = len(shape)
    if rank > 1 and shape[0] == 1:
        units = next((dim for dim, size in enumerate(shape) if size != 1), rank - 1)
        whole = sizes(rw, op.source)
        _change_sides(op, [_rows(side, [0] * units, whole, rw) for side in op.operands], rw)
    elif scattered == rank:
        groups = [*((dim,) for dim in range(rank - 1)), (rank - 1, rank)]
        expanded = [
            rw.add(memref.ExpandShape.build(side, groups, [*sizes(rw, side), 1]))
            for side in op.operands
        ]
        _change_sides(op, expanded, rw)
    else:
        if scattered + 1 < rank:
            _collapse_from(op, scattered, rw)
        if scattered > 1:
            _loop_over_planes(op, rw)


def _change_sides(op: dma.StartTransfer, sides: list[Value], rw: Rewriter) -> None:
    op.set_operands(sides)
    rw.modified(op)


def _rows(side: Value, leading: list[Value | int], whole: list[Value | int], rw: Rewriter) -> Value:
    """`side[leading...]`, without those dimensions."""
    count = len(leading)
    offsets = [*leading, *[0] * (len(whole) - count)]
    extents = [*[1] * count, *whole[count:]]
    return rw.add(memref.SubView.build(side, offsets, extents, dropped=range(count)))


def _collapse_from(op: dma.StartTransfer, first: int, rw: Rewriter) -> None:
    groups = [*((dim,) for dim in range(first)), tuple(range(first, op.source.type.rank))]
    sides: list[Value] = []
    for side in (op.source, op.dest):
        type = collapsed_type(side.type, groups)
        if type is None:
            raise failed_to_legalize(
                op, f"the contiguous dimensions of '{side.type}' cannot be merged"
            )
        sides.append(rw.add(memref.CollapseShape(side, groups, type)))
    _change_sides(op, sides, rw)


def _loop_over_planes(op: dma.StartTransfer, rw: Rewriter) -> None:
    """Move the transfer into loops over all but its last two dimensions."""
    whole = sizes(rw, op.source)
    zero, one = rw.index(0), rw.index(1)
    uppers = [rw.index(size) for size in whole[:-2]]
    carried = rw.add(dma.CompletedToken())
    loops: list[scf.For] = []
    for upper in uppers:
        loop = rw.insert(scf.For.build(zero, upper, one, [carried]))
        if loops:
            loops[-1].terminator.set_operands(loop.results)
        loops.append(loop)
        carried = loop.iter_args[0]
        rw.before(loop.terminator)
    rw.replace_uses(op.token, loops[0].results[0])
    induction_vars: list[Value | int] = [loop.induction_var for loop in loops]
    _change_sides(op, [_rows(side, induction_vars, whole, rw) for side in op.operands], rw)
    end = loops[-1].terminator
    rw.move_before(op, end)
    end.set_operands([rw.add(dma.CombineTokens([op.token, carried]))])
