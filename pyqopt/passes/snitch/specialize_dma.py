"""The `quidditch-specialize-dma-code` pass."""

from collections.abc import Callable, Iterator

from pyqopt import ir
from pyqopt.analysis.aliases import BufferAliases, buffer_effects
from pyqopt.analysis.call_graph import CallGraph, calls_in
from pyqopt.analysis.cores import Divergence
from pyqopt.analysis.effects import Free, Read, Write, own_effects
from pyqopt.analysis.program import Program
from pyqopt.dialects import arith, bufferization, dma, hal, memref, scf
from pyqopt.dialects import quidditch_snitch as snitch
from pyqopt.dialects.dma import Transfer
from pyqopt.dialects.functions import CallLike, DirectCall, FunctionAddress, FunctionLike
from pyqopt.dialects.iree_tensor_ext import TensorStore
from pyqopt.dialects.quidditch_snitch import Microkernel
from pyqopt.ir import Diagnostic, Op, SymbolRefAttr, Value
from pyqopt.passes.snitch.shared_buffers import SharedBuffers
from pyqopt.rewrite import Pass, Rewriter

_ForDmaCore = Transfer | dma.WaitForTransfer
_ForComputeCores = Microkernel | snitch.MicrokernelFence


class SpecializeDmaCode(Pass, name="quidditch-specialize-dma-code"):
    """Split each function in two: itself for the compute cores, and `name$dma` for the DMA core.

    All cores meet at a barrier after each wait and each fence, or after the per-core loop that
    holds the fence. What could not run correctly on several cores at once is an error: a transfer
    that depends on the core, or a write to shared memory outside a microkernel.

    Each core runs an allocation for itself, so the buffers that cores share, results among them,
    move to a global `name$memory`. One that cannot have a fixed address is an error.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        program = Program(root)
        for table in root.walk(post_order=True):
            if table.has(ir.SymbolTable) and table.regions[0].blocks:
                _specialize_module(table, program, rw)


def _specialize_module(module: Op, program: Program, rw: Rewriter) -> None:
    functions = [op for op in module.regions[0].block.ops if isinstance(op, FunctionLike)]
    twins = {
        function.sym_name: twin.root
        for function in functions
        if isinstance(twin := function.attributes.get(snitch.DMA_SPECIALIZATION), SymbolRefAttr)
    }
    kernel_parts = _called_from_microkernels(module, functions)
    functions = [function for function in functions if function.sym_name not in kernel_parts]
    done = {*twins, *twins.values()}
    pending = [each for each in functions if not each.is_declaration and each.sym_name not in done]
    SharedBuffers(program, _Callees(functions, program).divergence_in, rw).place(pending)
    _refuse_heap_in_dispatches(pending, program)
    callees = _Callees(functions, program)
    for function in pending:
        _Synchronizer(function, callees, rw).run()
    symbols, clones = ir.Symbols(), []
    for function in pending:
        clone = function.clone()
        clone.sym_name += "$dma"
        twins[function.sym_name] = symbols.insert(module, clone, function.next)
        function.attributes[snitch.DMA_SPECIALIZATION] = SymbolRefAttr(clone.sym_name)
        clones.append(clone)
    for function, clone in zip(pending, clones, strict=True):
        _keep_compute(function, rw)
        _keep_dma(clone, twins, rw)


def _called_from_microkernels(module: Op, functions: list[FunctionLike]) -> set[str]:
    """These functions run on one compute core, as part of a microkernel, and get no twin."""
    symbols = ir.Symbols()
    kernels = [op for each in functions for op in each.walk(snitch.MemRefMicrokernel)]
    called = (call.resolve(symbols) for kernel in kernels for call in calls_in(kernel))
    graph = CallGraph(module, symbols)
    return {each.sym_name for each in graph.with_callees(filter(None, called))}


def _refuse_heap_in_dispatches(functions: list[FunctionLike], program: Program) -> None:
    """Quidditch's loader gives a dispatch no `malloc`, even for a buffer that one core keeps."""
    dispatches = [
        function
        for function in functions
        if function.enclosing(hal.ExecutableVariant)
        or any(function.walk(hal.InterfaceBindingSubspan))
    ]
    for function in program.graph.with_callees(dispatches):
        for op in function.walk():
            if isinstance(op, memref.Alloc | memref.Realloc | bufferization.Clone):
                raise op.error("needs a heap, and a dispatch has none").hint(
                    op.loc, "use 'memref.alloca' for a buffer that a core keeps to itself"
                )


def _outside_microkernels(op: Op) -> Iterator[Op]:
    for inner in op.children:
        yield inner
        if not isinstance(inner, Microkernel):
            yield from _outside_microkernels(inner)


def _is_collective(op: Op) -> bool:
    """Whether the op takes for granted that all cores reach it, or may get a barrier."""
    return isinstance(op, _ForDmaCore | _ForComputeCores | snitch.Barrier) or (
        not isinstance(op, CallLike) and any(isinstance(e, Read) for e in buffer_effects(op))
    )


