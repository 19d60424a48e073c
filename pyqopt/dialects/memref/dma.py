"""Transfers between buffers that run in the background."""

from pyqopt import ir
from pyqopt.dialects.interfaces import CapturesBuffers
from pyqopt.dialects.memref.common import RANKED
from pyqopt.ir import IndexType, MemRefType, Op, Operand, Operands, Value, field
from pyqopt.syntax import Parser, Printer

Element = tuple[Value, list[Value]]
"""A buffer and indices into it."""


class DmaStart(Op, name="memref.dma_start", traits=[CapturesBuffers]):
    """Starts a transfer; `memref.dma_wait` on its tag waits for the end.

    The operands are the source, the destination, the element count, the tag, and optionally a
    stride with the elements for each stride. Each buffer is followed by its indices.
    """

    values: Operands

    def _element_at(self, start: int) -> Element:
        buffer = self.operands[start]
        assert isinstance(buffer.type, MemRefType)
        return buffer, self.operands[start + 1 : start + 1 + buffer.type.rank]

    @property
    def source(self) -> Element:
        return self._element_at(0)

    @property
    def destination(self) -> Element:
        return self._element_at(1 + len(self.source[1]))

    @property
    def _count_position(self) -> int:
        return 2 + len(self.source[1]) + len(self.destination[1])

    @property
    def num_elements(self) -> Value:
        return self.operands[self._count_position]

    @property
    def tag(self) -> Element:
        return self._element_at(self._count_position + 1)

    @property
    def stride_operands(self) -> list[Value]:
        """The stride and the elements for each stride, or nothing."""
        return self.operands[self._count_position + 2 + len(self.tag[1]) :]

    def verify(self) -> None:
        types, needed, position = self.operand_types, 4, 0
        if len(types) < needed:
            raise self.error("expected at least 4 operands")
        for role in ("source", "destination", "tag"):
            if role == "tag":
                if types[position] is not ir.INDEX:
                    raise self.error("expected num elements to be of index type")
                position += 1
            buffer = types[position]
            if not isinstance(buffer, MemRefType):
                raise self.error(f"expected {role} to be of memref type")
            needed += buffer.rank
            if len(types) < needed:
                raise self.error(f"expected at least {needed} operands")
            position += 1 + buffer.rank
            if any(type is not ir.INDEX for type in types[position - buffer.rank : position]):
                raise self.error(f"expected {role} indices to be of index type")
        if len(types) not in (needed, needed + 2):
            raise self.error("incorrect number of operands")
        if any(type is not ir.INDEX for type in types[needed:]):
            raise self.error("expected stride and num elements per stride to be of type index")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start = p.pos - 1
        source = [p.operand(), *p.operands_in("[]", ir.INDEX)]
        p.expect(",")
        destination = [p.operand(), *p.operands_in("[]", ir.INDEX)]
        p.expect(",")
        count = p.resolve(p.operand(), ir.INDEX)
        p.expect(",")
        tag = [p.operand(), *p.operands_in("[]", ir.INDEX)]
        strides = p.resolve_all(p.operands(), ir.INDEX) if p.accept(",") else []
        if len(strides) not in (0, 2):
            raise p.error("expected two stride related operands", start)
        attributes = p.attr_dict()
        p.expect(":")
        types = p.types()
        if len(types) != 3:
            raise p.error("fewer/more types expected", start)
        p.resolve_all([source[0], destination[0], tag[0]], types)
        return cls([*source, *destination, count, *tag, *strides]).with_attributes(attributes)

    def print(self, out: Printer) -> str:
        elements = self.source, self.destination, self.tag
        parts = [f"{out.value(buffer)}[{out.values(indices)}]" for buffer, indices in elements]
        parts.insert(2, out.value(self.num_elements))
        parts += map(out.value, self.stride_operands)
        attributes = out.attr_dict(self)
        return f" {', '.join(parts)}{attributes} : {out.types_of(each[0] for each in elements)}"


class DmaWait(Op, name="memref.dma_wait"):
    """Waits for the transfer with this tag."""

    tag_mem_ref: Operand[MemRefType] = field(RANKED)
    tag_indices: Operands[IndexType]
    num_elements: Operand[IndexType]
    syntax = "$tag_mem_ref `[` $tag_indices `]` `,` $num_elements attr-dict `:` type($tag_mem_ref)"

    def verify(self) -> None:
        rank, count = self.tag_mem_ref.type.rank, len(self.tag_indices)
        if rank != count:
            raise self.error(
                "expected tagIndices to have the same number of elements as the tagMemRef rank, "
                f"expected {rank}, but got {count}"
            )
