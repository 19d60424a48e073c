"""Shows a kernel's workgroup and private buffers, and what each is for, against the limits."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyqopt import ir
from pyqopt.analysis.memory_budget import Need
from pyqopt.analysis.memory_use import (
    Demand,
    Uncounted,
    demands,
    most_runs,
    refuse_code_outside_functions,
    refuse_hidden_buffers,
)
from pyqopt.dialects import gpu, iree_vector_ext
from pyqopt.dialects.functions import FunctionLike
from pyqopt.ir import Op
from pyqopt.passes.gpu.purposes import Purposes, line_of
from pyqopt.passes.gpu.resource_usage import CheckResourceUsage, shared_bytes, target_limit
from pyqopt.rewrite import option
from pyqopt.rewrite.passes import PipelineError

WORKGROUP_BYTES = {
    **dict.fromkeys("gfx908 gfx90a gfx942 gfx1100 gfx1101 gfx1200 gfx1201".split(), 65536),
    "gfx950": 163840,
    "sm_60": 49152,
    "sm_70": 98304,
    "sm_75": 65536,
    "sm_80": 166912,
}
"""The `max_workgroup_memory_bytes` that IREE gives these targets."""


class _Limit(NamedTuple):
    size: int
    origin: str


class ReportMemory(CheckResourceUsage, name="gpu-report-memory", anchor=FunctionLike):
    """List a kernel's workgroup and private buffers with their sources, and fail if it overflows.

    The table goes to standard error. The limit on workgroup memory is `limit`, or else that of
    `target`, or else that of the target in the IR. With none of these, no limit is assumed.
    """

    target: str = option(default="", help="The GPU whose limit applies, such as gfx942.")
    limit: int = option(default=-1, help="Bytes of workgroup memory; -1 for the target's.")
    private_limit: int = option(default=-1, help="Bytes of private memory a thread; -1 for any.")

    def check_options(self) -> None:
        if min(self.limit, self.private_limit) < -1:
            raise PipelineError(f"'{self.name}': a limit must be -1 or more")
        if self.target and self.target not in WORKGROUP_BYTES:
            raise PipelineError(
                f"'{self.name}': unknown target '{self.target}'; give limit=BYTES, or one of "
                + ", ".join(WORKGROUP_BYTES)
            )

    def check_parent_op(self, parent_op: Op) -> None:
        super().check_parent_op(parent_op)
        refuse_code_outside_functions(parent_op, gpu.PRIVATE)

    def _workgroup_limit(self, root: FunctionLike) -> _Limit | None:
        if self.limit >= 0:
            return _Limit(self.limit, "as given")
        if self.target:
            return _Limit(WORKGROUP_BYTES[self.target], self.target)
        stated = target_limit(root)
        return None if stated is None else _Limit(stated, "the kernel's target")

    def _judge(self, root: FunctionLike, need: Need) -> None:
        if root.is_declaration:
            return
        program, limit = self._budget.program, self._workgroup_limit(root)
        shared = [(each, shared_bytes(each) * each.copies()) for each in self._buffers(root)]
        found = demands(root, program.symbols)
        private = [(each, self._private_bytes(each)) for each in found if each.space is gpu.PRIVATE]
        sizes = [size for _, size in private if size is not None]
        total = sum(sizes) if len(sizes) == len(private) else None
        private_limit = None if self.private_limit < 0 else _Limit(self.private_limit, "as given")
        if private_limit:
            self._refuse_private_callees(root)
        purposes = Purposes(root)
        unknown = "no limit is known: give target=NAME or limit=BYTES"
        lines = [
            f"@{ascii(root.sym_name)[1:-1]} ({line_of(root)})",
            f"  workgroup memory: {_verdict(need.total, limit, unknown)}",
            *_rows(shared, purposes),
        ]
        if elsewhere := need.total - sum(size for _, size in shared):
            lines.append(f"    {elsewhere:>9,}  in its callees")
        if any(root.walk(iree_vector_ext.ToLayout)):
            lines.append("    Its vectors are not distributed yet, which may take more.")
        lines.append(f"  private memory of a thread: {_verdict(total, private_limit, 'no limit')}")
        print(*lines, *_rows(private, purposes), sep="\n", file=sys.stderr)
        if limit and need.total > limit.size:
            raise _excess(root, need.total, "shared", limit)
        if private_limit and (total or 0) > private_limit.size:
            raise _excess(root, total or 0, "private", private_limit)

    def _private_bytes(self, buffer: Demand) -> int | None:
        """A private buffer has one place in each thread, however often that allocates it."""
        try:
            copies = 1 if buffer.symbol else most_runs(buffer.op, gpu.PRIVATE, is_released=True)
            return buffer.size() * copies
        except Uncounted:
            if self.private_limit >= 0:
                raise
            return None

    def _refuse_private_callees(self, root: FunctionLike) -> None:
        program = self._budget.program
        for group in program.graph.components([root], {}):
            for function in group:
                refuse_hidden_buffers(function, gpu.PRIVATE, program)
                for each in demands(function, program.symbols) if function is not root else ():
                    if each.space is gpu.PRIVATE:
                        message = "is in a callee, and private-limit counts only a kernel's own"
                        raise each.op.error(message)


def _excess(root: FunctionLike, used: int, space: str, limit: _Limit) -> ir.Diagnostic:
    return ir.Diagnostic(
        root.loc,
        f"function '{root.sym_name}' uses {used} bytes of {space} memory; "
        f"exceeded the limit of {limit.size} bytes",
    )


def _verdict(used: int | None, limit: _Limit | None, otherwise: str) -> str:
    if used is None or limit is None:
        return f"{'?' if used is None else format(used, ',')} bytes, {otherwise}"
    room = limit.size - used
    outcome = f"fits, {room:,} to spare" if room >= 0 else f"does not fit, {-room:,} over"
    return f"{used:,} bytes, limit {limit.size:,} ({limit.origin}): {outcome}"


def _rows(buffers: Sequence[tuple[Demand, int | None]], purposes: Purposes) -> Iterator[str]:
    for each, size in buffers:
        assert isinstance(each.buffer.type, ir.AnyMemRefType)
        type = each.buffer.type.with_space(None)
        yield f"    {'?' if size is None else format(size, ','):>9}  {type}, {line_of(each.op)}"
        yield from (f"{'':15}{line}" for line in purposes.describe(each.buffer))
