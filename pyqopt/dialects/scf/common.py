"""What the scf ops share: `scf.yield`, loop bounds, and checks of control flow edges."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.interfaces import LoopLike, RegionBranch
from pyqopt.ir import Op, Operands, Region, Use, Value, field

_YIELDING = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


class Yield(
    Op, name="scf.yield", traits=[ir.Pure, ir.ReturnLike, ir.Terminator, ir.HasParent(*_YIELDING)]
):
    """Ends a region, and hands values to the op around it."""

    values: Operands = field(default=())
    syntax = "attr-dict ($values^ `:` type($values))?"


class Branch(RegionBranch, traits=[ir.RecursiveEffects]):
    """Runs one of its regions once, and gives what that yields."""

    @property
    def yields(self) -> list[Yield]:
        """The terminators that give the results, in the order of the regions."""
        lasts = [block.last for region in self.regions for block in region.blocks]
        return [last for last in lasts if isinstance(last, Yield)]

    def flows(self) -> list[tuple[Use, Value]]:
        return [flow for each in self.yields for flow in flows_from(each, 0, self.results)]

    @property
    def runs_one_region(self) -> bool:
        return True

    def verify_regions(self) -> None:
        for each in self.yields:
            verify_edge(self, each, None, each.operands, self.results)


def known_integer(bound: Value | int) -> int | None:
    """The signed value of a bound that is static or a constant."""
    if isinstance(bound, int):
        return bound
    op = bound.owner
    value = op.get_attr("value") if isinstance(op, Op) and ir.ConstantLike in op.traits else None
    return value.value if isinstance(value, ir.IntegerAttr) else None


def trip_count(
    lower: Value | int, upper: Value | int, step: Value | int, unsigned: bool = False
) -> int | None:
    """How often a loop runs, if the bounds tell. Unknown for a step that is not positive."""
    if isinstance(lower, Value) and lower is upper:
        return 0
    start, stop, stride = known_integer(lower), known_integer(upper), known_integer(step)
    if start is None or stop is None:
        return None
    if unsigned and isinstance(lower, Value):
        modulus = 1 << (ir.bit_width(lower.type) or 0)
        start, stop, stride = start % modulus, stop % modulus, stride and stride % modulus
    if stop <= start:
        return 0
    return None if stride is None or stride <= 0 else -((start - stop) // stride)


class CountedLoop(LoopLike):
    """A loop over ranges: `scf.for`, `scf.parallel` or `scf.forall`.

    The arguments of its block are the induction variables, then the values that it carries.
    """

    @property
    def mixed_lower_bounds(self) -> Sequence[Value | int]:
        raise NotImplementedError

    @property
    def mixed_upper_bounds(self) -> Sequence[Value | int]:
        raise NotImplementedError

    @property
    def mixed_steps(self) -> Sequence[Value | int]:
        raise NotImplementedError

    @property
    def ranges(self) -> list[tuple[Value | int, Value | int, Value | int]]:
        """The lower bound, upper bound and step of each induction variable."""
        bounds = self.mixed_lower_bounds, self.mixed_upper_bounds, self.mixed_steps
        return list(zip(*bounds, strict=True))

    @property
    def trip_counts(self) -> list[int | None]:
        """For each induction variable, how many values it takes, if that is constant."""
        return [trip_count(*each) for each in self.ranges]

    @property
    def rank(self) -> int:
        return len(self.mixed_steps)

    @property
    def induction_vars(self) -> list[Value]:
        return self.regions[0].arguments[: self.rank]

    @property
    def iter_args(self) -> list[Value]:
        return self.regions[0].arguments[self.rank :]

    @property
    def terminator(self) -> Op:
        return self.regions[0].block.terminator


class ParallelLoop(CountedLoop, RegionBranch, traits=[ir.RecursiveEffects, ir.AllocationScope]):
    """A loop whose iterations are independent."""

    @property
    def is_parallel(self) -> bool:
        return True


def flows_from(op: Op, start: int, *targets: Sequence[Value]) -> list[tuple[Use, Value]]:
    """The operands of `op` from `start` on, each paired with its place in every target list."""
    return [
        (Use(op, start + index), value) for values in targets for index, value in enumerate(values)
    ]


def verify_edge(
    op: Op, source: Op, target: Region | None, passed: Sequence[Value], inputs: Sequence[Value]
) -> None:
    """Check values that go from `op` or one of its terminators to a region, or to the results."""
    if [value.type for value in passed] == [value.type for value in inputs]:
        return
    origin = "parent" if source is op else f"Operation {source.name}"
    goal = "parent" if target is None else f"Region #{list(op.regions).index(target)}"
    edge = f"along control flow edge from {origin} to {goal}"
    if len(passed) != len(inputs):
        problem = (
            f"region branch point has {len(passed)} operands, "
            f"but region successor needs {len(inputs)} inputs"
        )
    else:
        index = next(i for i, value in enumerate(passed) if value.type is not inputs[i].type)
        problem = (
            f"successor operand type #{index} '{passed[index].type}' should match "
            f"successor input type #{index} '{inputs[index].type}'"
        )
    raise op.error(f"{edge}: {problem}").note(source.loc, "region branch point")
