"""Dominance between blocks, ops and values."""

from __future__ import annotations

from collections import Counter

from pyqopt.ir.core import Block, Op, Region, Value
from pyqopt.ir.traits import GraphRegions


def is_graph_region(region: Region) -> bool:
    """Whether order means nothing in it, as may be so for one block in an unknown op."""
    op = region.parent
    if op is None or len(region.blocks) > 1:
        return False
    return not op.is_registered or op.has(GraphRegions)


def has_early_use(region: Region) -> bool:
    """Whether an op's result is used by or inside that op, or an earlier one of its block."""
    return any(
        (peer := block.ancestor_of(user)) is not None and peer.order <= op.order
        for block in region.blocks
        for op in block.ops
        for result in op.results
        for user in result.users
    )


def is_out_of_order(region: Region) -> bool:
    """Whether it is a graph region in which a use does come before its value."""
    return is_graph_region(region) and has_early_use(region)


def ops_behind_cycles(root: Op) -> set[Op]:
    """The ops that depend on their own results, or on such an op. An op depends on those in it."""
    dependents = {
        op: [op.parent_op, *(user for result in op.results for user in result.users)]
        for op in root.walk()
    }
    waits_for = Counter(op for ops in dependents.values() for op in ops)
    ready = [op for op in dependents if not waits_for[op]]
    for op in ready:
        for dependent in dependents[op]:
            waits_for[dependent] -= 1
            if not waits_for[dependent] and dependent in dependents:
                ready.append(dependent)
    return dependents.keys() - ready


def reverse_post_order(region: Region) -> list[Block]:
    """The reachable blocks, each before its successors except along back edges."""
    if not region.blocks:
        return []
    order: list[Block] = []
    seen = {region.block}
    stack = [(region.block, iter(region.block.successors))]
    while stack:
        block, successors = stack[-1]
        for following in successors:
            if following not in seen:
                seen.add(following)
                stack.append((following, iter(following.successors)))
                break
        else:
            order.append(block)
            stack.pop()
    return order[::-1]


class DominatorTree:
    """Immediate dominators of a region's reachable blocks (Cooper, Harvey and Kennedy)."""

    def __init__(self, region: Region) -> None:
        order = reverse_post_order(region)
        self._rank = {block: rank for rank, block in enumerate(order)}
        self.parent = {block: block for block in order[:1]}
        predecessors = region.predecessors()
        changed = True
        while changed:
            changed = False
            for block in order[1:]:
                known = [each for each in predecessors[block] if each in self.parent]
                dominator = known[0]
                for other in known[1:]:
                    dominator = self.common_dominator(dominator, other)
                changed |= self.parent.get(block) is not dominator
                self.parent[block] = dominator
        self._subtree = dict.fromkeys(order, 1)
        for block in reversed(order[1:]):
            self._subtree[self.parent[block]] += self._subtree[block]
        # Numbering the tree in pre-order makes each subtree one interval.
        self._number = dict.fromkeys(order[:1], 0)
        next_free = dict.fromkeys(order[:1], 1)
        for block in order[1:]:
            self._number[block] = next_free[self.parent[block]]
            next_free[self.parent[block]] += self._subtree[block]
            next_free[block] = self._number[block] + 1

    def is_reachable(self, block: Block) -> bool:
        return block in self._rank

    def common_dominator(self, a: Block, b: Block) -> Block:
        while a is not b:
            if self._rank[a] > self._rank[b]:
                a = self.parent[a]
            else:
                b = self.parent[b]
        return a

    def dominates(self, a: Block, b: Block) -> bool:
        """Every block dominates itself, and any unreachable block."""
        if b not in self._rank:
            return True
        return a in self._rank and 0 <= self._number[b] - self._number[a] < self._subtree[a]


class Dominance:
    """Answers dominance questions; valid until a region's blocks or branches change."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        if region not in self._trees:
            self._trees[region] = DominatorTree(region)
        return self._trees[region]

    def block_dominates(self, a: Block, b: Block) -> bool:
        """Whether `a` dominates `b`, or the block of its region that `b` is nested in."""
        inner: Block | None = b
        while inner is not None and inner.parent is not a.parent:
            parent_op = inner.parent_op
            inner = parent_op.parent if parent_op else None
        return inner is a or (inner is not None and self.tree(a.region).dominates(a, inner))

    def properly_dominates(self, a: Op, b: Op) -> bool:
        """Whether `a` has always finished before `b` starts; so never if `a` contains `b`."""
        peer = a.block.ancestor_of(b)
        if peer is None:
            return b.parent is not None and self.block_dominates(a.block, b.block)
        return a.order < peer.order or is_graph_region(a.block.region)

    def is_available(self, value: Value, user: Op) -> bool:
        """Whether `user` may have `value` as an operand, isolation aside."""
        owner = value.owner
        if isinstance(owner, Op):
            return owner.parent is not None and self.properly_dominates(owner, user)
        return user.parent is not None and self.block_dominates(owner, user.block)


def has_unordered_region(op: Op) -> bool:
    """Whether, in a dead block or a graph region inside it, a use may come before its value."""
    for region in op.regions:
        if len(region.blocks) > 1:
            if len(reverse_post_order(region)) < len(region.blocks):
                return True
        elif is_out_of_order(region):
            return True
        for block in region.blocks:
            inner = block.first
            while inner is not None:
                if inner.regions and has_unordered_region(inner):
                    return True
                inner = inner.next
    return False
