"""The bufferization dialect in other versions. Up to LLVM 19 the casts show only the buffer."""

from pyqopt import ir
from pyqopt.dialects.bufferization import AllocTensor, ToBuffer, ToTensor
from pyqopt.ir import Attribute, Op, Type
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.version_rules import downgrades, forms, not_in_19, upgrades
from pyqopt.versions.changes import clauses_in_iree, renamed
from pyqopt.versions.edits import recast, tensor_of, variant

TO_MEMREF = "bufferization.to_memref"


def _parse_buffer_type(p: Parser) -> tuple[Type, Type]:
    """`: memref<...>`, and the tensor type that goes with it."""
    p.expect(":")
    buffer = p.type()
    tensor = tensor_of(buffer)
    if tensor is None or p.token == "to":
        raise p.error("expected a memref type alone", p.pos - 1)
    return buffer, tensor


def _parse_flags(p: Parser, *words: str) -> dict[str, Attribute]:
    flags: dict[str, Attribute] = {word: ir.UNIT for word in words if p.accept(word)}
    return flags | p.attr_dict()


@forms.of(ToTensor.name)
def parse_to_tensor(p: Parser) -> Op:
    value, attributes = p.operand(), _parse_flags(p, "restrict", "writable")
    buffer, tensor = _parse_buffer_type(p)
    return ToTensor(p.resolve(value, buffer), tensor).with_attributes(attributes)


@forms.of(TO_MEMREF)
def parse_to_memref(p: Parser) -> Op:
    value, attributes = p.operand(), _parse_flags(p, "read_only")
    buffer, tensor = _parse_buffer_type(p)
    return ToBuffer(p.resolve(value, tensor), buffer).with_attributes(attributes)


renamed({TO_MEMREF: ToBuffer})


@upgrades.of(AllocTensor.name)
def add_size_hint(op: AllocTensor) -> bool:
    """MLIR 15 has one group of operands fewer."""
    if len(op.segments) != 2:
        return False
    op.segments += (0,)
    return True


@upgrades.of(AllocTensor.name)
def drop_escape(op: AllocTensor) -> bool:
    """Up to MLIR 17 this told bufferization whether to free the buffer; now a later pass does."""
    return op.attributes.pop("bufferization.escape", None) is not None


def _print_cast(op: ToBuffer | ToTensor, out: Printer) -> str:
    keys = op.schema.properties
    flags = "".join(f" {key}" for key in keys if key in op.properties)
    return f" {out.values(op.operands)}{flags}{out.attr_dict(op, keys)} : {out.type_of(op.buffer)}"


_CASTS: dict[str, type[Op]] = {
    ToBuffer.name: variant(ToBuffer, TO_MEMREF, print=_print_cast),
    ToTensor.name: variant(ToTensor, print=_print_cast),
}


@downgrades.of(*_CASTS)
def show_one_type(op: ToBuffer | ToTensor) -> None:
    tensor = op.tensor if isinstance(op, ToBuffer) else op.result
    if tensor.type is not tensor_of(op.buffer.type):
        raise not_in_19(op, f"'{tensor.type}' for '{op.buffer.type}'")
    recast(op, _CASTS[op.name])


clauses_in_iree(AllocTensor, "<{}>", "memory_space")
