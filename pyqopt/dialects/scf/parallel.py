"""The loops whose iterations are independent: `parallel` and `forall`, with their terminators."""

from collections.abc import Sequence
from typing import Self

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle, RegionBranch
from pyqopt.dialects.scf.common import (
    CountedLoop,
    flows_from,
    known_integer,
    type_assignments,
    verify_one_block,
)
from pyqopt.dialects.slices import Mixed
from pyqopt.ir import (
    DYNAMIC,
    INDEX,
    ArrayAttr,
    Attr,
    Block,
    Bodies,
    Body,
    Diagnostic,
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
from pyqopt.ir.locations import TokenLoc
from pyqopt.syntax import Argument, Parser, Printer, join_mixed, split_mixed
from pyqopt.syntax.codecs import INTS


class _ParallelLoop(CountedLoop, RegionBranch, traits=[ir.RecursiveEffects, ir.AllocationScope]):
    @property
    def is_parallel(self) -> bool:
        return True


class Parallel(_ParallelLoop, name="scf.parallel", traits=[ir.SingleBlock]):
    """Runs its body at each point of a grid, in any order, and reduces values over them."""

    lower_bound: Operands[IndexType]
    upper_bound: Operands[IndexType]
    step: Operands[IndexType]
    init_vals: Operands
    outputs: Results
    body: Body

    @classmethod
    def of(cls, lower: Sequence[Value], upper: Sequence[Value], step: Sequence[Value]) -> Self:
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
        verify_one_block(self, 0, "region")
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

    @classmethod
    def parse(cls, p: Parser) -> Op:
        variables = p.listed("()", lambda: p.argument(INDEX))
        lower, upper, step = (
            _parse_bounds(p, word, len(variables)) for word in ("=", "to", "step")
        )
        inits = p.operands_in("()") if p.accept("init") else []
        types = p.arrow_types()
        body = p.region(variables, Reduce)
        op = cls(lower, upper, step, p.resolve_all(inits, types), types, body)
        return op.with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        text = f" ({out.values(self.body.arguments)}) {_print_ranges(self, out)}"
        if self.init_vals:
            text += f" init ({out.values(self.init_vals)})"
        text += out.arrow_types(self.result_types)
        return f"{text} {out.region(self.body, entry_arguments=False)}{out.attr_dict(self)}"


def _print_ranges(loop: CountedLoop, out: Printer) -> str:
    lower, upper = out.mixed(loop.mixed_lower_bounds), out.mixed(loop.mixed_upper_bounds)
    return f"= ({lower}) to ({upper}) step ({out.mixed(loop.mixed_steps)})"


class Reduce(
    Op, name="scf.reduce", traits=[ir.Terminator, ir.RecursiveEffects, ir.HasParent("scf.parallel")]
):
    """Ends the body of a `parallel`; each operand has a region that combines two of its kind."""

    values: Operands = field(default=())
    reductions: Bodies = field(default=())

    def verify_regions(self) -> None:
        if len(self.regions) != len(self.operands):
            raise self.error(
                f"expects number of reduction regions: {len(self.regions)} to be the same as "
                f"number of reduction operands: {len(self.operands)}"
            )
        for index, (value, region) in enumerate(zip(self.operands, self.regions, strict=True)):
            verify_one_block(self, index, "reductions")
            if region.block.argument_types != [value.type] * 2:
                raise self.error(
                    f"expected two block arguments with type '{value.type}' in the {index}-th "
                    "reduction region"
                )
            if not isinstance(region.block.last, ReduceReturn):
                raise self.error(
                    "reduction bodies must be terminated with an 'scf.reduce.return' op"
                )

    @classmethod
    def parse(cls, p: Parser) -> Op:
        values = []
        if p.accept("("):
            values = p.typed_operands()
            p.expect(")")
        # `{a = 1}` after a reduce without operands is its attributes.
        is_region = p.token == "{" and (values or p.peek().startswith("^"))
        regions = p.separated(p.region) if is_region else []
        return cls(values, regions).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        values = f"({out.typed_operands(self.operands)})" if self.operands else ""
        return f"{values} {', '.join(map(out.region, self.regions))}{out.attr_dict(self)}"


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


_STATIC_BOUNDS = ("staticLowerBound", "staticUpperBound", "staticStep")


class Forall(
    _ParallelLoop,
    DestinationStyle,
    name="scf.forall",
    traits=[ir.ImplicitTerminator("scf.forall.in_parallel")],
):
    """Runs its body once for each virtual thread; the threads fill parts of shared tensors.

    `outputs` are the shared operands. Any attribute may stand in `mapping`.
    """

    dynamic_lower_bound: Operands[IndexType]
    dynamic_upper_bound: Operands[IndexType]
    dynamic_step: Operands[IndexType]
    static_lower_bound: Attr[tuple[int, ...]] = field(INTS, key="staticLowerBound")
    static_upper_bound: Attr[tuple[int, ...]] = field(INTS, key="staticUpperBound")
    static_step: Attr[tuple[int, ...]] = field(INTS, key="staticStep")
    outputs: Operands[ir.TensorType]
    result_tensors: Results
    body: Body
    mapping: Attr[ArrayAttr | None] = field(default=None)

    @classmethod
    def of(
        cls,
        lower: Mixed,
        upper: Mixed,
        step: Mixed,
        outputs: Sequence[Value] = (),
        mapping: ArrayAttr | None = None,
        body: Region | None = None,
    ) -> Self:
        """Without a `body`, it gets one that holds only an empty `InParallel`."""
        types = [output.type for output in outputs]
        if body is None:
            body = Region(Block([INDEX] * len(step) + types, [InParallel(Region(Block()))]))
        (lowers, starts), (uppers, stops), (steps, strides) = map(split_mixed, (lower, upper, step))
        statics = tuple(starts), tuple(stops), tuple(strides)
        return cls(lowers, uppers, steps, *statics, outputs, types, body, mapping)

    @property
    def mixed_lower_bounds(self) -> list[Value | int]:
        return join_mixed(self.dynamic_lower_bound, self.static_lower_bound)

    @property
    def mixed_upper_bounds(self) -> list[Value | int]:
        return join_mixed(self.dynamic_upper_bound, self.static_upper_bound)

    @property
    def mixed_steps(self) -> list[Value | int]:
        return join_mixed(self.dynamic_step, self.static_step)

    @property
    def rank(self) -> int:
        return len(self.static_lower_bound)

    @property
    def is_normalized(self) -> bool:
        """Whether every range starts at 0 and has step 1."""
        return all(known_integer(a) == 0 and known_integer(b) == 1 for a, _, b in self.ranges)

    @property
    def init_indices(self) -> range:
        return range(len(self.operands) - self.segments[3], len(self.operands))

    @property
    def combining_ops(self) -> list[Op]:
        """The ops in the terminator, which write into the shared arguments."""
        return self.terminator.regions[0].block.ops

    def flows(self) -> list[tuple[Use, Value]]:
        return flows_from(self, self.init_indices.start, self.iter_args, self.results)

    def verify(self) -> None:
        verify_one_block(self, 0, "region")
        rank, outputs, arguments = self.rank, self.outputs, self.body.arguments
        if len(self.results) != len(outputs):
            raise self.error(
                f"produces {len(self.results)} results, but has only {len(outputs)} outputs"
            )
        if len(arguments) != rank + len(outputs):
            raise self.error(f"region expects {rank} arguments")
        for index, argument in enumerate(arguments[:rank]):
            if argument.type is not INDEX:
                raise self.error(f"expects {index}-th block argument to be an index")
        for index, output in enumerate(outputs):
            if arguments[rank + index].type is not output.type:
                raise self.error(
                    f"type mismatch between {index}-th output and corresponding block argument"
                )
            if self.results[index].type is not output.type:
                raise self.error(f"type mismatch between {index}-th output and its result")
        self._verify_mapping()
        for noun, statics, values in (
            ("lower bound", self.static_lower_bound, self.dynamic_lower_bound),
            ("upper bound", self.static_upper_bound, self.dynamic_upper_bound),
            ("step", self.static_step, self.dynamic_step),
        ):
            if len(statics) != rank:
                raise Diagnostic(self.loc, f"expected {rank} {noun} values, got {len(statics)}")
            if (dynamic := statics.count(DYNAMIC)) != len(values):
                raise Diagnostic(self.loc, f"expected {dynamic} dynamic {noun} values")

    def _verify_mapping(self) -> None:
        entries = self.mapping.items if self.mapping else ()
        masks = sum(isinstance(e, ir.DialectAttr) and e.name == "gpu.mask" for e in entries)
        if entries and len(entries) - masks != self.rank:
            raise self.error("mapping attribute size must match op rank")
        if masks > 1:
            raise self.error("supports at most one device masking attribute")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        variables = p.listed("()", lambda: p.argument(INDEX))
        rank = len(variables)
        lower: Mixed = [0] * rank
        step: Mixed = [1] * rank
        upper: Mixed
        if p.accept("in"):
            upper = p.mixed("()")
        else:
            lower, upper, step = (_parse_mixed(p, word) for word in ("=", "to", "step"))
        arguments: list[Argument] = []
        outputs: list[Value] = []
        start = p.pos
        if p.accept("shared_outs"):
            arguments, outputs = p.assignments()
            types = p.arrow_types()
            if len(types) != len(outputs):
                raise p.error("mismatch between out operands and types", start)
            type_assignments(p, arguments, outputs, types)
        body = p.region([*variables, *arguments])
        block = body.blocks[-1] if body.blocks else body.add_block(Block())
        if not block.is_terminated:
            block.insert(InParallel(Region(Block())).with_loc(TokenLoc(p.source, start)))
        return cls.of(lower, upper, step, outputs, None, body).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        text = f" ({out.values(self.induction_vars)}) "
        if self.is_normalized:
            text += f"in ({out.mixed(self.mixed_upper_bounds)})"
        else:
            text += _print_ranges(self, out)
        if self.results:
            text += f" shared_outs({out.assignments(self.iter_args, self.outputs)})"
            text += f" -> ({out.types_of(self.results)})"
        shows_terminator = bool(self.results or self.combining_ops)
        body = out.region(self.body, entry_arguments=False, terminator=shows_terminator)
        return f"{text} {body}{out.attr_dict(self, _STATIC_BOUNDS)}"


def _parse_mixed(p: Parser, word: str) -> Mixed:
    p.expect(word)
    return p.mixed("()")


def _parse_bounds(p: Parser, word: str, count: int) -> list[Value]:
    p.expect(word)
    start, values = p.pos, p.operands_in("()", INDEX)
    if len(values) != count:
        raise p.error(f"expected {count} operands", start)
    return values


class InParallel(
    Op,
    name="scf.forall.in_parallel",
    traits=[ir.Pure, ir.Terminator, ir.HasParent("scf.forall"), ir.NoTerminator, ir.GraphRegions],
):
    """Ends the body of a `forall`, and holds the ops that write each thread's part."""

    body: Body

    def verify(self) -> None:
        verify_one_block(self, 0, "region")
        loop = self.parent_op
        assert isinstance(loop, Forall)
        for op in self.body.block.ops:
            if not op.is_registered and op.operands:
                continue
            if op.name != "tensor.parallel_insert_slice":
                raise self.error("expected only ParallelCombiningOpInterface ops")
            if op.operands[1] not in loop.iter_args:
                raise op.error("may only insert into an output block argument")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        body = p.region()
        if not body.blocks:
            body.add_block(Block())
        return cls(body).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        return f" {out.region(self.body)}{out.attr_dict(self)}"
