"""The part of IREE's iree_linalg_ext dialect that kernels use."""

from pyqopt.dialects.iree_linalg_ext.attention import Attention, AttentionLike, OnlineAttention
from pyqopt.dialects.iree_linalg_ext.base import LinalgExtOp, Yield
from pyqopt.dialects.iree_linalg_ext.movement import Gather, Im2col, MapLoad, MapStore, Scatter
from pyqopt.dialects.iree_linalg_ext.sequences import ArgCompare, Fft, Scan, Sort, Topk, TopkV2
from pyqopt.dialects.iree_linalg_ext.winograd import WinogradFilter, WinogradInput, WinogradOutput

__all__ = [
    "ArgCompare",
    "Attention",
    "AttentionLike",
    "Fft",
    "Gather",
    "Im2col",
    "LinalgExtOp",
    "MapLoad",
    "MapStore",
    "OnlineAttention",
    "Scan",
    "Scatter",
    "Sort",
    "Topk",
    "TopkV2",
    "WinogradFilter",
    "WinogradInput",
    "WinogradOutput",
    "Yield",
]
