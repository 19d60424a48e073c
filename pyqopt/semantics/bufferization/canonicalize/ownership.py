"""Clones and conditional deallocations that are not needed."""

from pyqopt.analysis.constants import constant_int
from pyqopt.analysis.effects import Free, is_allocation, own_effects
from pyqopt.dialects import bufferization, memref, reshapes
from pyqopt.dialects.interfaces import ViewLike
from pyqopt.dialects.memref.layouts import are_cast_compatible
from pyqopt.ir import FALSE, I1, Op, Value, op_class
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.buffer_casts import skip_casts

_WHOLE_VIEWS = (memref.Cast, memref.Reshape, reshapes.Reshape)


@fold.of(bufferization.Clone)
def fold_clone(op: bufferization.Clone) -> Folded:
    """clone(cast(m)) -> clone(m)."""
    return skip_casts(op, (0,))


def _frees(op: Op, buffer: Value) -> bool:
    return any(isinstance(e, Free) and e.value is buffer for e in own_effects(op) or ())


def _may_free(op: Op, buffers: tuple[Value, ...]) -> bool:
    """Whether the op frees anything, or may do anything to one of `buffers`."""
    for each in op.walk():
        found = own_effects(each)
        if isinstance(each, bufferization.Dealloc) or any(isinstance(e, Free) for e in found or ()):
            return True
        if found is None and any(buffer in each.operands for buffer in buffers):
            return True
    return False


@canonicalize.on(bufferization.Clone)
def drop_clone(op: bufferization.Clone, rw: Rewriter) -> None:
    """m2 = clone(m); ...; dealloc(m or m2) -> m, if nothing is freed between."""
    source, type = op.input, op.output.type
    if source.type is not type and not are_cast_compatible(source.type, type):
        return
    base: Value = source
    is_whole = True
    while isinstance(view := base.owner, ViewLike) and view is not view.view_source.owner:
        base, is_whole = view.view_source, is_whole and isinstance(view, _WHOLE_VIEWS)
    of_clone = [user for user in op.output.users if _frees(user, op.output)]
    of_source = [user for user in base.users if _frees(user, base)]
    if len(of_clone) > 1 or len(of_source) > 1:
        return
    if of_clone and of_source and of_clone[0].parent is of_source[0].parent:
        return
    # Only the whole buffer can be freed in the clone's stead.
    candidates = of_clone + (of_source if is_whole else [])
    dealloc = next((each for each in candidates if each.parent is op.parent), None)
    if not isinstance(dealloc, memref.Dealloc) or dealloc.is_before(op):
        return
    between = op.next
    while between is not None and between is not dealloc:
        if _may_free(between, (source, base)):
            return
        between = between.next
    rw.replace(op, source if source.type is type else memref.Cast(source, type))
    rw.erase(dealloc)


def _keep(op: bufferization.Dealloc, entries: list[tuple[Value, Value]], rw: Rewriter) -> None:
    """Make these the op's buffers and conditions."""
    if entries != _entries(op):
        op.memrefs = [buffer for buffer, _ in entries]
        op.conditions = [condition for _, condition in entries]
        rw.modified(op)


def _entries(op: bufferization.Dealloc) -> list[tuple[Value, Value]]:
    return list(zip(op.memrefs, op.conditions, strict=True))


@canonicalize.on(bufferization.Dealloc)
def merge_repeated_buffers(op: bufferization.Dealloc, rw: Rewriter) -> None:
    """dealloc (m, m) if (a, b) -> dealloc (m) if (a | b)."""
    merged: dict[Value, Value] = {}
    for buffer, condition in _entries(op):
        if (earlier := merged.setdefault(buffer, condition)) is not condition:
            merged[buffer] = rw.add(op_class("arith.ori").create([earlier, condition], [I1]))
    _keep(op, list(merged.items()), rw)


@canonicalize.on(bufferization.Dealloc)
def merge_repeated_retained(op: bufferization.Dealloc, rw: Rewriter) -> None:
    """dealloc ... retain (m, m) -> dealloc ... retain (m)."""
    retained: list[Value] = list(dict.fromkeys(op.retained))
    if len(retained) < len(op.results):
        new = rw.insert(op.build(op.memrefs, op.conditions, retained))
        results = dict(zip(retained, new.results, strict=True))
        rw.replace(op, [results[buffer] for buffer in op.retained])


@canonicalize.on(bufferization.Dealloc)
def drop_empty_dealloc(op: bufferization.Dealloc, rw: Rewriter) -> None:
    """A dealloc of no buffers passes on no ownership."""
    if not op.memrefs:
        rw.replace(op, [rw.constant(FALSE)] * len(op.results) if op.results else [])


@canonicalize.on(bufferization.Dealloc)
def drop_false_conditions(op: bufferization.Dealloc, rw: Rewriter) -> None:
    """dealloc (m, n) if (false, c) -> dealloc (n) if (c)."""
    _keep(op, [entry for entry in _entries(op) if constant_int(entry[1]) != 0], rw)


def _allocation_under(buffer: Value) -> Value:
    match buffer.owner:
        case memref.ExtractStridedMetadata(source=source) if is_allocation(source):
            return source
    return buffer


@canonicalize.on(bufferization.Dealloc)
def free_allocation_itself(op: bufferization.Dealloc, rw: Rewriter) -> None:
    """dealloc (base of alloc) -> dealloc (alloc)."""
    _keep(op, [(_allocation_under(buffer), condition) for buffer, condition in _entries(op)], rw)


@canonicalize.on(bufferization.Dealloc)
def drop_unused_allocations(op: bufferization.Dealloc, rw: Rewriter) -> None:
    """dealloc (alloc) -> nothing, if the buffer has no other use."""
    unused = {
        buffer.op: None
        for buffer in op.memrefs
        if buffer.op
        and buffer.has_one_use
        and is_allocation(buffer)
        and len(own_effects(buffer.op) or ()) == len(buffer.op.results) == 1
    }
    _keep(op, [entry for entry in _entries(op) if entry[0].op not in unused], rw)
    for alloc in unused:
        rw.erase(alloc)
