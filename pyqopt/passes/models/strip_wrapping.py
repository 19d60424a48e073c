"""The `strip-model-wrapping` pass."""

from collections import defaultdict

from pyqopt import ir
from pyqopt.analysis.call_graph import CallGraph, calls_in
from pyqopt.analysis.constants import has_scalar_constant
from pyqopt.analysis.effects import is_trivially_dead, would_be_dead
from pyqopt.analysis.wrapping import async_twin, holds_tensor, tensor_behind
from pyqopt.dialects import builtin, func, hal, tensor, util
from pyqopt.dialects import iree_linalg_ext as ext
from pyqopt.dialects.functions import FunctionLike, FunctionReturn
from pyqopt.dialects.globals import GlobalLike, LoadLike, StoreLike
from pyqopt.ir import Diagnostic, Op, Symbols, Type, Value, emit
from pyqopt.passes.models.linalg_ext import lower_extension
from pyqopt.rewrite import Pass, Rewriter
from pyqopt.semantics.tensor.canonicalize.common import cast_to

_CANNOT = "cannot be stripped"
_HINTS = util.AssumeInt, util.OptimizationBarrier
_HOST_OPS = (
    *(hal.TensorImport, hal.TensorExport, hal.TensorBarrier, hal.BufferViewDim, hal.DevicesGet),
    *(hal.FenceCreate, hal.FenceSignal, hal.FenceAwait, util.Null),
)


