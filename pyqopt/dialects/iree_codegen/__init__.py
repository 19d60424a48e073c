"""The part of IREE's iree_codegen dialect that kernels use."""

from pyqopt.dialects.iree_codegen.attributes import (
    NullPointerType,
    TranslationInfo,
    WorkgroupMapping,
)
from pyqopt.dialects.iree_codegen.buffers import (
    ExtractStridedMetadata,
    LoadFromBuffer,
    NullPointer,
    StoreToBuffer,
    UKernel,
)
from pyqopt.dialects.iree_codegen.hints import (
    DispatchConfig,
    FusionBarrier,
    IndexHint,
    SwizzleHint,
    WorkgroupCountHint,
    Yield,
)
from pyqopt.dialects.iree_codegen.inner_tiled import InnerTiled

__all__ = [
    "DispatchConfig",
    "ExtractStridedMetadata",
    "FusionBarrier",
    "IndexHint",
    "InnerTiled",
    "LoadFromBuffer",
    "NullPointer",
    "NullPointerType",
    "StoreToBuffer",
    "SwizzleHint",
    "TranslationInfo",
    "UKernel",
    "WorkgroupCountHint",
    "WorkgroupMapping",
    "Yield",
]
