"""IREE's way of running One-Shot Bufferize: on one function, whose signature stays."""

from pyqopt import ir
from pyqopt.bufferize.annotate import annotate_analysis
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.driver import bufferize
from pyqopt.bufferize.options import IDENTITY_LAYOUT, Options
from pyqopt.bufferize.state import State
from pyqopt.dialects import arith, bufferization, linalg, tensor
from pyqopt.dialects.functions import FunctionLike
from pyqopt.dialects.interfaces import DestinationStyle, LoopLike
from pyqopt.ir import AffineMap, MemRefType, Op, Value
from pyqopt.rewrite import Pass, PatternSet, Rewriter, apply_patterns, option
from pyqopt.rewrite.passes import PipelineError


def copy_with_generic(buffers: Buffers, source: Value, target: Value) -> None:
    if not isinstance(source.type, MemRefType):
        raise buffers.op.error("needs a copy of a buffer of unknown rank")
    rank = source.type.rank
    body = ir.Block([source.type.element] * 2)
    body.insert(linalg.Yield(body.arguments[:1]))
    maps, loops = [AffineMap.identity(rank)] * 2, [linalg.PARALLEL] * rank
    buffers.insert(linalg.Generic.build([source], [target], maps, loops, ir.Region(body)))


def _fill_copies_directly(root: Op, state: State, rw: Rewriter) -> None:
    """copy(f outs(x)) to y -> copy(f outs(y)) to y, if threads share x and f overwrites all of it.

    CSE can leave threads with a piece of a shared tensor as scratch. IREE lets them write there;
    here each would need a buffer of its own.
    """
    dominance = ir.Dominance()
    for copy in root.walk(linalg.Copy):
        source, target = copy.operands
        maker = source.op
        if not isinstance(maker, DestinationStyle) or not copy.is_on_tensors:
            continue
        init, loop = maker.tied_init(source), next(filter(_is_parallel, maker.ancestors()), None)
        if (
            loop is not None
            and len(source.uses) == 1
            and source.type is target.type
            and isinstance(source.type, ir.TensorType)
            and source.type.is_static
            and maker.parent is copy.parent
            and dominance.is_available(target, maker)
            and not state.rule(maker).reads(init.index)
            and isinstance(piece := init.value.op, tensor.ExtractSlice)
            and not loop.defines(piece.source)
        ):
            rw.set_operand(maker, init.index, target)


def _is_parallel(op: Op) -> bool:
    return isinstance(op, LoopLike) and op.is_parallel


IREE_OPTIONS = Options(
    copy=copy_with_generic,
    allows=lambda op: not isinstance(op, arith.Constant),
    buffer_alignment=0,
    unknown_type_conversion=IDENTITY_LAYOUT,
)


class KernelBufferize(Pass, anchor=FunctionLike):
    """The base of the passes that bufferize the body of a function for one target."""

    allow_return_allocs_from_loops: bool = option(
        default=False, help="Let a loop yield another buffer than the one it was given."
    )
    explain: bool = option(default=False, help="Say why each buffer is allocated or copied.")
    print_conflicts: bool = option(default=False, help="Annotate the ops of each conflict.")
    test_analysis_only: bool = option(
        default=False, help="Only annotate the IR with the decisions."
    )

    def target_options(self) -> Options:
        """A subclass for another target replaces `allocate` and `copy` in these."""
        return IREE_OPTIONS

    def check_options(self) -> None:
        if self.print_conflicts and not self.test_analysis_only:
            raise PipelineError("Invalid option: 'print-conflicts' requires 'test-analysis-only'")

    def run(self, root: Op, rw: Rewriter) -> None:
        options = self.target_options()._replace(
            allow_return_allocs_from_loops=self.allow_return_allocs_from_loops,
            explain=self.explain,
        )
        if self.test_analysis_only:
            annotate_analysis(root, State(options), self.print_conflicts)
            return
        _fill_copies_directly(root, State(options), rw)
        if bufferize(root, options):
            for op in root.walk(bufferization.ToBuffer):
                if isinstance(op.tensor.owner, arith.Constant):
                    op.read_only = True
            apply_patterns(root, PatternSet())
