"""The ops of the rocdl dialect that kernels hold before they are lowered to LLVM."""

from pyqopt import ir
from pyqopt.dialects.gpu import AcrossLanes
from pyqopt.ir import Attr, Attribute, Op, Operand, Result, field, inferred, like
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.syntax import DialectEnum, Parser
from pyqopt.syntax.codecs import INT32, IntCodec, SyntaxCodec

MFMA_PERM_B = DialectEnum(
    "rocdl.mfma_perm_b",
    """none bcast_first_32 bcast_second_32 rotate_16_right bcast_first_16 bcast_second_16
    bcast_third_16 bcast_fourth_16""".split(),
)
SCHED_GROUPS = DialectEnum(
    "rocdl.sched_group_mask",
    """non_mem_non_sideeffect valu salu mfma_wmma all_vmem vmem_read vmem_write all_ds ds_read
    ds_write transcendental ldsdma""".split(),
    everything="all",
    separator="|",
)

_INT16 = IntCodec(ir.I16)


class _SchedMask(IntCodec):
    """A bit for each of `SCHED_GROUPS`. Versions after MLIR 22 store and write the words."""

    def accepts(self, attribute: Attribute) -> bool:
        return super().accepts(attribute) or SCHED_GROUPS.accepts(attribute)

    def decode(self, attribute: Attribute) -> int:
        if isinstance(attribute, SCHED_GROUPS.attribute):
            return sum(1 << SCHED_GROUPS.cases.index(word) for word in attribute.value)
        assert isinstance(attribute, ir.IntegerAttr)
        return attribute.value


class _Range(SyntaxCodec):
    """`#llvm.constant_range<i32, 0, 64>`, written without its name."""

    name = "llvm.constant_range"
    description = f"#{name} attribute"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, ir.DialectAttr) and attribute.name == self.name

    def parse(self, p: Parser) -> Attribute:
        parts = p.listed("<>", lambda: p.integer() if p.at_integer else p.type())
        return ir.DialectAttr(self.name, f"<{', '.join(map(str, parts))}>")

    def print(self, value: ir.DialectAttr, out: AsmPrinter) -> str:
        return value.body


class GridIndex(Op, traits=[ir.Pure]):
    """The base of ops that give a position along one axis of the launch grid."""

    result: Result
    range: Attr[Attribute | None] = field(_Range(), default=None)
    syntax = "(`range` $range^)? attr-dict `:` type($result)"


class WorkitemIdX(GridIndex, name="rocdl.workitem.id.x"):
    """The position along x of this thread in its workgroup."""


class WorkitemIdY(GridIndex, name="rocdl.workitem.id.y"):
    """The position along y of this thread in its workgroup."""


class WorkitemIdZ(GridIndex, name="rocdl.workitem.id.z"):
    """The position along z of this thread in its workgroup."""


class WorkgroupIdX(GridIndex, name="rocdl.workgroup.id.x"):
    """The position along x of this workgroup in the grid."""


class WorkgroupIdY(GridIndex, name="rocdl.workgroup.id.y"):
    """The position along y of this workgroup in the grid."""


class WorkgroupIdZ(GridIndex, name="rocdl.workgroup.id.z"):
    """The position along z of this workgroup in the grid."""


class ReadLane(AcrossLanes, name="rocdl.readlane"):
    """The value of one lane."""

    source: Operand
    lane: Operand = field(type=ir.I32)
    result: Result = inferred(like("source"))
    syntax = "$source `,` $lane attr-dict `:` functional-type(operands, results)"


class ReadFirstLane(AcrossLanes, name="rocdl.readfirstlane"):
    """The value of the first lane that runs."""

    source: Operand
    result: Result = inferred(like("source"))
    syntax = "$source attr-dict `:` type($source)"


class Ballot(AcrossLanes, name="rocdl.ballot"):
    """A bit for each lane: its predicate."""

    predicate: Operand = field(type=ir.I1)
    result: Result = field(ir.SIGNLESS)
    syntax = "$predicate attr-dict `:` type($result)"


class SBarrier(Op, name="rocdl.s.barrier"):
    """Waits for all threads of the workgroup, but not for their memory accesses."""

    syntax = "attr-dict"


class SetPriority(Op, name="rocdl.s.setprio"):
    """Sets the scheduling priority of this subgroup."""

    priority: Attr[int] = field(_INT16)
    syntax = "$priority attr-dict"


class WaitCount(Op, name="rocdl.s.waitcnt"):
    """Waits for outstanding memory accesses; the counts are packed as the chip has them."""

    bitfield: Attr[int] = field(INT32)
    syntax = "$bitfield attr-dict"


class SchedBarrier(Op, name="rocdl.sched.barrier"):
    """Only instructions of the groups in `mask` may be scheduled across it."""

    mask: Attr[int] = field(_SchedMask(ir.I32))
    syntax = "$mask attr-dict"


class SchedGroupBarrier(Op, name="rocdl.sched.group.barrier"):
    """Asks the scheduler to put `size` instructions of the groups in `mask` here."""

    mask: Attr[int] = field(_SchedMask(ir.I32))
    size: Attr[int] = field(INT32)
    group: Attr[int] = field(INT32, key="groupId")
    syntax = "$mask `,` $size `,` $group attr-dict"
