"""Patterns on the values that flow through the regions of an op, whatever the op.

A *receiver* is a result or a region argument; `RegionBranch.flows` says what each may hold.
"""

from collections.abc import Hashable

from pyqopt.dialects import scf
from pyqopt.dialects.interfaces import RegionBranch
from pyqopt.ir import Op, Use, Value
from pyqopt.rewrite import Rewriter, canonicalize
from pyqopt.semantics.scf.canonicalize.edits import drop_arguments, drop_operands, drop_results

_BRANCHES = (scf.Branch, scf.For, scf.While)


def _senders(op: RegionBranch) -> dict[Value, list[Use]]:
    """For each receiver, the operands that it may become."""
    if not op.results and not isinstance(op, scf.While):
        return {}
    if isinstance(op, scf.ExecuteRegion) and not op.exits_only_by_yield:
        return {}
    senders: dict[Value, list[Use]] = {}
    for use, receiver in op.flows():
        senders.setdefault(receiver, []).append(use)
    return senders


def _only_origin(receiver: Value, senders: dict[Value, list[Use]]) -> Value | None:
    """The one value, other than receivers, that can reach `receiver`."""
    origin, pending, seen = None, [receiver], {receiver}
    for each in pending:
        for use in senders[each]:
            value = use.value
            if value not in senders:
                if origin is not None and origin is not value:
                    return None
                origin = value
            elif value not in seen:
                seen.add(value)
                pending.append(value)
    return origin


def _is_computed_in(loop: scf.For, value: Value) -> bool:
    return value.op is not None and value.op.parent_op is loop


@canonicalize.on(*_BRANCHES)
def forward_outside_values(op: RegionBranch, rw: Rewriter) -> None:
    """A result or argument that can only be one value from outside -> that value."""
    if isinstance(op, scf.For) and all(_is_computed_in(op, each) for each in op.yielded):
        return
    senders = _senders(op)
    for receiver in senders:
        if receiver.users:
            origin = _only_origin(receiver, senders)
            if origin is not None and not op.defines(origin):
                rw.replace_uses(receiver, origin)


@canonicalize.on(*_BRANCHES)
def merge_equal_receivers(op: RegionBranch, rw: Rewriter) -> None:
    """Two results, or two arguments of a block, that are always given the same -> the first."""
    if len(op.results) < 2 and not isinstance(op, scf.While):
        return
    first: dict[Hashable, Value] = {}
    for receiver, uses in _senders(op).items():
        twin = first.setdefault((receiver.owner, *[use.value for use in uses]), receiver)
        if receiver.users:
            rw.replace_uses(receiver, twin)


@canonicalize.on(*_BRANCHES)
def drop_unused_receivers(op: RegionBranch, rw: Rewriter) -> None:
    """Unused results and arguments go, unless their operand also feeds one that is used."""
    if all(result.users for result in op.results) and not isinstance(op, scf.While):
        return
    senders = _senders(op)
    needed = {use for receiver, uses in senders.items() if receiver.users for use in uses}
    dead = {receiver: uses for receiver, uses in senders.items() if needed.isdisjoint(uses)}
    if not dead:
        return
    operands: dict[Op, set[int]] = {}
    for uses in dead.values():
        for user, index in uses:
            operands.setdefault(user, set()).add(index)
    for user, indices in operands.items():
        drop_operands(user, indices, rw)
    for region in op.regions:
        if region.blocks:
            drop_arguments(region.block, dead)
    drop_results(op, dead, rw)
