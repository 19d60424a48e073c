"""The memref dialect: buffers, views of them, and access to their elements."""

from typing import TYPE_CHECKING

from pyqopt.dialects.memref.access import (
    AtomicRMW,
    AtomicYield,
    Copy,
    GenericAtomicRMW,
    Load,
    Prefetch,
    Store,
)
from pyqopt.dialects.memref.allocation import (
    Alloc,
    Alloca,
    AllocaScope,
    AllocaScopeReturn,
    AllocLike,
    Dealloc,
    GetGlobal,
    Global,
    Realloc,
    layout_symbol_count,
)
from pyqopt.dialects.memref.layouts import (
    are_cast_compatible,
    collapsed_type,
    equivalent,
    expanded_type,
    has_identity_layout,
    is_contiguous,
    is_guaranteed_collapsible,
    keeps_static_facts,
    strides_of,
    subview_type,
)
from pyqopt.dialects.memref.reshapes import CollapseShape, ExpandShape, Reshape
from pyqopt.dialects.memref.views import (
    Cast,
    MemorySpaceCast,
    ReinterpretCast,
    SubView,
    Transpose,
    View,
)
from pyqopt.ir.dialect import dialects
from pyqopt.ir.late_modules import LateModules

_LATE = LateModules(
    __name__,
    dma="DmaStart DmaWait",
    metadata="AssumeAlignment AssumeAlignmentInPlace Dim DistinctObjects "
    "ExtractAlignedPointerAsIndex ExtractStridedMetadata Rank",
)
dialects["memref"].declare_on_demand = _LATE.declare

if TYPE_CHECKING:
    from pyqopt.dialects.memref.dma import DmaStart, DmaWait
    from pyqopt.dialects.memref.metadata import (
        AssumeAlignment,
        AssumeAlignmentInPlace,
        Dim,
        DistinctObjects,
        ExtractAlignedPointerAsIndex,
        ExtractStridedMetadata,
        Rank,
    )
else:
    __getattr__ = _LATE.member

__all__ = [
    "Alloc",
    "AllocLike",
    "Alloca",
    "AllocaScope",
    "AllocaScopeReturn",
    "AssumeAlignment",
    "AssumeAlignmentInPlace",
    "AtomicRMW",
    "AtomicYield",
    "Cast",
    "CollapseShape",
    "Copy",
    "Dealloc",
    "Dim",
    "DistinctObjects",
    "DmaStart",
    "DmaWait",
    "ExpandShape",
    "ExtractAlignedPointerAsIndex",
    "ExtractStridedMetadata",
    "GenericAtomicRMW",
    "GetGlobal",
    "Global",
    "Load",
    "MemorySpaceCast",
    "Prefetch",
    "Rank",
    "Realloc",
    "ReinterpretCast",
    "Reshape",
    "Store",
    "SubView",
    "Transpose",
    "View",
    "are_cast_compatible",
    "collapsed_type",
    "equivalent",
    "expanded_type",
    "has_identity_layout",
    "is_contiguous",
    "is_guaranteed_collapsible",
    "keeps_static_facts",
    "layout_symbol_count",
    "strides_of",
    "subview_type",
]
