"""Vector accesses to tensors, and the masks around them."""

from collections.abc import Sequence

from pyqopt.analysis.constants import constant_int
from pyqopt.bufferize.buffers import Buffers
from pyqopt.bufferize.copies import Copies
from pyqopt.bufferize.rules import Alias, DestinationRule, Rule, bufferizable, is_tensor
from pyqopt.dialects import vector
from pyqopt.ir import Op, Use, Value


@bufferizable.of(vector.TransferRead, vector.Gather)
class Read(Rule[Op]):
    def bufferize(self, buffers: Buffers) -> None:
        buffers.convert_operands(self.op)


@bufferizable.of(vector.TransferWrite)
class TransferWrite(DestinationRule[vector.TransferWrite]):
    def reads(self, index: int) -> bool:
        """False if the vector covers the whole tensor."""
        op, type = self.op, self.op.base.type
        if op.has_mask:
            return True
        if not type.is_static or any(constant_int(start) != 0 for start in op.indices):
            return True
        return any(size > written for size, written in zip(type.shape, op.chunk_shape, strict=True))


bufferizable.of(vector.Scatter)(DestinationRule)


@bufferizable.of(vector.Yield)
class Yield(Rule[vector.Yield]):
    def check_input(self) -> None:
        if not isinstance(self.op.parent_op, vector.Mask):
            raise self.op.error("can be bufferized only inside 'vector.mask'")

    def aliases(self, index: int) -> Sequence[Alias]:
        parent = self.op.parent_op
        return (
            (self.alias(index, parent.results[index]),) if isinstance(parent, vector.Mask) else ()
        )

    def must_be_in_place(self, index: int) -> bool:
        return True

    def bufferize(self, buffers: Buffers) -> None:
        buffers.convert_operands(self.op)


@bufferizable.of(vector.Mask)
class Mask(Rule[vector.Mask]):
    """Its region holds one op, so whatever that op needs goes before the mask."""

    def sources(self, value: Value) -> Sequence[Alias]:
        return (Alias(Use(self.op.mask_region.block.terminator, value.index), value),)

    def resolve_conflicts(self, copies: Copies) -> None:
        for added in self.op.mask_region.block.ops[:-2]:
            copies.rw.move_before(added, self.op)

    def bufferize(self, buffers: Buffers) -> None:
        op, block = self.op, self.op.mask_region.block
        masked = op.masked_op
        if (op.passthru and is_tensor(op.passthru)) or (
            masked and any(map(is_tensor, masked.results))
        ):
            raise op.error("cannot be bufferized while a masked op or passthru gives its tensor")
        # A buffer that was yielded is defined outside, and replaces the result directly.
        pairs = list(zip(op.results, block.terminator.operands, strict=True))
        kept = [value for result, value in pairs if not is_tensor(result)]
        block.terminator.set_operands(kept)
        new = vector.Mask(
            op.mask, [value.type for value in kept], op.mask_region.take(), op.passthru
        )
        results = iter(buffers.insert(new.with_attributes(op.attributes)).results)
        buffers.replace(
            op, [value if is_tensor(result) else next(results) for result, value in pairs]
        )
