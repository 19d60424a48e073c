"""Replaces a buffer that is filled and then only copied by the destination of that copy."""

from pyqopt import ir
from pyqopt.analysis.aliases import buffer_effects
from pyqopt.analysis.casts import without_casts
from pyqopt.analysis.effects import is_movable, own_effects
from pyqopt.analysis.liveness import BufferLiveness, Span
from pyqopt.dialects import affine, dma, linalg, memref
from pyqopt.dialects import quidditch_snitch as snitch
from pyqopt.dialects.async_work import AsyncFence, AsyncWait
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.ir import MemRefType, Op, Value
from pyqopt.rewrite import Rewriter
from pyqopt.rewrite.unread_buffers import accessors, erase_access

_TAKES_ANY_LAYOUT = (
    DestinationStyle,
    affine.Load,
    affine.Store,
    memref.Load,
    memref.Store,
    memref.Copy,
    memref.Dim,
    memref.Dealloc,
    dma.StartTransfer,
    dma.StartZeroMemTransfer,
)
_ONLY_SYNCHRONIZES = (AsyncWait, AsyncFence, snitch.Barrier)


def forward_staging_buffers(function: Op, rw: Rewriter) -> bool:
    """Say whether any was replaced. Another round may find more."""
    allocations = list(function.walk(memref.AllocLike))
    if not allocations:
        return False
    edits, forwarder = rw.edits, _Forwarder(function, rw)
    for allocation in allocations:
        forwarder.try_forward(allocation)
    return rw.edits != edits


def _copy_sides(op: Op) -> list[Value] | None:
    """The source and destination of a plain copy."""
    is_copy = isinstance(op, memref.Copy | dma.StartTransfer) or op.name == "linalg.copy"
    return (
        op.operands
        if is_copy and all(isinstance(t, MemRefType) for t in op.operand_types)
        else None
    )


class _Forwarder:
    def __init__(self, function: Op, rw: Rewriter) -> None:
        self.rw = rw
        self.liveness = BufferLiveness(function)
        self.aliases = self.liveness.aliases
        self.spans = self.liveness.timeline.spans
        self.running_during = self.liveness.in_flight.during
        self.stale: set[Value] = set()
        """Private buffers with new views. The analysis takes any new view for an outside buffer."""

    def try_forward(self, allocation: memref.AllocLike) -> None:
        buffer = allocation.result
        if buffer in self.stale or buffer.type.strided is None or not _can_change_layout(buffer):
            return
        views = self.aliases.derived(buffer)
        users = accessors(views)
        frees = [op for op in users if isinstance(op, memref.Dealloc)]
        *writers, copy = sorted(set(users) - set(frees), key=self.spans.__getitem__) or [allocation]
        sides = _copy_sides(copy)
        if not writers or sides is None or without_casts(sides[0]) is not buffer:
            return
        target = without_casts(sides[1])
        if not _can_stand_in(target.type, buffer.type):
            return
        uses = [copy.block.ancestor_of(user) for user in buffer.users if user not in frees]
        if copy.parent is not allocation.parent and (
            None in uses or not _is_overwritten(views, writers[0], copy)
        ):
            return
        memories = set(filter(self.aliases.is_private, self.aliases.origins(target)))
        if buffer in memories or not self.stale.isdisjoint(memories):
            return
        first = min(filter(None, uses), key=lambda op: op.order)
        hoisted = _definitions_after(first, target)
        # The target cannot stand in for a buffer from whose sizes it is made.
        if hoisted is None or any(each in views for op in hoisted for each in op.operands):
            return
        window = _beside(copy, writers[0]), copy
        if self._is_touched(target, *window) or self._is_running(buffer, copy):
            return
        self.stale |= {buffer, *memories}
        for op in hoisted:
            self.rw.move_before(op, first)
        for op in (*frees, copy):
            erase_access(op, self.rw)
        _substitute(buffer, target, self.rw)
        self.rw.erase(allocation)

    def _is_running(self, buffer: Value, copy: Op) -> bool:
        """Whether an earlier access to `buffer` may be unfinished when the copy starts."""
        running = self.running_during(self.spans[copy])
        return any(op is not copy and self._reaches(op, buffer) for op in running)

    def _is_touched(self, target: Value, first: Op, copy: Op) -> bool:
        """Whether anything may access `target` from `first` until the copy."""
        window = Span(self.spans[first].start, self.spans[copy].start)
        if any(self._reaches(op, target) for op in self.running_during(window)):
            return True
        is_exposed = not all(map(self.aliases.is_private, self.aliases.origins(target)))
        outer: Op | None = first
        while outer is not None and outer is not copy:
            for op in outer.walk():
                if not isinstance(op, snitch.MemRefMicrokernel) and (
                    self._reaches(op, target) or (is_exposed and _may_touch_anything(op))
                ):
                    return True
            outer = outer.next
        return False

    def _reaches(self, op: Op, buffer: Value) -> bool:
        return any(e.value and self.aliases.may_alias(e.value, buffer) for e in buffer_effects(op))


