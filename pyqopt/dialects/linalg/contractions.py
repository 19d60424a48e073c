"""The batched matmuls, and the general contraction."""

from pyqopt import ir
from pyqopt.dialects.linalg.indexing import Maps
from pyqopt.dialects.linalg.matmul import Contraction, parse_maps, projections
from pyqopt.dialects.linalg.structured import MAPS, PARALLEL, REDUCTION
from pyqopt.ir import AffineMap, Attr, Attribute, Diagnostic, field
from pyqopt.syntax import Parser

_B, _M, _N, _K = range(4)
_BROADCASTS = [(_K,), (_B, _K), (_M, _K)], [(_K,), (_B, _K), (_K, _N)]
"""The loops that may index the left and the right input, if it has fewer than three."""


class _Batched(Contraction):
    def verify_maps(self) -> None:
        plain: Maps = self.schema.fields["maps"].default
        for side in (0, 1):
            self._verify_input(self.maps[side], plain[side], _BROADCASTS[side])
        found, expected = self.maps[2].results, plain[2].results
        if len(found) != len(expected):
            raise self.error(f"expects {len(expected)} dims, but got ({len(found)}).")
        if found != expected:
            raise self.error("Invalid output map result dimension.")

    def _verify_input(
        self, map: AffineMap, plain: AffineMap, broadcasts: list[tuple[int, ...]]
    ) -> None:
        if not map.used_dims <= plain.used_dims:
            raise self.error(
                "Unexpected result dim expression (outside the set of default result dims)."
            )
        if len(map.results) > 3:
            raise self.error("no. of result dim expressions exceeds 3.")
        if len(map.results) < 3:
            if map.dim_positions not in broadcasts:
                raise self.error("Invalid broadcast requested.")
        elif ir.AffineDim(_B) not in map.results[0].walk():
            raise self.error("Invalid batch dimension expression.")


class BatchMatmul(_Batched, name="linalg.batch_matmul"):
    """A matmul for each index of a leading dimension."""

    maps: Attr[Maps] = field(
        MAPS, key="indexing_maps", default=projections("bmnk", "bmk", "bkn", "bmn"), stored=True
    )

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return PARALLEL, PARALLEL, PARALLEL, REDUCTION


class BatchReduceMatmul(_Batched, name="linalg.batch_reduce_matmul"):
    """Adds a batch of matrix products to one matrix."""

    maps: Attr[Maps] = field(
        MAPS, key="indexing_maps", default=projections("bmnk", "bmk", "bkn", "mn"), stored=True
    )

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return REDUCTION, PARALLEL, PARALLEL, REDUCTION


class Contract(Contraction, name="linalg.contract"):
    """Multiplies two operands, and sums over the loops that do not index the init."""

    maps: Attr[Maps] = field(MAPS, key="indexing_maps")

    @classmethod
    def parse_prefix(cls, p: Parser) -> dict[str, Attribute]:
        if p.token != "indexing_maps":
            raise p.error("expected 'indexing_maps' attribute")
        return parse_maps(p)

    def verify_maps(self) -> None:
        for map, type in zip(self.maps, self.operand_types, strict=True):
            self._verify_map(map, type)
        lhs, rhs, output = (map.used_dims for map in self.maps)
        for loop in range(self.maps[0].num_dims):
            subject = f"iteration space dim at index {loop}"
            if loop not in lhs | rhs | output:
                raise Diagnostic(self.loc, f"{subject} not used to access any operand")
            if loop in (lhs ^ rhs) - output:
                raise Diagnostic(
                    self.loc,
                    f"{subject} is neither a contracting dim nor of parallel iteration type",
                )
        if not (lhs & rhs) - output:
            raise Diagnostic(self.loc, "'indexing_maps' do not specify a contracting dimension")

    def _verify_map(self, map: AffineMap, type: ir.Type) -> None:
        if not map.is_projected_permutation:
            fault = "provided affine_map is not a projected permutation"
        elif isinstance(type, ir.ShapedType) and type.rank != len(map.results):
            fault = "ranks of shaped operand and results of corresponding affine_map differ"
        elif not isinstance(type, ir.ShapedType) and map.results:
            fault = "affine_map specifies shaped access while operand has non-shaped type"
        elif map.num_dims != self.maps[0].num_dims:
            fault = "iteration spaces of provided affine_maps differ"
        else:
            return
        raise Diagnostic(self.loc, fault)
