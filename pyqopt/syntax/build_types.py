"""Builders for the grammar's types."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from pyqopt import ir
from pyqopt.ir import DYNAMIC, Attribute, Type
from pyqopt.ir.floats import FLOAT_FORMATS
from pyqopt.ir.memref import is_memory_space
from pyqopt.syntax.lexer import COMMENT
from pyqopt.syntax.reader import Reader, rule

MAX_INTEGER_WIDTH = 2**24 - 1

_NUMBERS: Final = (ir.IntegerType, ir.IndexType, ir.FloatType)
_TENSOR_ELEMENTS: Final = (*_NUMBERS, ir.ComplexType, ir.VectorType, ir.DialectType)
_MEMREF_ELEMENTS: Final = (*_TENSOR_ELEMENTS, ir.MemRefType, ir.UnrankedMemRefType)
_DIMENSIONS = rf"{COMMENT}|(\[?)\s*([0-9]+|[?*])"

_MOST_WIDTH_DIGITS: Final = 9
_MOST_SIZE_DIGITS: Final = 19
"""Longer numbers are out of range, and are refused without the cost of converting them."""


@rule
def function_type(p: Reader, inputs: list[Type] | None, results: list[Type] | None) -> Type:
    return ir.FunctionType.intern(tuple(inputs or ()), tuple(results or ()))


@rule
def function_type_of_one(p: Reader, inputs: list[Type] | None, result: Type) -> Type:
    return ir.FunctionType.intern(tuple(inputs or ()), (result,))


@rule
def integer_type(p: Reader, token: int) -> Type:
    signedness, _, width = p.tokens[token].partition("i")
    if len(width) > _MOST_WIDTH_DIGITS or int(width) > MAX_INTEGER_WIDTH:
        raise p.error(f"integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits", token)
    return ir.IntegerType(int(width), signedness)


@rule
def float_type(p: Reader, token: int) -> Type:
    if p.tokens[token] not in FLOAT_FORMATS:
        raise p.error("expected non-function type", token)
    return ir.FloatType(p.tokens[token])


@rule
def index_type(p: Reader) -> Type:
    return ir.INDEX


@rule
def none_type(p: Reader) -> Type:
    return ir.NoneType()


@rule
def complex_type(p: Reader, element: Type) -> Type:
    if not isinstance(element, ir.IntegerType | ir.FloatType):
        raise p.error("invalid element type for complex", p.pos - 2)
    return ir.ComplexType(element)


@rule
def tuple_type(p: Reader, members: list[Type] | None) -> Type:
    return ir.TupleType(members or ())


@rule
def shaped_type(p: Reader, head: int, element: Type, parameters: list[Attribute] | None) -> Type:
    text = p.tokens[head]
    dimensions = _dimensions(text)
    shape = None
    if dimensions != ["*"]:
        shape = [_size(p, head, size.removeprefix("[")) for size in dimensions]
    scalable = [size.startswith("[") for size in dimensions]
    if text.startswith("vector"):
        return _vector_type(p, head, shape, element, scalable, parameters or ())
    if True in scalable:
        raise p.error("only a vector can have scalable dimensions", head)
    build = _tensor_type if text.startswith("tensor") else _memref_type
    return build(p, head, shape, element, parameters or ())


def _dimensions(head: str) -> list[str]:
    """The sizes after `tensor<` or its like; a scalable one begins with `[`."""
    if head[7:].replace("?", "").isalnum():
        return head[7:-1].split("x")
    return [bracket + size for bracket, size in re.findall(_DIMENSIONS, head[6:]) if size]


def _size(p: Reader, head: int, text: str) -> int:
    if text == "?":
        return DYNAMIC
    if text == "*" or len(text) > _MOST_SIZE_DIGITS or (size := int(text)) >= 2**63:
        raise p.error("invalid dimension", head)
    return size


def _vector_type(
    p: Reader,
    head: int,
    shape: list[int] | None,
    element: Type,
    scalable: list[bool],
    parameters: Sequence[Attribute],
) -> Type:
    if shape is None or any(size <= 0 for size in shape):
        raise p.error("vector types must have positive constant sizes", head)
    if parameters:
        raise p.error("expected '>' in vector type", head)
    if not isinstance(element, (*_NUMBERS, ir.DialectType)):
        raise p.error(f"vector elements must be int/index/float type but got '{element}'", head)
    return ir.VectorType(shape, element, scalable)


def _tensor_type(
    p: Reader, head: int, shape: list[int] | None, element: Type, parameters: Sequence[Attribute]
) -> Type:
    if not isinstance(element, _TENSOR_ELEMENTS):
        raise p.error("invalid tensor element type", head)
    if len(parameters) > 1:
        raise p.error("expected '>' in tensor type", head)
    if shape is not None:
        return ir.TensorType.intern(tuple(shape), element, parameters[0] if parameters else None)
    if parameters:
        raise p.error("cannot apply encoding to unranked tensor", head)
    return ir.UnrankedTensorType(element)


def _memref_type(
    p: Reader, head: int, shape: list[int] | None, element: Type, parameters: Sequence[Attribute]
) -> Type:
    if not isinstance(element, _MEMREF_ELEMENTS):
        raise p.error("invalid memref element type", head)
    if len(parameters) > 2:
        raise p.error("a memref has at most a layout and a memory space", head)
    layout = space = None
    for parameter in parameters:
        is_dialect_layout = isinstance(parameter, ir.DialectAttr) and len(parameters) == 2
        if isinstance(parameter, ir.AffineMap | ir.StridedLayout) or (
            is_dialect_layout and layout is None and space is None
        ):
            if space is not None:
                raise p.error("expected memory space to be last in memref type", head)
            layout = parameter
        elif space is not None:
            raise p.error("multiple memory spaces specified in memref type", head)
        elif is_memory_space(parameter):
            space = parameter
        else:
            raise p.error("unsupported memory space Attribute", head)
    if shape is None:
        if layout is not None:
            raise p.error("cannot have affine map for unranked memref type", head)
        return ir.UnrankedMemRefType(element, space)
    if isinstance(layout, ir.StridedLayout) and len(layout.strides) != len(shape):
        raise p.error("expected the number of strides to match the rank", head)
    if isinstance(layout, ir.AffineMap) and layout.num_dims != len(shape):
        raise p.error(
            "memref layout mismatch between rank and affine map: "
            f"{len(shape)} != {layout.num_dims}",
            head,
        )
    return ir.MemRefType(shape, element, layout, space)
