"""`affine.for`, `affine.if` and their terminator."""

from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects.affine.inputs import parse_inputs, print_inputs
from pyqopt.dialects.affine.validity import AffineLoop, verify_inputs
from pyqopt.dialects.interfaces import RegionBranch
from pyqopt.dialects.regions import parse_iter_args, type_assignments, verify_one_block
from pyqopt.ir import (
    INDEX,
    AffineConstant,
    AffineMap,
    Attr,
    Body,
    IndexType,
    IntegerSet,
    Op,
    Operands,
    Region,
    Results,
    Use,
    Value,
    field,
)
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import INDEX_INT

STRUCTURED = [ir.RecursiveEffects, ir.ImplicitTerminator("affine.yield")]

_SYMBOL_IDENTITY = AffineMap(0, 1, [ir.AffineSymbol(0)])


class Yield(Op, name="affine.yield", traits=[ir.Pure, ir.Terminator, ir.ReturnLike]):
    """Ends a region of an affine op, and hands values to it."""

    values: Operands = field(default=())
    syntax = "attr-dict ($values^ `:` type($values))?"

    def verify(self) -> None:
        parent = self.parent_op
        if not isinstance(parent, AffineLoop | If):
            raise self.error("only terminates affine.if/for/parallel regions")
        if len(parent.results) != len(self.operands):
            raise self.error(
                "parent of yield must have same number of results as the yield operands"
            )
        if parent.result_types != self.operand_types:
            raise self.error("types mismatch between yield op and its parent")


