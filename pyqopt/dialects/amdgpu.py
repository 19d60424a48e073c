"""The part of the amdgpu dialect that kernels use."""

import re
from collections.abc import Sequence

from pyqopt import ir
from pyqopt.dialects import rocdl
from pyqopt.dialects.gpu import AcrossLanes
from pyqopt.dialects.interfaces import Asynchronous, ViewLike
from pyqopt.ir import (
    Attr,
    Attribute,
    IndexType,
    MemRefType,
    Op,
    Operand,
    Operands,
    OptOperand,
    Result,
    Value,
    VectorType,
    field,
    inferred,
    like,
)
from pyqopt.syntax import DialectEnum, Parser, Printer
from pyqopt.syntax.codecs import BOOL, FLAG, INT32
from pyqopt.syntax.enums import EnumAttr

ADDRESS_SPACE = DialectEnum(
    "amdgpu.address_space", ["fat_raw_buffer", "buffer_rsrc", "fat_structured_buffer"]
)
FAT_RAW_BUFFER = ADDRESS_SPACE.encode("fat_raw_buffer")
DPP_PERM = DialectEnum(
    "amdgpu.dpp_perm",
    """quad_perm row_shl row_shr row_ror wave_shl wave_shr wave_ror wave_rol row_mirror
    row_half_mirror row_bcast_15 row_bcast_31""".split(),
    syntax="$value",
)


class _MovedEnum(DialectEnum):
    """An enumeration that later versions have in rocdl. An op keeps the one that it was given."""

    def __init__(self, name: str, later: DialectEnum, cases: Sequence[str], **rest: str) -> None:
        super().__init__(name, cases, **rest)
        self.later = later

    def accepts(self, attribute: Attribute) -> bool:
        return super().accepts(attribute) or self.later.accepts(attribute)

    def decode(self, attribute: EnumAttr) -> str | frozenset[str]:
        if isinstance(attribute.value, str) or super().accepts(attribute):
            return attribute.value
        pairs = zip(self.cases, self.later.cases, strict=False)
        return frozenset(own for own, later in pairs if later in attribute.value)


MFMA_PERM_B = _MovedEnum(
    "amdgpu.mfma_perm_b", rocdl.MFMA_PERM_B, rocdl.MFMA_PERM_B.cases, syntax="$value"
)
SCHED_GROUPS = _MovedEnum(
    "amdgpu.sched_barrier_opt",
    rocdl.SCHED_GROUPS,
    ["non_mem_non_sideffect", *rocdl.SCHED_GROUPS.cases[1:-1]],
    separator="|",
)


def _verify_indices(op: Op, buffer: Value[MemRefType], indices: list[Value[IndexType]]) -> None:
    if len(indices) != buffer.type.rank:
        raise op.error(f"expected {buffer.type.rank} indices into '{buffer.type}'")


class FatRawBufferCast(ViewLike, name="amdgpu.fat_raw_buffer_cast", traits=[ir.Pure]):
    """The same memory, reached through a buffer descriptor.

    With `bounds_check`, reads beyond `valid_bytes` give zero and writes there are dropped. With
    `reset_offset`, the source's offset moves from the layout into the pointer.
    """

    source: Operand[MemRefType]
    result: Result[MemRefType]
    valid_bytes: OptOperand = field(type=ir.I64, default=None)
    cache_swizzle_stride: OptOperand = field(type=ir.IntegerType(14), default=None)
    bounds_check: Attr[bool] = field(BOOL, key="boundsCheck", default=True, stored=True)
    reset_offset: Attr[bool] = field(FLAG, key="resetOffset", default=False)
    syntax = """
        $source oilist(`validBytes` `(` $valid_bytes `)`
        | `cacheSwizzleStride` `(` $cache_swizzle_stride `)` | `boundsCheck` `(` $bounds_check `)`
        | `resetOffset` $reset_offset) attr-dict `:` type($source) `to` type($result)
    """

    @staticmethod
    def result_type(source: MemRefType, reset_offset: bool) -> MemRefType:
        layout = source.layout
        if reset_offset and isinstance(layout, ir.StridedLayout):
            is_dense = tuple(layout.strides) == tuple(ir.row_major_strides(source.shape))
            is_dense &= ir.DYNAMIC not in layout.strides
            layout = None if is_dense else ir.StridedLayout(layout.strides, 0)
        return MemRefType(source.shape, source.element, layout, FAT_RAW_BUFFER)

    def verify(self) -> None:
        result, expected = self.result.type, self.result_type(self.source.type, self.reset_offset)
        # Releases differ in whether dense strides are written out.
        if (result.shape, result.element, result.space, result.strided) != (
            expected.shape,
            expected.element,
            expected.space,
            expected.strided,
        ):
            raise self.error(f"expected result type to be '{expected}' but got '{result}'")


