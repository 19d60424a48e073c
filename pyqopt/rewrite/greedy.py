"""The worklist driver: erases dead ops, folds, and applies patterns until nothing changes.

It visits ops and hoists constants in mlir-opt's order, on which CHECK lines depend.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from pyqopt.analysis.constants import constant_of
from pyqopt.analysis.effects import is_trivially_dead
from pyqopt.ir import ConstantLike, IsolatedFromAbove, Op, Region
from pyqopt.ir.dominance import is_out_of_order, ops_behind_cycles, reverse_post_order
from pyqopt.rewrite.folding import try_fold
from pyqopt.rewrite.patterns import PatternSet
from pyqopt.rewrite.rewriter import Listener, Rewriter


def apply_patterns(
    root: Op,
    patterns: PatternSet,
    *,
    top_down: bool = True,
    fold: bool = True,
    max_iterations: int = 10,
    max_rewrites: int = -1,
    simplify_regions: Callable[[Op, Rewriter], None] | None = None,
    listeners: Iterable[Listener] = (),
) -> bool:
    """Rewrite the ops inside `root`, and say whether that converged within the limits.

    With `fold`, ops are also folded, and constants hoisted and shared. A limit of -1 is none.
    """
    driver = _Driver(root, patterns, fold, max_rewrites)
    rw = driver.rw
    rw.listeners.extend(listeners)
    iterations = 0
    while iterations != max_iterations:
        iterations += 1
        driver.fill_worklist(top_down, sweep=iterations > 1)
        edits = rw.edits
        driver.drain_worklist()
        if simplify_regions:
            simplify_regions(root, rw)
        if rw.edits == edits:
            return True
    return False


def erase_unreachable_blocks(region: Region, rw: Rewriter) -> None:
    reachable = set(reverse_post_order(region))
    for block in [block for block in region.blocks if block not in reachable]:
        rw.erase_block(block)


class _Driver(Listener):
    def __init__(self, root: Op, patterns: PatternSet, fold: bool, max_rewrites: int) -> None:
        self.rw = Rewriter([self])
        self.root = root
        self.patterns = patterns
        self.folds = fold
        self.max_rewrites = max_rewrites
        self.worklist: dict[Op, None] = {}
        """A stack without repeats. Erased ops stay in it, and are skipped."""
        self.cyclic: set[Op] = set()
        self.classes: set[type[Op]] = set()

    def inserted(self, op: Op) -> None:
        self.modified(op)

    def modified(self, op: Op) -> None:
        self._meet(op)
        self._revisit(op)

    def _meet(self, op: Op) -> None:
        if type(op) not in self.classes:
            self.classes.add(type(op))
            self.patterns.load_for(type(op))

    def _revisit(self, op: Op) -> None:
        """Queue an op and those around it, if it is inside the root."""
        chain: list[Op] = []
        outer: Op | None = op
        while outer is not self.root:
            if outer is None:
                return
            chain.append(outer)
            outer = outer.parent_op
        for each in chain:
            self.worklist[each] = None

    def erased(self, op: Op) -> None:
        """Revisit the producers of operands that are left with at most one user."""
        for each in op.walk(post_order=True) if op.regions else (op,):
            for operand in each.operands:
                if len(operand.users) <= 2 and isinstance(operand.owner, Op):
                    self._revisit(operand.owner)

    def fill_worklist(self, top_down: bool, sweep: bool) -> None:
        # Dead code may use its own results, which could keep a pattern going for ever.
        ops = list(self.root.walk(post_order=not top_down))
        is_ordered = True
        if not self.root.has(IsolatedFromAbove):
            # A pattern may belong to the dialect of a producer outside, which is never met.
            self.patterns.load_all()
        for op in ops:
            self._meet(op)
            for region in op.regions:
                if len(region.blocks) > 1 and (op.parent or op is self.root):
                    erase_unreachable_blocks(region, self.rw)
                elif is_out_of_order(region):
                    is_ordered = False
        # Ops in a graph region may also use their own results, but cannot be erased.
        self.cyclic = set() if is_ordered else ops_behind_cycles(self.root)
        # Ops that an in-place edit left dead would change the order of the constants after them.
        for op in reversed(ops) if sweep else ():
            if op.results and op.parent and op is not self.root and is_trivially_dead(op):
                self.rw.erase(op)
        constants = ConstantPool(self.root, self.rw)
        queued = [
            op
            for op in ops
            if op is not self.root
            and op.parent is not None
            and not (self.folds and ConstantLike in op.traits and constants.absorb(op))
        ]
        self.worklist = dict.fromkeys(reversed(queued) if top_down else queued)

    def drain_worklist(self) -> None:
        rw, worklist, rewrites = self.rw, self.worklist, 0
        while worklist and rewrites != self.max_rewrites:
            op = worklist.popitem()[0]
            if op.parent is None:
                continue
            if is_trivially_dead(op):
                rw.erase(op)
                continue
            if op in self.cyclic:
                continue
            if self.folds and (folded := try_fold(op)) is not None:
                if folded:
                    rw.before(op)
                    rw.replace(op, rw.materialize(folded, op.result_types, op.dialect))
                    continue
                rw.modified(op)
            if patterns := self.patterns.matching(op):
                edits = rw.edits
                for pattern in patterns:
                    if rw.point.anchor is not op:
                        rw.before(op)
                    pattern(op, rw)
                    if rw.edits != edits:
                        rewrites += 1
                        break


class ConstantPool:
    """Keeps one of each constant, at the top of the nearest isolated region."""

    def __init__(self, root: Op, rw: Rewriter) -> None:
        self.root = root
        self.rw = rw
        self.known: dict[tuple[object, ...], Op] = {}
        self.placed: set[Op] = set()

    def absorb(self, op: Op) -> bool:
        """Hoist a constant. If an equal one came earlier, erase it instead and return True."""
        region = op.block.region
        while (parent_op := region.parent) is not self.root and parent_op is not None:
            if IsolatedFromAbove in parent_op.traits or not parent_op.is_registered:
                break
            region = parent_op.block.region
        result = op.results[0]
        value = op.properties.get("value") or constant_of(result)
        twin = self.known.setdefault((region, op.name, value, result.type), op)
        if twin is not op:
            self.rw.replace(op, twin)
            return True
        entry = region.block
        if op.parent is not entry or not (op.prev is None or op.prev in self.placed):
            entry.insert(op.detach(), entry.first)
        self.placed.add(op)
        return False
