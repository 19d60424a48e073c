"""Reading and writing single elements, and tensors made of them."""

from pyqopt import ir
from pyqopt.analysis.constants import (
    constant_int,
    constant_of,
    flat_position,
    has_scalar_constant,
    same_index,
)
from pyqopt.analysis.effects import is_effect_free, would_be_dead
from pyqopt.dialects import tensor
from pyqopt.ir import DenseAttr, FloatAttr, IntegerAttr, Op, SparseAttr, TensorType, Value
from pyqopt.ir.elements import stored_size
from pyqopt.rewrite import Folded, Rewriter, canonicalize, fold
from pyqopt.semantics.shared.static_sizes import with_constant_sizes
from pyqopt.semantics.tensor.canonicalize.common import replace_casting, resized_splat


def _sparse_element(constant: SparseAttr, indices: list[int | None]) -> ir.Attribute | None:
    values, rank = constant.values, len(indices)
    if not isinstance(values, DenseAttr) or not rank:
        return None
    listed = [each.value for each in constant.indices.elements()]
    for start in range(0, len(listed), rank):
        if listed[start : start + rank] == indices:
            return values.element(start // rank)
    return ir.scalar_attr(0, constant.type.element)


@fold.of(tensor.Extract)
def fold_extract(op: tensor.Extract) -> Folded:
    """The element of a constant or of from_elements; extract(insert(v, x, i), i) -> v."""
    source = op.tensor
    constant = constant_of(source) if has_scalar_constant(op.result.type) else None
    if isinstance(constant, DenseAttr) and constant.is_splat:
        return constant.element()
    match source.owner:
        case tensor.Insert(scalar=v, indices=at) if all(map(same_index, at, op.indices)):
            return v
    if constant is None and not isinstance(source.owner, tensor.FromElements):
        return None
    flat = flat_position(op.indices, source.type.shape)
    if flat is None:
        return None
    if isinstance(source.owner, tensor.FromElements):
        return source.owner.operands[flat]
    if isinstance(constant, SparseAttr):
        return _sparse_element(constant, [constant_int(index) for index in op.indices])
    return constant.element(flat) if isinstance(constant, DenseAttr) else None


@canonicalize.on(tensor.Extract)
def extract_before_cast(op: tensor.Extract, rw: Rewriter) -> None:
    """extract(cast(x)) -> extract(x); extract(index_cast(x)) -> index_cast(extract(x))."""
    match op.tensor.owner:
        case tensor.Cast(source=x) if isinstance(x.type, TensorType):
            rw.set_operand(op, 0, x)
        case Op(name="arith.index_cast", operands=[x]) as cast if isinstance(x.type, TensorType):
            element = rw.add(tensor.Extract(x, op.indices))
            rw.replace(op, cast.create([element], op.result_types))


@canonicalize.on(tensor.Extract)
def inline_generate(op: tensor.Extract, rw: Rewriter) -> None:
    """extract(generate(f), i) -> f(i), unless memory that f reads may have changed since."""
    generate = op.tensor.owner
    if not isinstance(generate, tensor.Generate) or not would_be_dead(generate):
        return
    if not is_effect_free(generate) and not _only_reads_between(generate, op):
        return
    body = generate.body.block
    mapping = dict(zip(body.arguments, op.indices, strict=True))
    for each in body.ops[:-1]:
        rw.clone(each, mapping)
    (element,) = body.terminator.operands
    rw.replace(op, mapping.get(element, element))


def _only_reads_between(first: Op, last: Op) -> bool:
    op = first.next if first.parent is last.parent else None
    while op is not None and op is not last and would_be_dead(op):
        op = op.next
    return op is last


@fold.of(tensor.Insert)
def fold_insert(op: tensor.Insert) -> Folded:
    """insert(c, splat of c) -> that splat."""
    dest, scalar = constant_of(op.dest), constant_of(op.scalar)
    if (
        isinstance(dest, DenseAttr)
        and dest.is_splat
        and isinstance(scalar, IntegerAttr | FloatAttr)
    ):
        return op.dest if dest.element() is scalar else None
    return None


def _element_bytes(value: Value) -> bytes | None:
    """A constant as dense data. A complex number has no constant op, but may be extracted."""
    constant = constant_of(value)
    if isinstance(constant, IntegerAttr | FloatAttr):
        return DenseAttr.of([constant], TensorType((), value.type)).data
    extract = value.owner
    if isinstance(extract, tensor.Extract) and isinstance(value.type, ir.ComplexType):
        whole, size = constant_of(extract.tensor), stored_size(value.type)
        flat = flat_position(extract.indices, extract.tensor.type.shape)
        if isinstance(whole, DenseAttr) and flat is not None:
            return whole.data if whole.is_splat else whole.data[flat * size : (flat + 1) * size]
    return None


@fold.of(tensor.FromElements)
def fold_from_elements(op: tensor.FromElements) -> Folded:
    """from_elements(constants) -> a constant."""
    type, data = op.result.type, []
    for element in op.operands:
        if (part := _element_bytes(element)) is None:
            return None
        data.append(part)
    is_number = ir.bit_width(type.element) or isinstance(type.element, ir.ComplexType)
    return DenseAttr(b"".join(data), type) if is_number else None


@fold.of(tensor.Splat)
def fold_splat(op: tensor.Splat) -> Folded:
    """splat(constant) -> a constant."""
    constant, type = constant_of(op.input), op.aggregate.type
    if isinstance(constant, IntegerAttr | FloatAttr) and type.is_static:
        return DenseAttr.of([constant], type)
    return None


@canonicalize.on(tensor.Generate)
def make_generate_static(op: tensor.Generate, rw: Rewriter) -> None:
    """generate(constant) -> cast(generate())."""
    if refined := with_constant_sizes(op.result.type, op.operands):
        new = tensor.Generate(*refined, op.body.take())
        replace_casting(rw, op, new.with_attributes(op.attributes))


@fold.of(tensor.Gather)
def fold_gather(op: tensor.Gather) -> Folded:
    """gather(splat constant) -> a splat constant."""
    return resized_splat(op.source, op.result.type)
