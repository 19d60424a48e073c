"""The record of everything that a caller of the bufferizer can choose."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pyqopt.dialects import memref
from pyqopt.ir import Attribute, MemRefType, Op, Value

if TYPE_CHECKING:
    from pyqopt.bufferize.buffers import Buffers

INFER_LAYOUT = "infer-layout-map"
IDENTITY_LAYOUT = "identity-layout-map"
DYNAMIC_LAYOUT = "fully-dynamic-layout-map"


def allocate_on_heap(
    buffers: Buffers, type: MemRefType, sizes: Sequence[Value]
) -> Value[MemRefType]:
    return buffers.add(memref.Alloc(type, sizes, (), buffers.options.buffer_alignment or None))


def copy_with_memref(buffers: Buffers, source: Value, target: Value) -> None:
    buffers.insert(memref.Copy(source, target))


class Options(NamedTuple):
    """Fields without a description are the `one-shot-bufferize` options of the same name."""

    allocate: Callable[[Buffers, MemRefType, Sequence[Value]], Value[MemRefType]] = allocate_on_heap
    """Makes a buffer from its type and dynamic sizes, for `buffers.op`; may raise a diagnostic."""
    copy: Callable[[Buffers, Value, Value], None] = copy_with_memref
    """Copies the first buffer into the second."""
    allows: Callable[[Op], bool] | None = None
    """Ops for which this is false are left on tensors, and are analysed as unknown ops."""
    space_for_binding_copy: Callable[[Op], Attribute | None] | None = None
    """The memory space for a copy that this op makes of a kernel's binding."""
    infers_strided_results: bool = True
    """If false, `infer-layout-map` infers only the identity, and leaves other layouts dynamic."""

    allow_return_allocs: bool = True
    allow_return_allocs_from_loops: bool = False
    allow_unknown_ops: bool = False
    analysis_fuzzer_seed: int = 0
    analysis_heuristic: str = "bottom-up"
    buffer_alignment: int = 64
    bufferize_function_boundaries: bool = False
    check_parallel_regions: bool = True
    copy_before_write: bool = False
    explain: bool = False
    function_boundary_type_conversion: str = INFER_LAYOUT
    must_infer_memory_space: bool = False
    no_analysis_func_filter: tuple[str, ...] = ()
    unknown_type_conversion: str = DYNAMIC_LAYOUT
    use_encoding_for_memory_space: bool = False