class GatherToLds(Asynchronous, name="amdgpu.gather_to_lds"):
    """Each lane copies one `transfer_type` from global memory to its place after `dest`'s."""

    source: Operand[MemRefType]
    source_indices: Operands[IndexType]
    dest: Operand[MemRefType]
    dest_indices: Operands[IndexType]
    transfer_type: Attr[ir.Type] = field(key="transferType")
    is_async: Attr[bool] = field(FLAG, key="async", default=False)
    syntax = """
        (`async` $is_async^)? $source `[` $source_indices `]` `,` $dest `[` $dest_indices `]`
        attr-dict `:` $transfer_type `,` type($source) `,` type($dest)
    """

    @property
    def outlasts_op(self) -> bool:
        return self.is_async

    def verify(self) -> None:
        _verify_indices(self, self.source, self.source_indices)
        _verify_indices(self, self.dest, self.dest_indices)
        if self.source.type.element is not self.dest.type.element:
            raise self.error("source and destination element types must match")


class TransposeLoad(AcrossLanes, name="amdgpu.transpose_load"):
    """The lanes read rows of a matrix in shared memory, and each gets a column."""

    source: Operand[MemRefType]
    indices: Operands[IndexType]
    result: Result[VectorType]
    syntax = "$source `[` $indices `]` attr-dict `:` type($source) `->` type($result)"

    def verify(self) -> None:
        _verify_indices(self, self.source, self.indices)


class LdsBarrier(Op, name="amdgpu.lds_barrier"):
    """Waits for all threads of the workgroup, and makes their writes to shared memory visible."""

    syntax = "attr-dict"


class SchedBarrier(Op, name="amdgpu.sched_barrier"):
    """Only instructions of the allowed groups may be scheduled across it."""

    allowed: Attr[frozenset[str]] = field(SCHED_GROUPS, key="opts")
    syntax = "`allow` `=` $allowed attr-dict"


_COUNTERS = ("load", "store", "ds", "exp", "tensor")


class MemoryCounterWait(Op, name="amdgpu.memory_counter_wait"):
    """Waits until at most this many accesses of each kind are outstanding."""

    load: Attr[int | None] = field(INT32, default=None)
    store: Attr[int | None] = field(INT32, default=None)
    ds: Attr[int | None] = field(INT32, default=None)
    exp: Attr[int | None] = field(INT32, default=None)
    tensor: Attr[int | None] = field(INT32, default=None)
    syntax = f"oilist({' | '.join(f'`{key}` `(` ${key} `)`' for key in _COUNTERS)}) attr-dict"


class Dpp(AcrossLanes, name="amdgpu.dpp"):
    """The `source` of a nearby lane; `old` where the masks leave a lane out."""

    old: Operand
    source: Operand = field(type=like("old"))
    kind: Attr[str] = field(DPP_PERM)
    argument: Attr[Attribute | None] = field(key="permArgument", default=None)
    row_mask: Attr[int] = field(INT32, default=15, stored=True)
    bank_mask: Attr[int] = field(INT32, default=15, stored=True)
    bound_ctrl: Attr[bool] = field(BOOL, default=False, stored=True)
    result: Result = inferred(like("old"))
    syntax = "$old $source ` ` $kind (`(` $argument^ `)`)? attr-dict `:` type($old)"

    def verify(self) -> None:
        argument = self.argument
        if self.kind == "quad_perm":
            lanes = argument.items if isinstance(argument, ir.ArrayAttr) else ()
            if len(lanes) != 4 or any(getattr(each, "value", -1) not in range(4) for each in lanes):
                raise self.error("quad_perm attribute must have 4 elements in the range [0, 3]")
        elif self.kind in ("row_shl", "row_shr", "row_ror"):
            if not isinstance(argument, ir.IntegerAttr) or not 1 <= argument.value <= 15:
                raise self.error(f"'{self.kind}' needs a value between 1 and 15")
        elif argument not in (None, ir.UNIT):
            raise self.error(f"'{self.kind}' takes no argument")


class SwizzleBitmode(AcrossLanes, name="amdgpu.swizzle_bitmode"):
    """The value of lane `((lane & and_mask) | or_mask) ^ xor_mask`, within 32 lanes."""

    source: Operand
    and_mask: Attr[int] = field(INT32)
    or_mask: Attr[int] = field(INT32)
    xor_mask: Attr[int] = field(INT32)
    result: Result = inferred(like("source"))
    syntax = "$source $and_mask $or_mask $xor_mask attr-dict `:` type($source)"


