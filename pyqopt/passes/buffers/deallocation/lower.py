"""The `bufferization-lower-deallocations` pass."""

from collections.abc import Callable, Iterable

from pyqopt import ir
from pyqopt.dialects import arith, func, memref, scf
from pyqopt.dialects.bufferization import Dealloc
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import I1, INDEX, Block, Diagnostic, MemRefType, Op, Region, Type, Value
from pyqopt.ir.symbols import nearest_symbol_table
from pyqopt.rewrite import Pass, Rewriter


class LowerDeallocations(Pass, name="bufferization-lower-deallocations"):
    """Turn `bufferization.dealloc` into `memref.dealloc` under comparisons of addresses.

    For several buffers at once, the comparisons are left to a function that is added to the module.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        lower_deallocations(root, rw)


def lower_deallocations(root: Op, rw: Rewriter) -> None:
    symbols = ir.Symbols()
    helpers: dict[Op, str] = {}
    for op in root.walk(Dealloc):
        rw.before(op)
        if not op.memrefs:
            rw.replace(op, [rw.constant(ir.FALSE)] * len(op.results) if op.results else [])
        elif len(op.memrefs) == 1:
            rw.replace(op, _free_one(op, rw))
        else:
            table = nearest_symbol_table(op)
            if table is None or not root.contains(table):
                raise Diagnostic(
                    op.loc,
                    "library function required for generic lowering, but cannot be automatically "
                    "inserted when operating on functions",
                )
            if table not in helpers:
                helpers[table] = symbols.insert(table, _helper_function(table.loc))
            rw.replace(op, _free_several(op, helpers[table], rw))


def _address(buffer: Value, rw: Rewriter) -> Value:
    return rw.add(memref.ExtractAlignedPointerAsIndex(buffer))


def _free_if(condition: Value, buffer: Value, rw: Rewriter) -> None:
    with rw.before(rw.insert(scf.If.build(condition)).then_yield):
        rw.insert(memref.Dealloc(buffer))


def _free_one(op: Dealloc, rw: Rewriter) -> list[Value]:
    (buffer,), (condition,) = op.memrefs, op.conditions
    if not op.retained:
        _free_if(condition, buffer, rw)
        return []
    address = _address(buffer, rw)
    differs = [rw.add(arith.CmpI("ne", address, _address(kept, rw))) for kept in op.retained]
    is_due = differs[0]
    for each in (*differs[1:], condition):
        is_due = rw.add(arith.AndI(is_due, each))
    _free_if(is_due, buffer, rw)
    true = rw.constant(ir.TRUE)
    return [rw.add(arith.AndI(rw.add(arith.XOrI(each, true)), condition)) for each in differs]


def _list_of(element: Type, length: int = ir.DYNAMIC) -> MemRefType:
    return MemRefType((length,), element, None, None)


def _free_several(op: Dealloc, helper: str, rw: Rewriter) -> list[Value]:
    """The lists are on the heap, since on the stack they could pile up in a loop."""

    def new_list(element: Type, length: int) -> Value:
        return rw.add(memref.Alloc(_list_of(element, length)))

    def fill(target: Value, items: Iterable[Value]) -> None:
        for position, item in enumerate(items):
            rw.insert(memref.Store(item, target, [rw.index(position)]))

    def unsized(*lists: Value) -> list[Value]:
        return [rw.add(memref.Cast(each, _list_of(ir.element_type(each.type)))) for each in lists]

    freed, kept = op.memrefs, op.retained
    addresses, conditions = new_list(INDEX, len(freed)), new_list(I1, len(freed))
    kept_addresses = new_list(INDEX, len(kept))
    fill(addresses, (_address(buffer, rw) for buffer in freed))
    fill(conditions, op.conditions)
    fill(kept_addresses, (_address(buffer, rw) for buffer in kept))
    first, third, second = unsized(addresses, conditions, kept_addresses)
    is_due, flags = new_list(I1, len(freed)), new_list(I1, len(kept))
    rw.insert(func.Call(helper, [first, second, third, *unsized(is_due, flags)], []))
    for position, buffer in enumerate(freed):
        _free_if(rw.add(memref.Load(is_due, [rw.index(position)])), buffer, rw)
    results = [rw.add(memref.Load(flags, [rw.index(position)])) for position in range(len(kept))]
    for each in (addresses, kept_addresses, conditions, is_due, flags):
        rw.insert(memref.Dealloc(each))
    return results


def _helper_function(loc: ir.Location) -> FunctionLike:
    """Given addresses and conditions, it says which buffers to free, and gives the new flags.

    Of several entries for one address, the first whose condition holds is the one to free.
    """
    types = [_list_of(element) for element in (INDEX, INDEX, I1, I1, I1)]
    entry = Block(types)
    function = func.Func("dealloc_helper", ir.FunctionType(types, []), Region(entry), "private")
    function.loc = loc
    freed, kept, conditions, is_due, flags = entry.arguments
    rw = Rewriter()
    rw.at_end(entry)
    zero, one = rw.index(0), rw.index(1)
    true, false = rw.constant(ir.TRUE), rw.constant(ir.FALSE)
    num_freed, num_kept = (rw.add(memref.Dim(each, zero)) for each in (freed, kept))

    def load(items: Value, position: Value) -> Value:
        return rw.add(memref.Load(items, [position]))

    def all_below(bound: Value, start: Value, holds: Callable[[Value], Value]) -> Value:
        loop = rw.insert(scf.For.build(zero, bound, one, [start]))
        with rw.before(loop.terminator):
            so_far = rw.add(arith.AndI(loop.iter_args[0], holds(loop.induction_var)))
            loop.terminator.set_operands([so_far])
        return loop.results[0]

    clearing = rw.insert(scf.For.build(zero, num_kept, one))
    with rw.before(clearing.terminator):
        rw.insert(memref.Store(false, flags, [clearing.induction_var]))
    outer = rw.insert(scf.For.build(zero, num_freed, one))
    rw.insert(func.Return())
    rw.before(outer.terminator)
    address, condition = (load(each, outer.induction_var) for each in (freed, conditions))

    def is_not_kept_by(position: Value) -> Value:
        other = load(kept, position)
        is_same = rw.add(arith.CmpI("eq", other, address))
        with rw.before(rw.insert(scf.If.build(is_same)).then_yield):
            flag = rw.add(arith.OrI(load(flags, position), condition))
            rw.insert(memref.Store(flag, flags, [position]))
        return rw.add(arith.CmpI("ne", other, address))

    def is_not_freed_by(position: Value) -> Value:
        differs = rw.add(arith.CmpI("ne", load(freed, position), address))
        return rw.add(arith.OrI(differs, rw.add(arith.XOrI(load(conditions, position), true))))

    is_loose = all_below(num_kept, true, is_not_kept_by)
    is_first = all_below(outer.induction_var, is_loose, is_not_freed_by)
    rw.insert(memref.Store(rw.add(arith.AndI(is_first, condition)), is_due, [outer.induction_var]))
    return function
