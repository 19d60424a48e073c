"""`scf.parallel`, and the ops that reduce values over its iterations."""

from collections.abc import Sequence, Sized
from typing import Self

from pyqopt import ir
from pyqopt.dialects.regions import InductionVars, verify_one_block
from pyqopt.dialects.scf.common import ParallelLoop, known_integer
from pyqopt.ir import (
    INDEX,
    Block,
    Bodies,
    Body,
    IndexType,
    Op,
    Operand,
    Operands,
    Region,
    Results,
    Use,
    Value,
    field,
)
from pyqopt.syntax import Parser, Printer


class _Bounds:
    """`(%a, %b)`: one operand for each induction variable."""

    @staticmethod
    def parse(p: Parser, variables: Sized) -> list[Value]:
        start, values = p.pos, p.operands_in("()")
        if len(values) != len(variables):
            raise p.error(f"expected {len(variables)} operands", start)
        return values

    @staticmethod
    def print(out: Printer, variables: Sized, values: Sequence[Value]) -> str:
        return f"({out.values(values)})"


class Parallel(ParallelLoop, name="scf.parallel", traits=[ir.SingleBlock]):
    """Runs its body at each point of a grid, in any order, and reduces values over them."""

    lower_bound: Operands[IndexType]
    upper_bound: Operands[IndexType]
    step: Operands[IndexType]
    init_vals: Operands = field(implied=ir.like("outputs"))
    outputs: Results
    body: Body
    syntax = """
        custom<InductionVars>(arguments($body))
        `=` custom<_Bounds>(ref(arguments($body)), $lower_bound)
        `to` custom<_Bounds>(ref(arguments($body)), $upper_bound)
        `step` custom<_Bounds>(ref(arguments($body)), $step)
        (`init` ` ` `(` $init_vals^ `)`)? arrow-types($outputs)
        nonempty($body, `scf.reduce`) attr-dict
    """
    directives = (InductionVars,)

    @classmethod
    def build(cls, lower: Sequence[Value], upper: Sequence[Value], step: Sequence[Value]) -> Self:
        """A loop without reductions and with an empty body; build before `terminator`."""
        return cls(lower, upper, step, (), (), Region(Block([INDEX] * len(step), [Reduce()])))

    @property
    def mixed_lower_bounds(self) -> Sequence[Value | int]:
        return self.lower_bound

    @property
    def mixed_upper_bounds(self) -> Sequence[Value | int]:
        return self.upper_bound

    @property
    def mixed_steps(self) -> Sequence[Value | int]:
        return self.step

    def flows(self) -> list[tuple[Use, Value]]:
        """An init or a reduced value may become either argument of its reduction."""
        reduce, flows = self.terminator, []
        first_init = len(self.operands) - len(self.results)
        for result, region in zip(self.results, reduce.regions, strict=True):
            init, combined = Use(self, first_init + result.index), Use(region.block.terminator, 0)
            flows += [(init, result), (combined, result)]
            for use in (init, Use(reduce, result.index), combined):
                flows += [(use, argument) for argument in region.arguments]
        return flows

    def verify(self) -> None:
        verify_one_block(self, "region")
        steps, arguments = self.step, self.body.arguments
        if not steps:
            raise self.error("needs at least one tuple element for lowerBound, upperBound and step")
        if any((known := known_integer(step)) is not None and known <= 0 for step in steps):
            raise self.error("constant step operand must be positive")
        if len(arguments) != len(steps):
            raise self.error(
                f"expects the same number of induction variables: {len(arguments)} "
                f"as bound and step values: {len(steps)}"
            )
        if not len(self.lower_bound) == len(self.upper_bound) == len(steps):
            raise self.error("expects as many lower and upper bounds as steps")
        if any(argument.type is not INDEX for argument in arguments):
            raise self.error("expects arguments for the induction variable to be of index type")
        if not isinstance(self.terminator, Reduce):
            raise self.error("expects body to terminate with 'scf.reduce'").note(
                self.terminator.loc, "terminator here"
            )
        self._verify_reductions(self.terminator)

    def _verify_reductions(self, reduce: Op) -> None:
        count = len(self.results)
        for noun, found in (("reductions", reduce.regions), ("initial values", self.init_vals)):
            if len(found) != count:
                raise self.error(
                    f"expects number of results: {count} to be the same as number of {noun}: "
                    f"{len(found)}"
                )
        for result, value in zip(self.results, reduce.operands, strict=False):
            if value.type is not result.type:
                raise reduce.error(
                    f"expects type of {result.index}-th reduction operand: '{value.type}' to be "
                    f"the same as the {result.index}-th result type: '{result.type}'"
                )
        if [init.type for init in self.init_vals] != self.result_types:
            raise self.error("expects the initial values to have the types of the results")


class _Reductions:
    """The regions. `{a = 1}` after a reduce without operands is its attributes."""

    @staticmethod
    def parse(p: Parser, values: Sized) -> list[Region]:
        is_region = p.token == "{" and (values or p.peek().startswith("^"))
        return p.separated(p.region) if is_region else []

    @staticmethod
    def print(out: Printer, values: Sized, regions: Sequence[Region]) -> str:
        return ", ".join(map(out.region, regions))


class Reduce(
    Op, name="scf.reduce", traits=[ir.Terminator, ir.RecursiveEffects, ir.HasParent("scf.parallel")]
):
    """Ends the body of a `parallel`; each operand has a region that combines two of its kind."""

    values: Operands = field(default=())
    reductions: Bodies = field(default=())
    syntax = """
        (`(` $values^ `:` type($values) `)`)? custom<_Reductions>(ref($values), $reductions)
        attr-dict
    """

    def verify_regions(self) -> None:
        if len(self.regions) != len(self.operands):
            raise self.error(
                f"expects number of reduction regions: {len(self.regions)} to be the same as "
                f"number of reduction operands: {len(self.operands)}"
            )
        for index, (value, region) in enumerate(zip(self.operands, self.regions, strict=True)):
            verify_one_block(self, "reductions", index)
            if region.block.argument_types != [value.type] * 2:
                raise self.error(
                    f"expected two block arguments with type '{value.type}' in the {index}-th "
                    "reduction region"
                )
            if not isinstance(region.block.last, ReduceReturn):
                raise self.error(
                    "reduction bodies must be terminated with an 'scf.reduce.return' op"
                )


class ReduceReturn(
    Op, name="scf.reduce.return", traits=[ir.Pure, ir.Terminator, ir.HasParent("scf.reduce")]
):
    """Gives the combination of the two arguments of a reduction."""

    result: Operand
    syntax = "$result attr-dict `:` type($result)"

    def verify(self) -> None:
        for argument in self.block.arguments[:1]:
            if argument.type is not self.result.type:
                raise self.error(
                    f"must have type '{argument.type}' (the type of the reduction inputs)"
                )
