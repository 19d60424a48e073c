"""The ops that run at most one region, once: `if`, `index_switch` and `execute_region`."""

from collections.abc import Sequence
from typing import Self

from pyqopt import ir
from pyqopt.dialects.regions import verify_no_arguments, verify_one_block
from pyqopt.dialects.scf.common import Branch, Yield
from pyqopt.ir import (
    Attr,
    Block,
    Bodies,
    Body,
    Op,
    Operand,
    Region,
    Results,
    Type,
    Value,
    field,
)
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import FLAG, INTS

_ENDS_IN_YIELD = ir.ImplicitTerminator("scf.yield")


class If(Branch, name="scf.if", traits=[_ENDS_IN_YIELD]):
    """Runs one of two regions. Without results, the second may be empty."""

    condition: Operand = field(ir.Constraint("1-bit signless integer", lambda t: t is ir.I1))
    outputs: Results
    then_region: Body
    else_region: Body = field(default=None)

    @classmethod
    def build(cls, condition: Value, types: Sequence[Type] = (), with_else: bool = False) -> Self:
        """Each arm holds a `Yield` without operands; with `types` there are always two."""
        otherwise = Region(Block(ops=[Yield()])) if types or with_else else Region()
        return cls(condition, types, Region(Block(ops=[Yield()])), otherwise)

    @property
    def then_block(self) -> Block:
        return self.regions[0].block

    @property
    def else_block(self) -> Block | None:
        return self.regions[1].block if self.regions[1].blocks else None

    @property
    def then_yield(self) -> Op:
        return self.regions[0].block.terminator

    @property
    def else_yield(self) -> Op:
        """The terminator of an else block that is known to be there."""
        return self.regions[1].block.terminator

    def verify(self) -> None:
        verify_no_arguments(self)
        verify_one_block(self, "thenRegion")
        if self.results and not self.else_region.blocks:
            raise self.error("must have an else block if defining values")

    # By hand, since a declared syntax is slower and this op is common.
    @classmethod
    def parse(cls, p: Parser) -> Op:
        condition, types = p.resolve(p.operand(), ir.I1), p.arrow_types()
        then = p.region(terminator=Yield)
        otherwise = p.region(terminator=Yield) if p.accept("else") else Region()
        return cls.create([condition], types, None, [then, otherwise]).with_attributes(
            p.attr_dict()
        )

    def print(self, out: Printer) -> str:
        yields = bool(self.results)
        types = f" -> ({out.types_of(self.results)})" if yields else ""
        arms = [out.region(arm, terminator=yields) for arm in self.regions if arm.blocks]
        return f" {out.value(self.condition)}{types} {' else '.join(arms)}{out.attr_dict(self)}"


class _Cases:
    """`case 1 {...}` for each case, on a line of its own."""

    @staticmethod
    def parse(p: Parser) -> tuple[list[int], list[Region]]:
        cases, regions = [], []
        while p.accept("case"):
            cases.append(p.integer())
            regions.append(p.region())
        return cases, regions

    @staticmethod
    def print(out: Printer, cases: Sequence[int], regions: Sequence[Region]) -> str:
        pairs = zip(cases, regions, strict=True)
        return "".join(f"{out.newline}case {case} {out.region(region)}" for case, region in pairs)


class IndexSwitch(Branch, name="scf.index_switch", traits=[_ENDS_IN_YIELD]):
    """Runs the region whose case equals an index, or the default one."""

    arg: Operand[ir.IndexType]
    cases: Attr[tuple[int, ...]] = field(INTS)
    outputs: Results
    default_region: Body
    case_regions: Bodies
    syntax = """
        $arg attr-dict (`->` type($outputs)^)? custom<_Cases>($cases, $case_regions)
        `\n` `default` $default_region
    """

    def region_for(self, index: int) -> Region:
        cases = self.cases
        return self.case_regions[cases.index(index)] if index in cases else self.default_region

    def verify(self) -> None:
        for index in range(len(self.regions)):
            verify_one_block(self, "caseRegions" if index else "defaultRegion", index)
        verify_no_arguments(self)
        if len(self.cases) != len(self.case_regions):
            raise self.error(
                f"has {len(self.case_regions)} case regions but {len(self.cases)} case values"
            )
        seen = set()
        for case in self.cases:
            if case in seen:
                raise self.error(f"has duplicate case value: {case}")
            seen.add(case)
        for index, region in enumerate(self.regions):
            name = f"case region #{index - 1}" if index else "default region"
            self._verify_yield(region.block.terminator, name)

    def _verify_yield(self, last: Op, name: str) -> None:
        if len(last.operands) != len(self.results):
            raise self.error(
                f"expected each region to return {len(self.results)} values, "
                f"but {name} returns {len(last.operands)}"
            ).note(last.loc, "see yield operation here")
        for value, result in zip(last.operands, self.results, strict=True):
            if value.type is not result.type:
                raise self.error(
                    f"expected result #{result.index} of each region to be '{result.type}'"
                ).note(last.loc, f"{name} returns '{value.type}' here")


class ExecuteRegion(Branch, name="scf.execute_region"):
    """Runs its region once; this is how several blocks go where only one is allowed."""

    outputs: Results
    body: Body
    no_inline: Attr[bool] = field(FLAG, default=False)
    syntax = "arrow-types($outputs) (`no_inline` $no_inline^)? $body attr-dict"

    @property
    def exits_only_by_yield(self) -> bool:
        """False if a block ends in some other terminator that has no successors."""
        return all(each.successors or isinstance(each.last, Yield) for each in self.body.blocks)

    def verify(self) -> None:
        if not self.body.blocks:
            raise self.error("region needs to have at least one block")
        if self.body.arguments:
            raise self.error("region cannot have any arguments")