class StripModelWrapping(Pass, name="strip-model-wrapping", anchor="builtin.module"):
    """Reduce a model that IREE or torch-mlir exported to `func.func` on tensors.

    Buffer views become tensors and fences go, so `@main` takes the body of `@main$async`. Globals
    become constants, and the ops of iree_linalg_ext and tm_tensor become linalg or loops. A global
    that may change is an error. See docs/models.md.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        for op in list(root.walk(ext.LinalgExtOp)):
            lower_extension(op, rw)
        for module in list(root.walk(builtin.Module)):
            _inline_globals(module, rw)
            _unwrap_functions(module, rw)
            for function in module.children:
                if isinstance(function, FunctionLike):
                    _to_func_dialect(function, rw)


def _users_of_symbols(module: Op) -> dict[Op | None, list[Op]]:
    symbols, users = Symbols(), defaultdict[Op | None, list[Op]](list)
    for op in module.walk():
        for reference in ir.symbol_references(op):
            users[symbols.lookup(op, reference)].append(op)
    return users


def _inline_globals(module: Op, rw: Rewriter) -> None:
    definitions = [op for op in module.children if isinstance(op, GlobalLike)]
    users = _users_of_symbols(module) if definitions else {}
    for definition in definitions:
        for user in users.get(definition, ()):
            if not isinstance(user, LoadLike):
                verb = "changes" if isinstance(user, StoreLike) else "refers to"
                raise _refusal(user, f"it {verb} @{definition.sym_name}", definition)
        for load in users.get(definition, ()):
            if load.is_unused:
                rw.erase(load)
            else:
                rw.before(load)
                constant = rw.constant(_fixed_value(definition, load))
                rw.replace(load, cast_to(rw, constant, load.results[0].type))
        rw.erase(definition)
    for op in module.children:
        if isinstance(op, util.Initializer):
            work = [each for each in op.children if not isinstance(each, util.Return)]
            if not all(would_be_dead(each) for each in work):
                raise op.error(f"{_CANNOT}: it does work before the model runs")
            rw.erase(op)


def _fixed_value(definition: GlobalLike, load: Op) -> ir.TypedAttr:
    """The value of a global to which the module does not store."""
    name, value = f"@{definition.sym_name}", definition.initial
    if definition.is_mutable and ir.symbol_visibility(definition) != "private":
        raise _refusal(load, f"{name} is mutable and not private, so it may change", definition)
    if not isinstance(value, ir.ElementsAttr | ir.IntegerAttr | ir.FloatAttr):
        reason = f"the value of {name} is not in the file; export the model with its weights"
        raise _refusal(load, reason, definition)
    if value.type is not load.results[0].type and not _can_cast(value.type, load.results[0].type):
        raise _refusal(load, f"the value of {name} is a '{value.type}'", definition)
    if isinstance(value, ir.IntegerAttr) and not has_scalar_constant(value.type):
        raise _refusal(load, f"no constant can have the type '{value.type}' of {name}", definition)
    return value


def _refusal(user: Op, reason: str, definition: GlobalLike) -> Diagnostic:
    error = user.error(f"{_CANNOT}: {reason}")
    return error.hint(definition.loc, "only a global with one fixed value becomes a constant")


def _can_cast(source: Type, target: Type) -> bool:
    if not (isinstance(source, ir.TensorType) and isinstance(target, ir.TensorType)):
        return False
    return source.element is target.element and ir.compatible_shapes(source, target)


def _is_handle(type: Type) -> bool:
    return holds_tensor(type) or type in (hal.FENCE, hal.DEVICE)


def _takes_handles(function: FunctionLike) -> bool:
    return any(map(_is_handle, (*function.function_type.inputs, *function.function_type.results)))


def _unwrap_functions(module: Op, rw: Rewriter) -> None:
    """Functions that pass handles are inlined; those that the host calls then lose theirs."""
    functions = [op for op in module.children if isinstance(op, FunctionLike)]
    wrapped = [each for each in functions if _takes_handles(each) and not each.is_declaration]
    symbols = Symbols()
    graph = CallGraph(module, symbols)
    twins = {async_twin(each, symbols) for each in functions}
    for caller in graph.callees_first(functions):
        for call in calls_in(caller):
            if (callee := call.resolve(symbols)) in wrapped and callee is not None:
                if graph.is_recursive(callee) or len(callee.body.blocks) > 1:
                    raise call.error(f"{_CANNOT}: @{callee.sym_name} cannot be inlined")
                rw.replace(call, rw.inline_body(callee.body.clone().block, call, call.arguments))
    users = _users_of_symbols(module) if wrapped else {}
    for function in functions:
        if function in wrapped and (function in twins or not function.is_public):
            if users.get(function):
                raise users[function][0].error(f"{_CANNOT}: it refers to @{function.sym_name}")
            rw.erase(function)
        elif function in wrapped or any(isinstance(op, _HOST_OPS) for op in function.walk()):
            _unwrap(function, symbols, rw)


def _unwrap(function: FunctionLike, symbols: Symbols, rw: Rewriter) -> None:
    ops = list(function.body.walk())
    for op in ops:
        _check_strippable(op, function)
    arguments = list(function.body.arguments)
    for argument in arguments:
        argument.set_type(tensor_behind(argument, symbols).type)
    for op in ops:
        rw.before(op)
        _replace_host_op(op, rw)
    for op in reversed(list(function.body.walk())):
        if isinstance(op, _HOST_OPS) or is_trivially_dead(op):
            rw.erase(op)
    attributes = function.argument_attributes
    for number, argument in reversed(list(enumerate(arguments))):
        if _is_handle(argument.type):
            _drop_argument(function, argument)
            del attributes[number]
    results = function.returns[0].operand_types if function.returns else []
    for each in function.returns[1:]:
        if each.operand_types != results:
            raise each.error(f"{_CANNOT}: another return gives tensors of other types")
    function.function_type = ir.FunctionType(function.body.block.argument_types, results)
    function.argument_attributes = attributes
    rw.modified(function)


def _check_strippable(op: Op, function: FunctionLike) -> None:
    if isinstance(op, hal.TensorAlias):
        raise op.error(f"{_CANNOT}: the model writes to a buffer of its caller")
    if isinstance(op, hal.TensorImport) and op.byte_offset is not None:
        raise op.error(f"{_CANNOT}: it takes a part of a buffer")
    handles = [type for type in op.operand_types + op.result_types if _is_handle(type)]
    if isinstance(op, FunctionReturn) and op.parent_op is function:
        handles = [type for type in handles if not holds_tensor(type)]
    elif isinstance(op, _HOST_OPS):
        is_null_view = isinstance(op, util.Null) and op.result.type is not hal.FENCE
        handles = op.result_types if is_null_view else []
    if handles:
        raise op.error(f"{_CANNOT}: it works on a '{handles[0]}'")


def _replace_host_op(op: Op, rw: Rewriter) -> None:
    """A view has become its tensor by now. Ops that only make or signal fences stay for now."""
    match op:
        case hal.TensorImport():
            if not _can_cast(op.source.type, op.result.type):
                raise op.error(f"{_CANNOT}: it reads a '{op.source.type}' as another type")
            rw.replace(op, cast_to(rw, op.source, op.result.type))
        case hal.TensorExport():
            rw.replace(op, op.source)
        case hal.TensorBarrier():
            rw.replace(op, op.sources)
        case hal.BufferViewDim():
            view = op.operands[0]
            if not (isinstance(view.type, ir.TensorType) and 0 <= op.index < view.type.rank):
                raise op.error(f"{_CANNOT}: the view is no tensor with a dimension {op.index}")
            rw.replace(op, tensor.Dim(view, rw.index(op.index)))
        case hal.FenceAwait():
            rw.replace(op, rw.constant(ir.IntegerAttr(0, ir.I32)))


def _drop_argument(function: FunctionLike, argument: Value) -> None:
    what = f"argument {argument.index} of @{function.sym_name}"
    for user in argument.users:
        raise user.error(f"{_CANNOT}: nothing says what tensor {what} holds")
    if holds_tensor(argument.type):
        text = f"{what} is dropped: the model does not read it, so its type is unknown"
        emit(Diagnostic(function.loc, text, "warning"))
    function.body.blocks[0].erase_argument(argument.index)


def _to_func_dialect(function: FunctionLike, rw: Rewriter) -> None:
    for op in list(function.body.walk()):
        if isinstance(op, util.Return):
            rw.replace(op, func.Return(op.operands))
        elif isinstance(op, util.Call):
            rw.replace(op, func.Call(op.callee, op.arguments, op.result_types))
        elif isinstance(op, _HINTS) and isinstance(function, util.Func):
            rw.replace(op, op.operands)
    if not isinstance(function, util.Func):
        return
    body = ir.Region()
    for block in list(function.body.blocks):
        function.body.remove_block(block)
        body.add_block(block)
    visibility = None if function.is_public else function.sym_visibility
    new = func.Func(function.sym_name, function.function_type, body, visibility)
    new.argument_attributes = function.argument_attributes
    new.result_attributes = function.result_attributes
    new.attributes = {k: v for k, v in function.attributes.items() if not k.startswith("iree.")}
    rw.replace(function, new)
