"""The `buffer-results-to-out-params` pass."""

from pyqopt import ir
from pyqopt.analysis.call_graph import CallGraph
from pyqopt.analysis.cycles import is_on_cycle
from pyqopt.dialects import memref
from pyqopt.dialects.functions import DirectCall, FunctionLike, FunctionReturn
from pyqopt.ir import Diagnostic, IRMapping, MemRefType, Op, Value
from pyqopt.passes.buffers.result_sizes import ResultSizes
from pyqopt.rewrite import Pass, Rewriter, option


class BufferResultsToOutParams(Pass, name="buffer-results-to-out-params", anchor="builtin.module"):
    """Turn returned buffers into arguments that the caller allocates.

    The new arguments come last, and each return copies into them. Nothing is freed. A function
    whose address is taken is left alone. With --mlir-version=19, public functions and
    declarations are changed too.
    """

    add_result_attr: bool = option(
        default=False, help="Mark the new arguments with `bufferize.result`."
    )
    hoist_static_allocs: bool = option(
        default=False, help="Use the argument in place of a returned static allocation."
    )
    hoist_dynamic_allocs: bool = option(
        default=False,
        help="The same for dynamic sizes; callers compute them from the call's operands.",
    )
    compute_dynamic_sizes: bool = option(
        default=False, help="Let callers compute dynamic sizes, but keep the callee's allocation."
    )
    modify_public_functions: bool = option(default=False, help="Change public functions too.")

    def run(self, root: Op, rw: Rewriter) -> None:
        self._convert(root, rw, self.hoist_dynamic_allocs or self.compute_dynamic_sizes)

    def _convert(self, module: Op, rw: Rewriter, dynamic_sizes: bool) -> None:
        """With `dynamic_sizes`, callers work out dynamic sizes where they can."""
        graph = CallGraph(module, ir.Symbols())
        functions = [
            op
            for op in module.regions[0].block.ops
            if isinstance(op, FunctionLike)
            and self._may_change(op)
            and not graph.is_address_taken(op)
        ]
        for function in functions:
            _check_layouts(function)
        # A callee goes first, so that what its caller returns has become an allocation.
        for function in graph.callees_first(functions):
            types = function.function_type.results
            moved = [index for index, type in enumerate(types) if isinstance(type, MemRefType)]
            if moved:
                sizes = ResultSizes(function) if dynamic_sizes else None
                for call in graph.calls_to(function):
                    _pass_buffers(call, function, moved, sizes, rw)
                self._take_buffers(function, moved, rw)

    def _may_change(self, function: FunctionLike) -> bool:
        if self.context.mlir_version == 19:
            return True
        return not function.is_declaration and (
            self.modify_public_functions or not function.is_public
        )

    def _take_buffers(self, function: FunctionLike, moved: list[int], rw: Rewriter) -> None:
        types, attributes = function.function_type.results, function.result_attributes
        marker = {"bufferize.result": ir.UNIT} if self.add_result_attr else {}
        returns = function.returns
        for index in moved:
            parameter = function.append_argument(types[index], {**attributes[index], **marker})
            if parameter is None:
                continue
            for allocation in self._replaceable_allocations(returns, index):
                rw.replace(allocation, parameter)
            for each in returns:
                if each.operands[index] is not parameter:
                    rw.before(each)
                    rw.insert(memref.Copy(each.operands[index], parameter))
        function.erase_results(moved)
        rw.modified(function)

    def _replaceable_allocations(self, returns: list[FunctionReturn], index: int) -> list[Op]:
        """Those that run at most once in a call, and never together with another of them."""
        found: dict[Op, None] = {}
        is_only_one = len({each.operands[index] for each in returns}) == 1
        for each in returns:
            op = each.operands[index].owner
            if not isinstance(op, memref.AllocLike):
                continue
            wanted = (
                self.hoist_static_allocs if op.memref.type.is_static else self.hoist_dynamic_allocs
            )
            is_freed = any(isinstance(user, memref.Dealloc) for user in op.memref.users)
            runs_once = op.parent is each.parent or (is_only_one and not is_on_cycle(op.block))
            if wanted and runs_once and not is_freed:
                found[op] = None
        return list(found)


def _check_layouts(function: FunctionLike) -> None:
    for type in function.function_type.results:
        if isinstance(type, MemRefType) and type.layout is not None:
            if type.strided is not ir.StridedLayout.fully_dynamic(type.rank):
                message = "cannot create out param for result with unsupported layout"
                raise Diagnostic(function.loc, message)


def _pass_buffers(
    call: DirectCall,
    callee: FunctionLike,
    moved: list[int],
    sizes: ResultSizes | None,
    rw: Rewriter,
) -> None:
    rw.before(call)
    mapping: IRMapping = dict(zip(callee.body.arguments, call.arguments, strict=False))
    buffers: dict[int, Value] = {}
    for index in moved:
        type = call.results[index].type
        assert isinstance(type, MemRefType)
        dynamic: list[Value] = []
        if not type.is_static:
            known = sizes and sizes.of_result(index)
            if not sizes or not known:
                message = "cannot create out param for dynamically shaped result"
                advice = (
                    "its size does not follow from the callee's arguments"
                    if sizes
                    else "with hoist-dynamic-allocs, callers work out such sizes where they can"
                )
                raise Diagnostic(call.loc, message).hint(call.loc, advice)
            dynamic = [sizes.in_caller(size, mapping, rw) for size in known]
        buffer = rw.add(memref.Alloc(type.with_layout(None), dynamic))
        buffers[index] = buffer if buffer.type is type else rw.add(memref.Cast(buffer, type))
    kept = [result.type for result in call.results if result.index not in buffers]
    results = iter(
        rw.insert(call.with_signature([*call.arguments, *buffers.values()], kept)).results
    )
    rw.replace(call, [buffers.get(result.index) or next(results) for result in call.results])