class For(AffineLoop, RegionBranch, name="affine.for", traits=[*STRUCTURED, ir.AllocationScope]):
    """A loop from the greatest lower bound up to the least upper bound, by a constant step."""

    lower_bound_map: Attr[AffineMap] = field(key="lowerBoundMap")
    lower_bound_operands: Operands[IndexType]
    upper_bound_map: Attr[AffineMap] = field(key="upperBoundMap")
    upper_bound_operands: Operands[IndexType]
    step: Attr[int] = field(INDEX_INT)
    inits: Operands
    outputs: Results
    body: Body

    @property
    def induction_var(self) -> Value:
        return self.body.arguments[0]

    @property
    def induction_vars(self) -> list[Value]:
        return self.body.arguments[:1]

    @property
    def iter_args(self) -> list[Value]:
        return self.body.arguments[1:]

    @property
    def yielded(self) -> list[Value]:
        return self.body.block.terminator.operands

    @property
    def constant_bounds(self) -> tuple[int, int] | None:
        match self.lower_bound_map.results, self.upper_bound_map.results:
            case [AffineConstant(lower)], [AffineConstant(upper)]:
                return lower, upper
        return None

    @property
    def trip_count(self) -> int | None:
        bounds = self.constant_bounds
        return None if bounds is None else max(0, -((bounds[0] - bounds[1]) // self.step))

    def flows(self) -> list[tuple[Use, Value]]:
        first, end = len(self.operands) - len(self.results), self.body.block.terminator
        return [
            (use, target)
            for index, targets in enumerate(zip(self.iter_args, self.results, strict=True))
            for use in (Use(self, first + index), Use(end, index))
            for target in targets
        ]

    def verify(self) -> None:
        verify_one_block(self, "region")
        if self.step <= 0:
            raise self.error(f"expected step to be a positive integer, got {self.step}")

    def verify_regions(self) -> None:
        arguments = self.body.arguments
        if not arguments or arguments[0].type is not INDEX:
            raise self.error(
                "expected body to have a single index argument for the induction variable"
            )
        for side, map, operands in (
            ("lower", self.lower_bound_map, self.lower_bound_operands),
            ("upper", self.upper_bound_map, self.upper_bound_operands),
        ):
            if len(operands) != map.num_inputs:
                raise self.error(f"expected {map.num_inputs} {side} bound operands")
            verify_inputs(self, operands, map.num_dims)
            if not map.results:
                raise self.error(f"expected {side} bound map to have at least one result")
        if len(self.inits) != len(self.results):
            raise self.error("mismatch between the number of loop-carried values and results")
        if len(arguments) != len(self.results) + 1:
            raise self.error("mismatch between the number of basic block args and results")
        for init, argument, result in zip(self.inits, arguments[1:], self.results, strict=True):
            if not init.type is argument.type is result.type:
                raise self.error(
                    f"types mismatch between {result.index}-th iter operand, iter region argument "
                    "and result"
                )

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start = p.pos - 1
        induction_var = p.argument(INDEX)
        p.expect("=")
        lower = _parse_bound(p, "lower", "max", start)
        if not p.accept("to"):
            raise p.expected("'to' between bounds")
        upper = _parse_bound(p, "upper", "min", start)
        step = p.integer() if p.accept("step") else 1
        if step < 0:
            raise p.error(
                "expected step to be representable as a positive signed integer", p.pos - 2
            )
        mismatch = "mismatch between the number of loop-carried values and results"
        arguments, inits, types = parse_iter_args(p, start, mismatch)
        type_assignments(p, arguments, inits, types)
        body = p.region([induction_var, *arguments], Yield)
        return cls(*lower, *upper, step, inits, types, body).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        variable = out.argument(self.induction_var, typed=False)
        lower = _print_bound(self.lower_bound_map, self.lower_bound_operands, "max", out)
        upper = _print_bound(self.upper_bound_map, self.upper_bound_operands, "min", out)
        text = f" {variable} = {lower} to {upper}"
        if self.step != 1:
            text += f" step {self.step}"
        if self.results:
            carried = out.assignments(self.iter_args, self.inits)
            text += f" iter_args({carried}) -> ({out.types_of(self.results)})"
        body = out.region(self.body, entry_arguments=False, terminator=bool(self.results))
        return f"{text} {body}{out.attr_dict(self, self.schema.properties)}"


def _parse_bound(p: Parser, side: str, prefix: str, start: int) -> tuple[AffineMap, list[Value]]:
    has_prefix = p.accept(prefix)
    if p.at_operand:
        operands = p.operands()
        if len(operands) > 1:
            raise p.error("expected only one loop bound operand", start)
        return _SYMBOL_IDENTITY, p.resolve_all(operands, INDEX)
    at = p.pos
    if p.at_integer and p.peek(1 + (p.token == "-")) != ":":
        return AffineMap.constant(p.integer()), []
    map = p.attribute()
    if isinstance(map, ir.IntegerAttr):
        return AffineMap.constant(map.value), []
    if not isinstance(map, AffineMap):
        raise p.error("expected valid affine map representation for loop bounds", start)
    operands, num_dims = parse_inputs(p)
    if num_dims != map.num_dims:
        raise p.error("dim operand count and affine map dim count must match", start)
    if len(operands) != map.num_inputs:
        raise p.error("symbol operand count and affine map symbol count must match", start)
    if len(map.results) > 1 and not has_prefix:
        raise p.error(
            f"{side} loop bound affine map with multiple results requires '{prefix}' prefix", at
        )
    return map, operands


def _print_bound(map: AffineMap, operands: Sequence[Value], prefix: str, out: Printer) -> str:
    if map is _SYMBOL_IDENTITY:
        return out.value(operands[0])
    if len(map.results) == 1 and not operands and isinstance(map.results[0], AffineConstant):
        return str(map.results[0].value)
    text = out.attribute(map) + print_inputs(operands, map.num_dims, out)
    return text if len(map.results) == 1 else f"{prefix} {text}"


class If(RegionBranch, name="affine.if", traits=STRUCTURED):
    """Runs its first region if the operands lie in an integer set, and else its second."""

    condition: Attr[IntegerSet]
    values: Operands
    outputs: Results
    then_region: Body
    else_region: Body = field(default=None)

    @property
    def runs_one_region(self) -> bool:
        return True

    def flows(self) -> list[tuple[Use, Value]]:
        ends = [region.block.terminator for region in self.regions if region.blocks]
        return [(Use(end, result.index), result) for end in ends for result in self.results]

    def verify(self) -> None:
        verify_one_block(self, "thenRegion")
        for index, region in enumerate(self.regions):
            if region.arguments:
                raise self.error(f"region #{index} should have no arguments")
        if len(self.operands) != self.condition.num_inputs:
            raise self.error(
                "operand count and condition integer set dimension and symbol count must match"
            )
        verify_inputs(self, self.operands, self.condition.num_dims)
        if self.results and not self.else_region.blocks:
            raise self.error("must have an else block if defining values")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start = p.pos - 1
        condition = p.attribute_of(IntegerSet)
        operands, num_dims = parse_inputs(p)
        if num_dims != condition.num_dims:
            raise p.error("dim operand count and integer set dim count must match", start)
        if len(operands) != condition.num_inputs:
            raise p.error("symbol operand count and integer set symbol count must match", start)
        types = p.arrow_types()
        then = p.region((), Yield)
        otherwise = p.region((), Yield) if p.accept("else") else Region()
        return cls(condition, operands, types, then, otherwise).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        condition = self.condition
        text = out.attribute(condition) + print_inputs(self.operands, condition.num_dims, out)
        text += out.arrow_types(self.result_types)
        arms = " else ".join(
            out.region(region, entry_arguments=False, terminator=bool(self.results))
            for region in self.regions
            if region.blocks
        )
        return f" {text} {arms}{out.attr_dict(self, ('condition',))}"
