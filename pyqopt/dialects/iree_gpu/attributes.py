"""Lane mappings, and the matrix instructions that `iree_codegen.inner_tiled` names."""

import re
from typing import NamedTuple

from pyqopt.ir import Type
from pyqopt.syntax import AttrDef, parameter
from pyqopt.syntax.value_syntax import Keyword


class LaneId(AttrDef, name="iree_gpu.lane_id"):
    """Gives the iterations of a forall to the lanes of a subgroup."""

    dim: int
    syntax = "`<` $dim `>`"


class MmaShape(NamedTuple):
    """An instruction does `blocks` separate products of an m x k by a k x n matrix."""

    m: int
    n: int
    k: int
    blocks: int


class MmaLayout(AttrDef, name="iree_gpu.mma_layout"):
    """A matrix instruction, such as `MFMA_F32_16x16x4_F32`.

    With `col_major`, the lanes hold the accumulator transposed.
    """

    intrinsic: str = parameter(Keyword())
    col_major: bool = False
    syntax = "`<` $intrinsic (`,` `col_major` `=` $col_major^)? `>`"
    has_other_forms = True

    @property
    def shape(self) -> MmaShape | None:
        """None if the instruction's name does not give it."""
        found = re.search(r"_(\d+)x(\d+)x(\d+)(?:x(\d+)B)?_", self.intrinsic)
        return MmaShape(*map(int, found.groups("1"))) if found else None


class VirtualMmaLayout(MmaLayout, name="iree_gpu.virtual_mma_layout"):
    """Several matrix instructions that act as a larger one."""


class ScaledMmaLayout(AttrDef, name="iree_gpu.scaled_mma_layout"):
    """A matrix instruction that also takes a scale for each block of its inputs."""

    intrinsic: str = parameter(Keyword())
    lhs_elem_type: Type
    rhs_elem_type: Type
    acc_elem_type: Type
    col_major: bool = False
    syntax = "`<` struct(params) `>`"
    has_other_forms = True


class MmaSemantics(AttrDef, name="iree_gpu.mma_semantics"):
    """Whether a tile is one lane's share, and whether only its number of elements matters."""

    distributed: bool
    opaque: bool
    syntax = "`<` struct(params) `>`"
    has_other_forms = True