class PermlaneSwap(AcrossLanes, name="amdgpu.permlane_swap"):
    """The value of the same lane in the neighbouring row of 16 or 32."""

    source: Operand
    row_length: Attr[int] = field(INT32)
    fetch_inactive: Attr[bool] = field(BOOL, default=False, stored=True)
    bound_ctrl: Attr[bool] = field(BOOL, default=False, stored=True)
    result: Result = inferred(like("source"))
    syntax = "$source $row_length attr-dict `:` type($source)"

    def verify(self) -> None:
        if self.row_length not in (16, 32):
            raise self.error("row_length attribute must either be 16 or 32.")


class Mnk:
    """`16x16x4`."""

    @staticmethod
    def parse(p: Parser) -> tuple[int, int, int]:
        m = p.integer()
        rest = re.fullmatch(r"x(\d{1,4})x(\d{1,4})", p.token)
        if rest is None:
            raise p.expected("three dimensions, as in 16x16x4")
        p.pos += 1
        return m, int(rest[1]), int(rest[2])

    @staticmethod
    def print(out: Printer, m: int, n: int, k: int) -> str:
        return f"{m}x{n}x{k}"


class Mfma(AcrossLanes, name="amdgpu.mfma"):
    """`blocks` products of an m x k by a k x n matrix, added to `acc`. 64 lanes share each."""

    lhs: Operand
    rhs: Operand
    acc: Operand
    m: Attr[int] = field(INT32)
    n: Attr[int] = field(INT32)
    k: Attr[int] = field(INT32)
    blocks: Attr[int] = field(INT32, default=1, stored=True)
    cbsz: Attr[int] = field(INT32, default=0, stored=True)
    abid: Attr[int] = field(INT32, default=0, stored=True)
    blgp: Attr[str] = field(MFMA_PERM_B, default="none", stored=True)
    reduce_precision: Attr[bool] = field(FLAG, key="reducePrecision", default=False)
    negate_lhs: Attr[bool] = field(FLAG, key="negateA", default=False)
    negate_rhs: Attr[bool] = field(FLAG, key="negateB", default=False)
    negate_acc: Attr[bool] = field(FLAG, key="negateC", default=False)
    result: Result = inferred(like("acc"))
    syntax = """
        custom<Mnk>($m, $n, $k) $lhs `*` $rhs `+` $acc attr-dict `blgp` `=` ` ` $blgp
        `:` type($lhs) `,` type($rhs) `,` type($acc)
    """

    def verify(self) -> None:
        for noun, value, size in (
            ("source", self.lhs, self.m * self.k),
            ("source", self.rhs, self.k * self.n),
            ("result", self.acc, self.m * self.n),
        ):
            found = value.type.num_elements if isinstance(value.type, VectorType) else 1
            if found != (expected := size * self.blocks // 64):
                raise self.error(
                    f"expected {expected} {noun} values for this operation but got {found}"
                )


class SparseMfma(AcrossLanes, name="amdgpu.sparse_mfma"):
    """As `mfma`, but `lhs` holds two of every four elements, and `positions` says which."""

    lhs: Operand[VectorType]
    rhs: Operand[VectorType]
    acc: Operand[VectorType]
    positions: Operand
    m: Attr[int] = field(INT32)
    n: Attr[int] = field(INT32)
    k: Attr[int] = field(INT32)
    cbsz: Attr[int] = field(INT32, default=0, stored=True)
    abid: Attr[int] = field(INT32, default=0, stored=True)
    result: Result = inferred(like("acc"))
    syntax = """
        custom<Mnk>($m, $n, $k) $lhs `*` $rhs `+` $acc `sparse` `(` $positions `:` type($positions)
        `)` attr-dict `:` type($lhs) `,` type($rhs) `,` type($acc)
    """


class ExtPackedFp8(Op, name="amdgpu.ext_packed_fp8", traits=[ir.Pure]):
    """One of up to four 8-bit floats, or one pair of them, as `f32`."""

    source: Operand
    index: Attr[int] = field(INT32)
    result: Result
    syntax = "attr-dict $source `[` $index `]` `:` type($source) `to` type($result)"


class PackedTrunc2xFp8(Op, name="amdgpu.packed_trunc_2xfp8", traits=[ir.Pure]):
    """Rounds two floats into one half of a vector of four 8-bit floats."""

    first: Operand = field(type=ir.F32)
    second: OptOperand = field(type=ir.F32)
    existing: OptOperand[VectorType]
    word_index: Attr[int] = field(INT32, key="wordIndex")
    result: Result[VectorType]
    syntax = """
        attr-dict $first `,` ($second^):(`undef`)? `into` ($existing^):(`undef`)?
        `[` `word` $word_index `]` `:` type($first) `to` type($result) (`into` type($existing)^)?
    """
