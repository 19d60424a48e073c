"""The parts of the gpu dialect that kernels use: barriers, ids, address spaces and mappings."""

from collections.abc import Sequence
from typing import Any

from pyqopt import ir
from pyqopt.ir import Attr, Attribute, DialectAttr, IndexType, Op, Result, field, inferred, registry
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import INDEX_INT, SpelledCodec

PRIVATE, WORKGROUP, GLOBAL = (
    DialectAttr("gpu.address_space", f"<{space}>") for space in ("private", "workgroup", "global")
)

_AXES = ("x", "y", "z")
_MAPPING_IDS = (*_AXES, *(f"linear_dim_{number}" for number in range(10)))
_SPACES = ("global", "workgroup", "private", "constant")


def _declare_keyword_attribute(name: str, words: Sequence[str]) -> None:
    def parse_body(p: Parser) -> str:
        p.expect("<")
        word = p.keyword(*words)
        p.expect(">")
        return f"<{word}>"

    registry.body_parsers[f"#gpu.{name}"] = parse_body


for _name in ("block", "warpgroup", "warp", "thread", "lane"):
    _declare_keyword_attribute(_name, _MAPPING_IDS)
for _name in ("address_space", "memory_space"):
    _declare_keyword_attribute(_name, _SPACES)


class _Dimension(SpelledCodec):
    """`#gpu<dim x>`, or `#gpu.dim<x>` as later versions of MLIR spell it."""

    description = "a dimension, either 'x', 'y', or 'z'"

    def accepts(self, attribute: Attribute) -> bool:
        return any(
            attribute in (self.encode(axis), DialectAttr("gpu.dim", f"<{axis}>")) for axis in _AXES
        )

    def encode(self, value: str) -> Attribute:
        return DialectAttr("gpu", f"<dim {value}>")

    def decode(self, attribute: DialectAttr) -> str:
        return attribute.body[-2]

    def parse(self, p: Parser) -> str:
        return p.keyword(*_AXES)

    def print(self, value: Any, out: Printer) -> str:
        return f" {value}"


class GridIndex(Op, traits=[ir.Pure]):
    """The base of ops that give a position or an extent along one axis of the launch grid."""

    dimension: Attr[str] = field(_Dimension())
    upper_bound: Attr[int | None] = field(INDEX_INT, default=None)
    result: Result[IndexType] = inferred(ir.INDEX)
    syntax = "$dimension (`upper_bound` $upper_bound^)? attr-dict"

    def result_names(self) -> Sequence[str]:
        axis = self.properties.get("dimension")
        suffix = f"_{axis.body[-2:-1]}" if isinstance(axis, DialectAttr) else ""
        return (self.name.removeprefix("gpu.") + suffix,)


class ThreadId(GridIndex, name="gpu.thread_id"):
    """The position of this thread in its block."""


class BlockId(GridIndex, name="gpu.block_id"):
    """The position of this block in the grid."""


class BlockDim(GridIndex, name="gpu.block_dim"):
    """The number of threads in a block."""


class GridDim(GridIndex, name="gpu.grid_dim"):
    """The number of blocks in the grid."""


class Barrier(Op, name="gpu.barrier"):
    """Waits for all threads of the workgroup, and makes their writes visible.

    With `memfence [...]`, only writes to the listed address spaces are made visible.
    """

    address_spaces: Attr[ir.ArrayAttr | None] = field(default=None)
    syntax = "(`memfence` $address_spaces^)? attr-dict"