def _may_touch_anything(op: Op) -> bool:
    effects = own_effects(op)
    if effects is None:
        return not isinstance(op, _ONLY_SYNCHRONIZES)
    return any(
        effect.resource == "memory"
        and not (effect.value and isinstance(effect.value.type, ir.AnyMemRefType))
        for effect in effects
    )


def _is_overwritten(views: list[Value], first: Op, copy: Op) -> bool:
    """Whether the first access leaves nothing of what an earlier run of the copy's block wrote."""
    fills = isinstance(first, linalg.Fill | dma.StartZeroMemTransfer) or _copy_sides(first)
    touched = [operand for operand in first.operands if operand in views]
    is_whole = touched == [views[0]] == first.operands[-1:]
    return bool(fills) and is_whole and first.parent is copy.parent


def _beside(copy: Op, op: Op) -> Op:
    """The op in the block of `copy` that is or holds `op`."""
    outer = copy.block.ancestor_of(op)
    assert outer is not None
    return outer


def _can_stand_in(target: ir.Type, staging: MemRefType) -> bool:
    if not isinstance(target, MemRefType) or target.strided is None:
        return False
    steps = zip(target.strided.strides, target.shape, strict=True)
    has_repeats = any(stride == 0 and size != 1 for stride, size in steps)
    return not has_repeats and target.with_layout(None) is staging.with_layout(None)


def _can_change_layout(buffer: Value) -> bool:
    """Whether all that uses the buffer, directly or through views, would take another layout."""
    values = [buffer]
    for value in values:
        for user, index in value.uses:
            if value.block.ancestor_of(user) is None or not isinstance(value.type, MemRefType):
                return False
            if isinstance(user, memref.SubView | memref.Cast):
                values += user.results
            elif isinstance(user, snitch.MemRefMicrokernel):
                values.append(user.body.arguments[index])
            elif not isinstance(user, _TAKES_ANY_LAYOUT) or value.type in map(
                ir.element_type, user.operand_types
            ):
                return False
    return True


def _definitions_after(first: Op, value: Value) -> list[Op] | None:
    """The ops to move before `first`, in order, so that `value` is there; None if one cannot."""
    late: dict[Op, None] = {}
    needed = [value]
    for each in needed:
        op = each.op
        if op is None or op.parent is not first.parent or op.is_before(first) or op in late:
            continue
        if op is first or op.regions or not (isinstance(op, memref.AllocLike) or is_movable(op)):
            return None
        late[op] = None
        needed += op.operands
    return sorted(late, key=lambda op: op.order)


def _substitute(old: Value, new: Value, rw: Rewriter) -> None:
    """Use `new` for `old`, whose layout may differ, and give its views their new types."""
    for user, index in old.uses:
        if isinstance(user, memref.SubView):
            rw.before(user)
            lists = user.mixed_offsets, user.mixed_sizes, user.mixed_strides
            view = rw.add(memref.SubView.build(new, *lists, dropped=user.dropped_dims))
            _substitute(user.result, view, rw)
            rw.erase(user)
        elif isinstance(user, memref.Cast):
            assert isinstance(new.type, MemRefType) and isinstance(user.dest.type, MemRefType)
            rw.before(user)
            type = new.type.with_shape(user.dest.type.shape)
            _substitute(user.dest, new if type is new.type else rw.add(memref.Cast(new, type)), rw)
            rw.erase(user)
        else:
            rw.set_operand(user, index, new)
            if isinstance(user, snitch.MemRefMicrokernel):
                block = user.body.block
                replaced = block.arguments[index]
                _substitute(replaced, block.add_argument(new.type, replaced.loc, index), rw)
                block.erase_argument(replaced.index)
