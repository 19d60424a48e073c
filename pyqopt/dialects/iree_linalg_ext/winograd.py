"""The three transforms of a Winograd convolution."""

from pyqopt.dialects.iree_linalg_ext.base import RESULTS, LinalgExtOp, Shaped, operand_list
from pyqopt.ir import Attr, Operand, field
from pyqopt.syntax.codecs import INT, INTS


def _syntax(key: str) -> str:
    return f"""
        attr-dict `output_tile_size` `(` $output_tile_size `)` `kernel_size` `(` $kernel_size `)`
        `{key}` `(` $dimensions `)` {operand_list("ins", "source")} {operand_list("outs", "init")}
        {RESULTS}
    """


class _Transform(LinalgExtOp):
    source: Operand[Shaped]
    init: Operand[Shaped]
    output_tile_size: Attr[int] = field(INT)
    kernel_size: Attr[int] = field(INT)
    dimensions: Attr[tuple[int, ...]] = field(INTS, key="image_dimensions")
    syntax = _syntax("image_dimensions")

    def verify(self) -> None:
        super().verify()
        self.verify_same_element(self.source, self.init)


class WinogradInput(_Transform, name="iree_linalg_ext.winograd.input_transform"):
    """Takes the tiles of an image into the Winograd domain."""


class WinogradFilter(_Transform, name="iree_linalg_ext.winograd.filter_transform"):
    """Takes a filter into the Winograd domain."""

    dimensions: Attr[tuple[int, ...]] = field(INTS, key="kernel_dimensions")
    syntax = _syntax("kernel_dimensions")


class WinogradOutput(_Transform, name="iree_linalg_ext.winograd.output_transform"):
    """Takes tiles out of the Winograd domain, and joins them into an image."""
