"""The ops of IREE's iree_encoding dialect, which stand for a layout that is chosen later."""

from pyqopt import ir
from pyqopt.dialects.iree_tensor_ext import verify_dynamic_dims
from pyqopt.ir import IndexType, Op, Operand, Operands, Result, TensorType

_HEAD = """
    attr-dict $source (`encoding_dims` `{` $encoding_dims^ `}`)?
    `:` type($source) `->` type($result)
"""


def _verify_encoded(op: Op, plain: TensorType, encoded: TensorType) -> None:
    if plain.encoding is not None or encoded.encoding is None:
        raise op.error(f"expected an encoding in '{encoded}' and none in '{plain}'")
    if not ir.compatible_shapes(plain, encoded):
        raise op.error("expected to preserve the logical shape of the tensor")


class SetEncoding(Op, name="iree_encoding.set_encoding", traits=[ir.Pure]):
    """The same elements, in the layout of an encoding."""

    source: Operand[TensorType]
    encoding_dims: Operands[IndexType]
    result: Result[TensorType]
    syntax = _HEAD

    def verify(self) -> None:
        _verify_encoded(self, self.source.type, self.result.type)


class UnsetEncoding(Op, name="iree_encoding.unset_encoding", traits=[ir.Pure]):
    """The same elements, in the plain layout."""

    source: Operand[TensorType]
    result_dims: Operands[IndexType]
    encoding_dims: Operands[IndexType]
    result: Result[TensorType]
    syntax = f"{_HEAD} (`{{` $result_dims^ `}}`)?"

    def verify(self) -> None:
        _verify_encoded(self, self.result.type, self.source.type)
        verify_dynamic_dims(self, self.result.type, self.result_dims)
