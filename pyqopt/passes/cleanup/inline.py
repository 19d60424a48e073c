"""The `inline` pass."""

from collections import Counter

from pyqopt import ir
from pyqopt.analysis.call_graph import CallGraph, calls_in
from pyqopt.analysis.stack import Frames, allocates_on_stack, ops_in_frame
from pyqopt.dialects.functions import DirectCall, FunctionLike, FunctionReturn
from pyqopt.ir import Diagnostic, Op, Region, Symbols, registry
from pyqopt.ir.locations import CallSiteLoc, Location
from pyqopt.passes.cleanup.symbol_uses import referenced_symbols, require_symbol_table
from pyqopt.rewrite import Pass, Rewriter, option
from pyqopt.rewrite.manager import PassManager
from pyqopt.rewrite.passes import PipelineError
from pyqopt.rewrite.pipeline import Nested, parse_pipeline, parse_steps
from pyqopt.rewrite.splicing import may_hold_blocks, splice_region


class Inline(Pass, name="inline"):
    """Replace calls by the bodies of their callees, and erase private functions left unused.

    Callees are simplified first. A call stays if it or its callee is `no_inline`, if the callee
    calls itself or the caller, if it would bring stack allocations into a loop or a recursion,
    or if the body would not be valid in its place.
    """

    default_pipeline: str = option(default="canonicalize", help="What simplifies each function.")
    op_pipelines: tuple[str, ...] = option(
        default=(), help="Pipelines such as 'func.func(cse)', used instead of the default one."
    )
    max_iterations: int = option(default=4, help="Most rounds over functions that call each other.")
    inlining_threshold: int = option(
        default=-1, help="Largest callee, in percent of the ops of its caller; -1 for no limit."
    )

    def check_options(self) -> None:
        self._pipeline("func.func")
        if self.max_iterations < 0:
            raise PipelineError("inline: max-iterations cannot be negative")

    def _pipeline(self, anchor: str) -> Nested:
        for pipeline in [parse_pipeline(text) for text in self.op_pipelines]:
            if pipeline.anchor == anchor:
                return pipeline
        steps = parse_steps(self.default_pipeline) if self.default_pipeline else []
        return Nested(anchor, steps)

    def run(self, root: Op, rw: Rewriter) -> None:
        require_symbol_table(root, "the inliner")
        symbols = Symbols()
        graph = CallGraph(root, symbols)
        simplifiers = {
            name: PassManager(self._pipeline(name), self.context, verify_each=False)
            for name in {function.name for function in graph.callees}
        }
        for group in graph.components():
            for _ in range(max(self.max_iterations, 1)):
                if not all(simplifiers[function.name].run(function) for function in group):
                    return
                edits = rw.edits
                for function in group:
                    self._inline_into(function, graph, symbols, rw)
                if rw.edits == edits:
                    break
        _erase_unused_functions(root, graph, symbols, rw)

    def _inline_into(
        self, caller: FunctionLike, graph: CallGraph, symbols: Symbols, rw: Rewriter
    ) -> None:
        is_recursive = graph.is_recursive(caller)
        # Each call comes with the callees whose inlining brought it, which ends any cycle.
        pending: list[tuple[DirectCall, tuple[Op, ...]]] = [(c, ()) for c in calls_in(caller)]
        # Last first, so that splitting a block at a call moves few ops.
        while pending:
            call, history = pending.pop()
            callee = call.resolve(symbols)
            if callee is None or callee not in graph.callees or callee in history:
                continue
            if callee in graph.callees[callee] or caller in graph.callees[callee]:
                continue
            if self._is_small_enough(callee, caller) and _may_inline(call, callee, is_recursive):
                pending += [(each, (*history, callee)) for each in _inline(call, callee, rw)]

    def _is_small_enough(self, callee: Op, caller: Op) -> bool:
        limit = self.inlining_threshold
        if limit <= 0:
            return limit < 0
        callee_size, caller_size = (sum(1 for _ in f.regions[0].walk()) for f in (callee, caller))
        return callee_size * 100 // caller_size <= limit


def _may_inline(call: DirectCall, callee: FunctionLike, is_recursive: bool) -> bool:
    if not (call.may_be_inlined and callee.may_be_inlined) or callee.contains(call):
        return False
    parent_op, blocks = call.parent_op, callee.body.blocks
    if parent_op is None or not parent_op.is_registered:
        return False
    if not all(block.successors or isinstance(block.last, FunctionReturn) for block in blocks):
        return False
    ops = list(callee.body.walk())
    if not all(registry.is_known_dialect(op.dialect) for op in ops):
        return False
    if len(blocks) > 1:
        has_affine_ops = any(op.dialect == "affine" for op in ops)
        if not may_hold_blocks(parent_op) or (has_affine_ops and not parent_op.has(ir.AffineScope)):
            return False
    if not any(map(allocates_on_stack, ops_in_frame(callee))):
        return True
    return not is_recursive and Frames().around(call) is not None


def _inline(call: DirectCall, callee: FunctionLike, rw: Rewriter) -> list[DirectCall]:
    """Give the calls that the body brings with it."""
    body = callee.body.clone()
    _mark_call_site(body, call.loc)
    calls = [
        op for op in body.walk() if isinstance(op, DirectCall) and not op.enclosing(FunctionLike)
    ]
    exits = [block.terminator for block in body.blocks if not block.successors]
    if len(body.blocks) > 1:
        splice_region(body, exits, call, rw, call.arguments)
        return calls
    ops = body.block.ops[:-1]
    returned = rw.inline_body(body.block, call, call.arguments)
    if not isinstance(call.parent_op, FunctionLike) and not _are_valid(ops):
        rw.erase_together(ops)
        return []
    rw.replace(call, returned)
    return calls


def _are_valid(ops: list[Op]) -> bool:
    """The top of a function is special: all index values there are valid affine symbols."""
    try:
        for op in ops:
            ir.verify(op)
    except Diagnostic:
        return False
    return True


def _mark_call_site(body: Region, site: Location) -> None:
    caller = site.resolve()
    regions = [body]
    for op in body.walk():
        op.loc = CallSiteLoc(op.loc.resolve(), caller)
        regions += op.regions
    for block in [block for region in regions for block in region.blocks]:
        block.argument_locs = [CallSiteLoc(loc.resolve(), caller) for loc in block.argument_locs]


def _erase_unused_functions(root: Op, graph: CallGraph, symbols: Symbols, rw: Rewriter) -> None:
    def references(parent_op: Op) -> list[Op]:
        return [symbol for op in parent_op.walk() for symbol in referenced_symbols(op, symbols)]

    erasable = ("private", "nested") if root.parent is None else ("private",)
    uses = Counter(references(root))
    pending = list(graph.callees)
    for function in pending:
        if function.parent and not uses[function] and function.sym_visibility in erasable:
            released = references(function)
            uses.subtract(released)
            pending += [
                each
                for each in released
                if isinstance(each, FunctionLike) and each in graph.callees
            ]
            rw.erase(function)
