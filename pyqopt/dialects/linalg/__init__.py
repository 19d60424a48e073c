"""The linalg dialect: structured ops on tensors and buffers.

Only the commonest ops are declared at import. The others load when they are first named, in the
IR or as an attribute of this module.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from pyqopt.dialects.linalg.generic import Generic
from pyqopt.dialects.linalg.matmul import Matmul
from pyqopt.dialects.linalg.named import MEMOIZED_MAPS, Copy, Fill, Named, copy, fill
from pyqopt.dialects.linalg.structured import (
    PARALLEL,
    REDUCTION,
    Index,
    Structured,
    Yield,
    element_of_operand,
    shape_of_operand,
)
from pyqopt.ir.dialect import dialects

if TYPE_CHECKING:
    from pyqopt.dialects.linalg.aggregates import (
        Softmax,
        WinogradFilterTransform,
        WinogradInputTransform,
        WinogradOutputTransform,
    )
    from pyqopt.dialects.linalg.contractions import BatchMatmul, BatchReduceMatmul, Contract
    from pyqopt.dialects.linalg.elementwise import Elementwise
    from pyqopt.dialects.linalg.primitives import Broadcast, Map, Reduce, Transpose
    from pyqopt.dialects.linalg.queries import is_contraction, is_convolution, is_elementwise
    from pyqopt.dialects.linalg.relayout import (
        BufferPack,
        BufferRelayout,
        BufferUnPack,
        Pack,
        Packing,
        Relayout,
        TiledLayout,
        UnPack,
        UnPacking,
    )

__all__ = [
    "MEMOIZED_MAPS",
    "PARALLEL",
    "REDUCTION",
    "BatchMatmul",
    "BatchReduceMatmul",
    "Broadcast",
    "Contract",
    "Copy",
    "Elementwise",
    "Fill",
    "Generic",
    "Index",
    "Map",
    "Matmul",
    "Named",
    "BufferPack",
    "BufferRelayout",
    "BufferUnPack",
    "Pack",
    "Packing",
    "TiledLayout",
    "UnPacking",
    "Reduce",
    "Relayout",
    "Softmax",
    "Structured",
    "Transpose",
    "UnPack",
    "WinogradFilterTransform",
    "WinogradInputTransform",
    "WinogradOutputTransform",
    "Yield",
    "copy",
    "element_of_operand",
    "fill",
    "is_contraction",
    "is_convolution",
    "is_elementwise",
    "shape_of_operand",
]

_ON_DEMAND = {
    "aggregates": "softmax winograd_filter_transform winograd_input_transform "
    "winograd_output_transform",
    "contractions": "batch_matmul batch_reduce_matmul contract",
    "elementwise": "elementwise",
    "primitives": "broadcast map reduce transpose",
    "queries": "is_contraction is_convolution is_elementwise",
    "relayout": (
        "bufferpack bufferrelayout bufferunpack pack packing relayout tiledlayout unpack unpacking"
    ),
}
"""Each module that loads late, and what it defines. Any other op is a row of `table`."""


def _squeezed(name: str) -> str:
    """What a class's name and its op's name have in common."""
    return name.replace("_", "").lower()


def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")


def _home(name: str) -> ModuleType | None:
    """The module that defines an op or function, if it is not a row of the table."""
    for module, names in _ON_DEMAND.items():
        if _squeezed(name) in _squeezed(names).split():
            return _module(module)
    return None


def _declare(op_name: str | None) -> None:
    if op_name is None:
        for module in _ON_DEMAND:
            _module(module)
        for row in _module("table").ROWS:
            _module("table").declare(row)
    elif _home(mnemonic := op_name.partition(".")[2]) is None:
        _module("table").declare(mnemonic)


def __getattr__(name: str) -> Any:
    found = getattr(_home(name), name, None)
    if found is None and name[0].isupper():
        table = _module("table")
        rows = (row for row in table.ROWS if _squeezed(row) == name.lower())
        found = table.declare(next(rows, ""))
    if found is None:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    globals()[name] = found
    return found


dialects["linalg"].declare_on_demand = _declare
