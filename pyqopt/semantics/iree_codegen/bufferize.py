"""A load is a view of its buffer where that is safe, and a store is a copy."""

from collections.abc import Sequence

from pyqopt.analysis.bound_memory import are_same_elements
from pyqopt.bufferize.binding_views import LoadRule
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.rules import (
    Alias,
    DestinationRule,
    IdentityRule,
    InsertionRule,
    Rule,
    ViewRule,
    bufferizable,
    is_tensor,
)
from pyqopt.dialects import iree_codegen, memref, ub, vector
from pyqopt.ir import MemRefType, Value, VectorType
from pyqopt.rewrite import Rewriter


def _cast(buffer: Value[MemRefType], type: MemRefType, buffers: Buffers) -> Value[MemRefType]:
    return buffer if buffer.type is type else buffers.add(memref.Cast(buffer, type))


@bufferizable.of(iree_codegen.LoadFromBuffer)
class Load(LoadRule[iree_codegen.LoadFromBuffer]):
    def view_type(self) -> MemRefType:
        return self.op.buffer.type.with_shape(self.op.tensor.type.shape)

    def bufferize(self, buffers: Buffers) -> None:
        view = _cast(self.op.buffer, self.view_type(), buffers)
        buffers.replace(self.op, self.loaded(view, buffers))


@bufferizable.of(iree_codegen.StoreToBuffer)
class Store(InsertionRule[iree_codegen.StoreToBuffer]):
    def is_piece(self, value: Value) -> bool:
        load = value.owner
        return isinstance(load, iree_codegen.LoadFromBuffer) and load.buffer is self.op.buffer

    def extract_piece(self, rw: Rewriter) -> Value:
        """An earlier load will do, and then the analysis can let an op update it in place."""
        load = rw.insert(iree_codegen.LoadFromBuffer(self.op.buffer, self.op.tensor.type))
        for other in self.op.buffer.users:
            is_earlier = other.parent is load.parent and other is not load and other.is_before(load)
            if is_earlier and type(other) is type(load) and other.result_types == load.result_types:
                rw.erase(load)
                return other.results[0]
        return load.tensor

    def bufferize(self, buffers: Buffers) -> None:
        source, target = buffers[self.op.tensor], self.op.buffer
        if not are_same_elements(source, target):
            buffers.copy(source, target)
        buffers.erase(self.op)


bufferizable.of(iree_codegen.FusionBarrier)(IdentityRule)


@bufferizable.of(iree_codegen.SwizzleHint)
class SwizzleHint(ViewRule[iree_codegen.SwizzleHint]):
    def bufferize(self, buffers: Buffers) -> None:
        buffers.retype_results(self.op)
        buffers.convert_operands(self.op)


@bufferizable.of(iree_codegen.UKernel)
class UKernel(Rule[iree_codegen.UKernel]):
    """It may keep any part of its inits. The results of the function itself stay."""

    def writes(self, index: int) -> bool:
        return index >= len(self.op.inputs)

    def aliases(self, index: int) -> Sequence[Alias]:
        result = self.op.tied_result(index)
        return () if result is None else (self.alias(index, result),)

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        updated = [buffers[init] for init in op.inits if is_tensor(init)]
        operands, types = [buffers[each] for each in op.operands], op.result_types[len(updated) :]
        new = type(op).create(operands, types, dict(op.properties), segments=op.segments)
        buffers.insert(new.with_attributes(op.attributes))
        buffers.replace(op, [*updated, *new.results])


@bufferizable.of(iree_codegen.InnerTiled)
class InnerTiled(DestinationRule[iree_codegen.InnerTiled]):
    """It has no form on buffers, so it works on vectors that hold all of them."""

    def bufferize(self, buffers: Buffers) -> None:
        op = self.op
        new = op.clone()
        new.set_operands([self._read(buffers[each], buffers) for each in op.operands])
        for result, init in zip(new.results, new.inits, strict=True):
            result.set_type(init.type)
        buffers.insert(new)
        for result, init in zip(new.results, op.inits, strict=True):
            if is_tensor(init):
                start = [buffers.index(0)] * init.type.rank
                buffers.insert(vector.TransferWrite.build(result, buffers[init], start))
        pairs = zip(new.results, op.inits, strict=True)
        buffers.replace(op, [buffers[init] if is_tensor(init) else each for each, init in pairs])

    def _read(self, value: Value, buffers: Buffers) -> Value:
        type = value.type
        if not isinstance(type, MemRefType):
            return value
        if not type.is_static:
            raise self.op.error("can be bufferized only with static shapes")
        start, padding = [buffers.index(0)] * type.rank, buffers.add(ub.Poison(type.element))
        whole = VectorType(type.shape, type.element)
        return buffers.add(vector.TransferRead.build(value, start, padding, whole))
