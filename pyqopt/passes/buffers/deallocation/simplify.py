"""The `buffer-deallocation-simplification` pass."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.analysis.constants import constant_int
from pyqopt.dialects import arith
from pyqopt.dialects.bufferization import Dealloc
from pyqopt.ir import Op, Value
from pyqopt.passes.buffers.deallocation.sharing import Sharing
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns, canonicalize


class BufferDeallocationSimplification(Pass, name="buffer-deallocation-simplification"):
    """Settle which operands of `bufferization.dealloc` alias, to save checks at run time."""

    def run(self, root: Op, rw: Rewriter) -> None:
        patterns = PatternSet()
        if example := next(root.walk(Dealloc), None):
            sharing = Sharing(root)
            for pattern in canonicalize.matching(example):
                patterns.on(Dealloc)(pattern)
            patterns.on(Dealloc)(lambda op, rw: _simplify(op, sharing, rw))
        apply_patterns(root, patterns)


def _simplify(op: Dealloc, sharing: Sharing, rw: Rewriter) -> None:
    """Drop the buffers that are sure to be retained, and split off those that alias no other.

    Each part retains only what it may alias. The parts' results are joined by `or`.
    """
    freed, conditions, retained = op.memrefs, op.conditions, op.retained
    keepers = sharing.candidates(freed, retained)
    same = [
        [at for at in candidates if sharing.identity(retained[at]) is sharing.identity(buffer)]
        for buffer, candidates in zip(freed, keepers, strict=True)
    ]
    # No check at run time can change a result that is unused or known to be true.
    settled = {result.index for result in op.results if not result.users}
    for condition, positions in zip(conditions, same, strict=True):
        if constant_int(condition):
            settled.update(positions)
    pending = [
        entry
        for entry, candidates in enumerate(keepers)
        if not same[entry] or not settled.issuperset(set(candidates).difference(same[entry]))
    ]
    groups = _independent_groups(pending, freed, sharing)
    needs = [sorted({at for entry in group for at in keepers[entry]}) for group in groups]
    if [len(each) for each in (*groups, *needs)] == [len(freed), len(retained)]:
        return
    terms: list[list[Value]] = [[] for _ in retained]
    for group, positions in zip(groups, needs, strict=True):
        part = Dealloc.build(_at(freed, group), _at(conditions, group), _at(retained, positions))
        for position, result in zip(positions, rw.insert(part).results, strict=True):
            terms[position].append(result)
    for entry in sorted(set(range(len(freed))).difference(pending)):
        for position in same[entry]:
            terms[position].append(conditions[entry])
    rw.replace(op, [_any_of(each, rw) for each in terms])


def _independent_groups(
    entries: list[int], freed: Sequence[Value], sharing: Sharing
) -> list[list[int]]:
    """One group for each buffer that aliases no other, and one for all the rest."""
    is_alone = dict(zip(entries, sharing.are_alone(_at(freed, entries)), strict=True))
    rest = [entry for entry in entries if not is_alone[entry]]
    return [[entry] for entry in entries if is_alone[entry]] + ([rest] if rest else [])


def _at(values: Sequence[Value], positions: list[int]) -> list[Value]:
    return [values[position] for position in positions]


def _any_of(flags: list[Value], rw: Rewriter) -> Value:
    if not flags:
        return rw.constant(ir.FALSE)
    result = flags[0]
    for flag in flags[1:]:
        result = rw.add(arith.OrI(result, flag))
    return result
