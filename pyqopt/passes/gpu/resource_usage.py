"""Checks a kernel's workgroup memory against the limit of its target."""

import re

from pyqopt import ir
from pyqopt.dialects import gpu, memref
from pyqopt.ir import Attribute, Op
from pyqopt.memory.problem import align_up
from pyqopt.rewrite import Pass, Rewriter

_DEFAULT_LIMIT = 65536
_PACKED_WIDTHS = (2, 4)
"""IREE packs scalars of these widths into bytes before it lowers them."""
_TARGET_KEYS = ("hal.executable.target", "target", "iree.gpu.target", "iree_codegen.target_info")


def workgroup_allocations(function: Op) -> list[memref.Alloc]:
    return [op for op in function.walk(memref.Alloc) if op.result.type.space is gpu.WORKGROUP]


class CheckResourceUsage(Pass, name="iree-codegen-gpu-check-resource-usage", anchor="func.func"):
    """Fail if the workgroup allocations of a function do not all fit in shared memory at once.

    The limit is the target's `max_workgroup_memory_bytes`, or 65536 if there is no target.
    """

    def run(self, root: Op, rw: Rewriter) -> None:
        total, allocations = 0, workgroup_allocations(root)
        for op in allocations:
            total += _bytes_of(op)
            if total >= 2**63:
                raise op.error("cumulative shared memory allocation size overflows 64 bits")
        limit = _limit_of(root)
        if total > limit:
            error = root.error(
                f"function '{ir.symbol_name(root)}' uses {total} bytes of shared memory; "
                f"exceeded the limit of {limit} bytes"
            )
            largest = max(allocations, key=_bytes_of)
            raise error.hint(largest.loc, f"the largest buffer takes {_bytes_of(largest)} bytes")


def _bytes_of(op: memref.Alloc) -> int:
    type = op.result.type
    if type.num_elements is None:
        raise op.error("has unsupported dynamic shared memory allocations")
    size, width = ir.byte_size(type.element), ir.bit_width(type.element)
    if size is None:
        raise op.error(f"has elements of type '{type.element}', whose size is unknown")
    bits = type.num_elements * (width if width in _PACKED_WIDTHS else 8 * size)
    bits = align_up(bits, 8 * (op.alignment or 1))
    if bits >= 2**63:
        raise op.error("shared memory allocation size overflows 64 bits")
    return bits // 8


def _limit_of(function: Op) -> int:
    targets = (op.get_attr(key) for op in (function, *function.ancestors()) for key in _TARGET_KEYS)
    limits = (_stated_limit(target) for target in targets if target is not None)
    return next((limit for limit in limits if limit is not None), _DEFAULT_LIMIT)


def _stated_limit(target: Attribute) -> int | None:
    found = re.search(r"\bmax_workgroup_memory_bytes\s*=\s*(\d+)", str(target))
    return int(found[1]) if found else None