class _Callees:
    """What calls may do, by way of the functions of one module."""

    def __init__(self, functions: list[FunctionLike], program: Program) -> None:
        self._program = program
        self._defined = {each.sym_name: each for each in functions if not each.is_declaration}
        self._synchronizing = self._reaching(_is_collective)
        self._per_core = self._reaching(lambda op: isinstance(op, snitch.ComputeCoreIndex))
        self._uniform_results: dict[str, set[int]] = {}
        for function in program.graph.callees_first(self._defined.values()):
            if function.sym_name in self._per_core and program.graph.is_called(function):
                self._uniform_results[function.sym_name] = self._find_uniform_results(function)

    def _reaching(self, is_wanted: Callable[[Op], bool]) -> set[str]:
        found = [each for each in self._defined.values() if any(map(is_wanted, each.walk()))]
        return {each.sym_name for each in self._program.graph.with_callers(found)}

    def _find_uniform_results(self, function: FunctionLike) -> set[int]:
        """Those that are the same on all cores, if the arguments are."""
        divergence = self.divergence_in(function)
        return {
            index
            for index in range(len(function.function_type.results))
            if function not in divergence.steered
            and not any(divergence.varies(op.operands[index]) for op in function.returns)
        }

    def is_defined(self, call: CallLike) -> bool:
        return isinstance(call, DirectCall) and call.callee in self._defined

    def synchronizes(self, call: CallLike) -> bool:
        return self._may_reach(call, self._synchronizing)

    def divergence_in(self, function: FunctionLike) -> Divergence:
        seeds = []
        for op in _outside_microkernels(function):
            if isinstance(op, CallLike) and self._may_reach(op, self._per_core):
                uniform = (
                    self._uniform_results.get(op.callee) if isinstance(op, DirectCall) else None
                )
                seeds += [each for each in op.results if each.index not in (uniform or ())]
        return Divergence(function, seeds)

    def _may_reach(self, call: CallLike, names: set[str]) -> bool:
        return call.callee in names if isinstance(call, DirectCall) else bool(names)


class _Synchronizer:
    """Puts in the barriers of one function, and refuses what the cores cannot run together."""

    def __init__(self, function: FunctionLike, callees: _Callees, rw: Rewriter) -> None:
        self.function = function
        self.callees = callees
        self.rw = rw
        self.ops = list(_outside_microkernels(function))
        self.divergence = callees.divergence_in(function)
        self.aliases = BufferAliases(function)

    def run(self) -> None:
        for op in self.ops:
            if isinstance(op, _ForDmaCore | snitch.Barrier) or (
                isinstance(op, CallLike) and self.callees.synchronizes(op)
            ):
                self._require_uniform(op)
            if isinstance(op, dma.WaitForTransfer | snitch.MicrokernelFence):
                self._meet_after(op)
            elif isinstance(op, Microkernel):
                self._run_once(op)
            elif not isinstance(op, Transfer | snitch.Barrier) and not (
                isinstance(op, CallLike) and self.callees.is_defined(op)
            ):
                self._check_plain(op)

    def _require_uniform(self, op: Op) -> None:
        if self.divergence.divergent_around(op) or self.divergence.has_varying_operand(op):
            raise op.error(
                "depends on the number of the compute core, so the DMA core cannot follow it"
            )

    def _meet_after(self, op: Op) -> None:
        """Cores that skip a per-core loop must still meet the others, so they do so after it."""
        last = self.divergence.divergent_around(op) or op
        if last is self.function:
            raise op.error("needs a barrier, but branches may lead the cores different ways")
        if last.parent_op and last.parent_op.has(ir.traits.Masking):
            last = last.parent_op
        if not isinstance(last.next, snitch.Barrier):
            self.rw.after(last)
            self.rw.insert(snitch.Barrier())

    def _run_once(self, op: Op) -> None:
        """A microkernel that is the same on all cores would race with itself: core 0 runs it."""
        divergence, rw = self.divergence, self.rw
        if divergence.divergent_around(op) or divergence.has_varying_operand(op):
            return
        if (snitch.compute_cores(op) or 1) > 1:
            rw.before(op)
            is_first = rw.add(arith.CmpI("eq", rw.add(snitch.ComputeCoreIndex()), rw.index(0)))
            rw.move_before(op, rw.insert(scf.If.build(is_first)).then_yield)

    def _check_plain(self, op: Op) -> None:
        """An op outside microkernels runs on every core."""
        shared = [e for e in buffer_effects(op) if e.value and self._is_shared(e.value)]
        if isinstance(op, TensorStore) or any(isinstance(effect, Write) for effect in shared):
            raise op.error(
                "may write shared memory outside a microkernel, and so would race on all cores"
            )
        if any(isinstance(effect, Free) for effect in shared):
            raise op.error("may free a buffer that the cores share, and would do so on all")
        if own_effects(op) is None and not op.has(ir.Terminator):
            message = f"'{op.name}' may have side effects, and will run on every core"
            ir.emit(Diagnostic(op.loc, message, "warning"))
        if any(isinstance(effect, Read) for effect in shared):
            # No core may go on to overwrite the buffer while another is still reading it.
            self._meet_after(op)

    def _is_shared(self, buffer: Value) -> bool:
        """Only a buffer that each core allocates outside L1, and keeps to itself, is not."""
        for origin in self.aliases.origins(buffer):
            in_l1 = isinstance(origin.type, ir.AnyMemRefType) and origin.type.space is snitch.L1
            if in_l1 or not self.aliases.is_private(origin):
                return True
            users = [user for value in self.aliases.derived(origin) for user in value.users]
            if any(isinstance(user, Transfer) for user in users):
                return True
        return False


def _keep_compute(function: FunctionLike, rw: Rewriter) -> None:
    for op in function.walk():
        if isinstance(op, Transfer):
            rw.replace(op, dma.CompletedToken())
        elif isinstance(op, dma.WaitForTransfer):
            rw.erase(op)


def _keep_dma(function: FunctionLike, twins: dict[str, str], rw: Rewriter) -> None:
    for op in function.walk():
        if isinstance(op, _ForComputeCores):
            rw.erase(op)
        elif isinstance(op, snitch.ComputeCoreIndex):
            rw.replace(op, arith.Constant(ir.IntegerAttr(0, ir.INDEX)))
        elif isinstance(op, DirectCall):
            op.callee = twins.get(op.callee, op.callee)
        elif isinstance(op, FunctionAddress):
            op.value = SymbolRefAttr(twins.get(op.value.root, op.value.root))
