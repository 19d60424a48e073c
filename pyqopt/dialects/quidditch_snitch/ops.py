"""Microkernels, and the ops that name or synchronise parts of the cluster."""

from pyqopt import ir
from pyqopt.dialects.async_work import AsyncFence, AsyncLaunch
from pyqopt.dialects.interfaces import CoreIndex, RegionBranch
from pyqopt.dialects.regions import verify_one_block
from pyqopt.ir import (
    Attr,
    Body,
    Constraint,
    MemRefType,
    Op,
    Operand,
    Operands,
    Result,
    Results,
    TensorType,
    Use,
    Value,
    field,
    inferred,
)
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import STRING


def _parse_inputs(p: Parser) -> list[Value]:
    inputs = p.operands_in("()")
    if inputs:
        p.expect(":")
        p.resolve_all(inputs, p.types())
    return inputs


def _print_inputs(op: Op, out: Printer) -> str:
    types = f" : {out.types_of(op.operands)}" if op.operands else ""
    return f"({out.values(op.operands)}){types}"


class TensorMicrokernel(
    RegionBranch, name="quidditch_snitch.tensor.microkernel", traits=[ir.RecursiveEffects]
):
    """Runs its body once on a compute core; the results are ready only after `sync_tensor`."""

    outputs: Results[TensorType]
    body: Body
    syntax = "(`->` type($outputs)^)? $body attr-dict"

    def flows(self) -> list[tuple[Use, Value]]:
        terminator = self.body.block.terminator
        return [(Use(terminator, result.index), result) for result in self.results]

    def verify(self) -> None:
        verify_one_block(self, "body")
        if self.body.arguments:
            raise self.error("region should have no arguments")
        terminator = self.body.block.terminator
        if not isinstance(terminator, MicrokernelYield):
            raise self.error(f"expects its region to end with '{MicrokernelYield.name}'")
        if terminator.operand_types != self.result_types:
            raise terminator.error("must yield values of the microkernel's result types")


class MicrokernelYield(
    Op,
    name="quidditch_snitch.microkernel_yield",
    traits=[ir.Pure, ir.Terminator, ir.ReturnLike, ir.HasParent(TensorMicrokernel.name)],
):
    """Gives the results of a microkernel on tensors."""

    values: Operands[TensorType] = field(default=())
    syntax = "($values^ `:` type($values))? attr-dict"


class SyncTensor(Op, name="quidditch_snitch.sync_tensor", traits=[ir.Pure]):
    """The finished value of a microkernel's result."""

    input: Operand[TensorType]
    result: Result[TensorType] = inferred(ir.like("input"))
    syntax = "$input `:` type($input) attr-dict"


class MicrokernelFence(AsyncFence, name="quidditch_snitch.microkernel_fence"):
    """Waits for the microkernels that this core has started."""

    syntax = "attr-dict"


class Microkernel(AsyncLaunch):
    """Starts code on buffers, on a compute core."""

    fence = MicrokernelFence


class MemRefMicrokernel(
    Microkernel,
    name="quidditch_snitch.memref.microkernel",
    traits=[ir.IsolatedFromAbove, ir.NoTerminator],
):
    """Starts its body on a compute core; its writes are visible only after a fence."""

    inputs: Operands
    body: Body

    def verify(self) -> None:
        verify_one_block(self, "body")
        if self.body.block.argument_types != self.operand_types:
            raise self.error("type of arguments and inputs must match")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        inputs, body = _parse_inputs(p), p.region()
        if not body.blocks:
            body.add_block(ir.Block())
        return cls(inputs, body).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        return f"{_print_inputs(self, out)} {out.region(self.body)}{out.attr_dict(self)}"


class CallMicrokernel(Microkernel, name="quidditch_snitch.call_microkernel"):
    """Starts a microkernel that has been compiled to RISC-V assembly."""

    kernel_name: Attr[str] = field(STRING, key="name")
    inputs: Operands
    riscv_assembly: Attr[str] = field(STRING)

    def verify(self) -> None:
        for type in self.operand_types:
            if isinstance(type, ir.AnyMemRefType):
                layout = type.strided if isinstance(type, MemRefType) else None
                if layout is None or ir.DYNAMIC in layout.strides:
                    signature = ir.FunctionType(self.operand_types, ())
                    raise self.error(f"do not support functions with signature '{signature}'")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        name, inputs, lines = p.string(), _parse_inputs(p), []
        p.expect("[", "{")
        while p.kind == "STRING":
            lines.append(p.string())
        p.expect("}", "]")
        return cls(name, inputs, "\n".join(lines)).with_attributes(p.attr_dict())

    def print(self, out: Printer) -> str:
        lines = [f"{out.newline}  {ir.quote(line)}" for line in self.riscv_assembly.split("\n")]
        return (
            f" {ir.quote(self.kernel_name)}{_print_inputs(self, out)}"
            f"[{{{''.join(lines)}{out.newline}}}]{out.attr_dict(self, ('name', 'riscv_assembly'))}"
        )


class Barrier(Op, name="quidditch_snitch.barrier"):
    """Waits for all cores, the DMA core included."""

    syntax = "attr-dict"


_BYTES = Constraint(
    "one-dimensional i8 MemRef of a static size",
    lambda type: type.rank == 1 and type.is_static and type.element is ir.I8,
)


class L1MemoryView(Op, name="quidditch_snitch.l1_memory_view", traits=[ir.Pure]):
    """All of the L1 scratchpad; every instance is the same memory."""

    result: Result[MemRefType] = field(_BYTES)
    syntax = "`->` type($result) attr-dict"


class ComputeCoreIndex(CoreIndex, name="quidditch_snitch.compute_core_index", traits=[ir.Pure]):
    """The number of the compute core that runs it, from 0."""

    result: Result[ir.IndexType] = inferred(ir.INDEX)
    syntax = "attr-dict"
