"""`scf.forall`, whose threads fill parts of shared tensors, and its terminator."""

from collections.abc import Sequence
from typing import Self

from pyqopt import ir
from pyqopt.dialects.interfaces import DestinationStyle
from pyqopt.dialects.regions import InductionVars, IterArgs, verify_one_block
from pyqopt.dialects.scf.common import ParallelLoop, flows_from, known_integer
from pyqopt.dialects.slices import Mixed
from pyqopt.ir import (
    DYNAMIC,
    INDEX,
    ArrayAttr,
    Attr,
    Block,
    Body,
    Diagnostic,
    IndexType,
    Op,
    Operands,
    Region,
    Results,
    Use,
    Value,
    field,
)
from pyqopt.ir.locations import TokenLoc
from pyqopt.syntax import Parser, Printer, join_mixed, split_mixed
from pyqopt.syntax.codecs import INTS

_STATIC_BOUNDS = ("staticLowerBound", "staticUpperBound", "staticStep")
_SHARED_OUTS = IterArgs("shared_outs", "mismatch between out operands and types")
_COMBINING_OPS = ("tensor.parallel_insert_slice", "iree_gpu.coalesced_gather_dma")


class Forall(
    ParallelLoop,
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
    def build(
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
        verify_one_block(self, "region")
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
        variables = InductionVars.parse(p)
        rank = len(variables)
        lower: Mixed = [0] * rank
        step: Mixed = [1] * rank
        upper: Mixed
        if p.accept("in"):
            upper = p.mixed("()")
        else:
            lower, upper, step = (_parse_mixed(p, word) for word in ("=", "to", "step"))
        start = p.pos
        arguments, outputs, _ = _SHARED_OUTS.parse(p)
        body = p.region([*variables, *arguments])
        block = body.blocks[-1] if body.blocks else body.add_block(Block())
        if not block.is_terminated:
            block.insert(InParallel(Region(Block())).with_loc(TokenLoc(p.source, start)))
        return cls.build(lower, upper, step, outputs, None, body).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        text = f" ({out.values(self.induction_vars)}) "
        if self.is_normalized:
            text += f"in ({out.mixed(self.mixed_upper_bounds)})"
        else:
            lower, upper = out.mixed(self.mixed_lower_bounds), out.mixed(self.mixed_upper_bounds)
            text += f"= ({lower}) to ({upper}) step ({out.mixed(self.mixed_steps)})"
        if self.results:
            text += f" {_SHARED_OUTS.print(out, self.iter_args, self.outputs, self.result_types)}"
        shows_terminator = bool(self.results or self.combining_ops)
        body = out.region(self.body, entry_arguments=False, terminator=shows_terminator)
        return f"{text} {body}{out.attr_dict(self, _STATIC_BOUNDS)}"


def _parse_mixed(p: Parser, word: str) -> Mixed:
    p.expect(word)
    return p.mixed("()")


class InParallel(
    Op,
    name="scf.forall.in_parallel",
    traits=[ir.Pure, ir.Terminator, ir.HasParent("scf.forall"), ir.NoTerminator, ir.GraphRegions],
):
    """Ends the body of a `forall`, and holds the ops that write each thread's part."""

    body: Body
    syntax = "nonempty($body) attr-dict"

    def verify(self) -> None:
        verify_one_block(self, "region")
        loop = self.parent_op
        assert isinstance(loop, Forall)
        for op in self.body.block.ops:
            if not op.is_registered and op.operands:
                continue
            if op.name not in _COMBINING_OPS:
                raise self.error("expected only ParallelCombiningOpInterface ops")
            dest = op.init_indices[0] if isinstance(op, DestinationStyle) else 1
            if op.operands[dest] not in loop.iter_args:
                raise op.error("may only insert into an output block argument")
