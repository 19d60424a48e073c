"""What a GPU offers."""

import re

from pyqopt.dialects.iree_gpu.attributes import MmaLayout, ScaledMmaLayout
from pyqopt.ir import Attribute, DictionaryAttr, IntegerAttr, OpaqueAttr
from pyqopt.ir.asm_printer import AsmPrinter
from pyqopt.syntax import AttrDef, Parser, parameter
from pyqopt.syntax.codecs import ValueSyntax


class _Features(ValueSyntax):
    """`fp32|fp16`. Each release adds words, so any are taken."""

    def parse(self, p: Parser) -> tuple[str, ...]:
        words = [p.keyword()]
        while p.accept("|"):
            words.append(p.keyword())
        return tuple(words)

    def print(self, value: tuple[str, ...], out: AsmPrinter) -> str:
        return "|".join(value)


_FEATURES = _Features()


class TargetWgp(AttrDef, name="iree_gpu.target_wgp"):
    """The features and limits of the processor that runs one workgroup."""

    compute: tuple[str, ...] = parameter(_FEATURES)
    storage: tuple[str, ...] = parameter(_FEATURES)
    subgroup: tuple[str, ...] = parameter(_FEATURES)
    dot: tuple[str, ...] | None = parameter(_FEATURES, default=None)
    mma: tuple[MmaLayout, ...] | None = None
    scaled_mma: tuple[ScaledMmaLayout, ...] | None = None
    subgroup_size_choices: tuple[int, ...] | None = None
    max_workgroup_sizes: tuple[int, ...] | None = None
    max_thread_count_per_workgroup: int | None = None
    max_workgroup_memory_bytes: int | None = None
    max_workgroup_counts: tuple[int, ...] | None = None
    max_load_instruction_bits: int | None = None
    simds_per_wgp: int | None = None
    vgpr_space_bits: int | None = None
    dma_sizes: tuple[int, ...] | None = None
    workgroup_memory_bank_count: int | None = None
    extra: DictionaryAttr | None = None
    syntax = "`<` struct(params) `>`"
    has_other_forms = True


class TargetChip(AttrDef, name="iree_gpu.target_chip"):
    """The size and speed of a whole chip."""

    wgp_count: int
    sku: str | None = None
    memory_bandwidth_tbps: Attribute | None = None
    perf_tflops: DictionaryAttr | None = None
    extra: DictionaryAttr | None = None
    syntax = "`<` struct(params) `>`"
    has_other_forms = True


class Target(AttrDef, name="iree_gpu.target"):
    """A GPU architecture; `wgp.max_workgroup_memory_bytes` is its limit on shared memory."""

    arch: str
    features: str
    wgp: TargetWgp
    chip: TargetChip | None = None
    syntax = "`<` struct(params) `>`"
    has_other_forms = True


def workgroup_memory_limit(target: Attribute) -> int | None:
    """The bytes of shared memory that the first GPU target in or under an attribute states."""
    pending: list[object] = [target]
    for each in pending:
        if isinstance(each, TargetWgp):
            return each.max_workgroup_memory_bytes
        if isinstance(each, OpaqueAttr):
            # A target in the form of another release is text, and its limit must not be lost.
            if found := re.search(r"\bmax_workgroup_memory_bytes\s*=\s*(\d{1,18})\b", each.text):
                return int(found[1])
        if isinstance(each, DictionaryAttr):
            if isinstance(stated := each.get("max_workgroup_memory_bytes"), IntegerAttr):
                return stated.value
        if isinstance(each, Attribute | tuple):
            pending += each if isinstance(each, tuple) else each.fields
    return None
