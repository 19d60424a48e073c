"""The `plan-memory` pass, and the plans that it would make, for reports."""

from bisect import bisect_left

from pyqopt import ir
from pyqopt.analysis.liveness import BufferLiveness, Span
from pyqopt.dialects import func, memref
from pyqopt.dialects.quidditch_snitch import L1
from pyqopt.ir import Attribute, Diagnostic, Op
from pyqopt.memory.report import ArenaReport
from pyqopt.passes.planning.arena import (
    Arena,
    Slot,
    allocations,
    footprint,
    is_isolated_from,
    unremovable_free,
)
from pyqopt.rewrite import Pass, Rewriter, option
from pyqopt.rewrite.passes import PipelineError
from pyqopt.syntax import parse_attribute

_WORKGROUP = ir.DialectAttr("gpu.address_space", "<workgroup>")
_SPACES = {
    "": None,
    "default": None,
    "l1": L1,
    "workgroup": _WORKGROUP,
    "private": ir.DialectAttr("gpu.address_space", "<private>"),
    "global": ir.DialectAttr("gpu.address_space", "<global>"),
}


class PlanMemory(Pass, name="plan-memory", anchor="func.func"):
    """Pack the static allocations of one memory space into one arena for each function.

    Buffers whose lifetimes are disjoint share bytes. An allocation stays as it is if its size is
    dynamic, if it may outlive the function, or if any number of iterations may need it at once.
    """

    space: str = option(
        default="default",
        help="The memory space: an attribute, or default, l1, workgroup, private or global.",
    )
    limit: int = option(default=-1, help="Fail if an arena needs more bytes; -1 for no limit.")
    alignment: int = option(default=0, help="Align buffers to this; 0 keeps each op's own.")

    def check_options(self) -> None:
        self._memory_space()
        if self.limit < -1:
            raise PipelineError(f"'{self.name}': limit must be -1 or more")
        if not 0 <= self.alignment < 2**32 or self.alignment & self.alignment - 1:
            raise PipelineError(f"'{self.name}': alignment must be 0 or a power of two")

    def _memory_space(self) -> Attribute | None:
        if self.space.lower() in _SPACES:
            return _SPACES[self.space.lower()]
        try:
            return ir.MemRefType((), ir.I8, None, parse_attribute(self.space)).space
        except Diagnostic as error:
            message = f"'{self.name}': '{self.space}' is not a memory space: {error.message}"
            raise PipelineError(message) from None

    def run(self, root: Op, rw: Rewriter) -> None:
        assert isinstance(root, func.Func)
        space = self._memory_space()
        found = [op for op in _static_allocations(root) if op.result.type.space is space]
        slots = _packable(root, found, BufferLiveness(root)) if found else []
        if not slots:
            return
        limit = None if self.limit < 0 else self.limit
        arena = Arena(root, space, slots, limit, alignment=self.alignment)
        report = arena.report()
        self.context.memory_plans.append(report)
        if not arena.fits:
            message = f"buffers do not fit into the limit for memory space '{report.memory_space}'"
            raise arena.explain(Diagnostic(root.loc, message))
        if arena.bytes_used >= 2**63:
            raise Diagnostic(root.loc, f"an arena of {arena.bytes_used} bytes is too large")
        arena.rewrite(_allocate(arena, rw), rw)


def _allocate(arena: Arena, rw: Rewriter) -> ir.Value[ir.MemRefType]:
    """The arena is on the stack if all its buffers were, and is freed if any of them was."""
    function = arena.function
    on_stack = all(isinstance(slot.op, memref.Alloca) for slot in arena.slots)
    kind = memref.Alloca if on_stack else memref.Alloc
    rw.at_start(function.body.block)
    memory = rw.add(
        kind(
            ir.MemRefType([arena.bytes_used], ir.I8, None, arena.space),
            alignment=arena.alignment & -arena.alignment,
        )
    )
    if not on_stack and any(s.frees or isinstance(s.op, memref.Alloca) for s in arena.slots):
        for exit in function.returns:
            rw.before(exit)
            rw.insert(memref.Dealloc(memory))
    return memory


def _static_allocations(function: func.Func) -> list[memref.AllocLike]:
    return [op for op in allocations(function) if footprint(op.result.type) is not None]


def _packable(
    function: func.Func, found: list[memref.AllocLike], liveness: BufferLiveness
) -> list[Slot]:
    slots = []
    for op in found:
        slot = Slot.of(op, liveness)
        if slot is None or is_isolated_from(function, op):
            continue
        # Whoever gets a heap buffer may keep it or free it, unless this function goes on to.
        stays_ours = isinstance(op, memref.Alloca) or any(
            free.parent is op.parent and free.operands == op.results for free in slot.frees
        )
        escapes = liveness.aliases.escapes(op.result)
        if all(stays_ours and not isinstance(escape, func.Return) for escape in escapes):
            slots.append(slot)
    while True:
        placed = {slot.op.results[0] for slot in slots}
        slots = [slot for slot in slots if not unremovable_free(slot.frees, placed, liveness)]
        if len(slots) == len(placed):
            break
    if slots and slots[0].op.result.type.space is _WORKGROUP:
        return _until_barriers(function, slots, liveness)
    return slots


def _until_barriers(function: func.Func, slots: list[Slot], liveness: BufferLiveness) -> list[Slot]:
    """Other threads may use a workgroup's buffer until the next barrier that all of them reach."""
    spans = liveness.timeline.spans
    ends = [spans[op].end for op in function.body.block.ops if op.name == "gpu.barrier"]
    ends.append(spans[function].end)
    return [
        slot._replace(span=Span(slot.span.start, ends[bisect_left(ends, slot.span.end)]))
        if slot.span.start < slot.span.end
        else slot
        for slot in slots
    ]


def survey(root: Op) -> list[ArenaReport]:
    """How the static allocations of each function and memory space would pack. Nothing changes."""
    reports = []
    for function in root.walk(func.Func):
        found = _static_allocations(function)
        if not found:
            continue
        liveness = BufferLiveness(function)
        by_space: dict[Attribute | None, list[Slot]] = {}
        for op in found:
            slot = Slot.of(op, liveness) or Slot(op, liveness.lifetime(op.result).span)
            by_space.setdefault(op.result.type.space, []).append(slot)
        for space, slots in by_space.items():
            if space is _WORKGROUP:
                slots = _until_barriers(function, slots, liveness)
            reports.append(Arena(function, space, slots, None).report())
    return reports
