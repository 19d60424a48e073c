"""The linalg dialect in other versions."""

from collections.abc import Iterable
from typing import Any

from pyqopt import ir
from pyqopt.dialects import linalg
from pyqopt.dialects.linalg import MEMOIZED_MAPS, element_of_operand, shape_of_operand
from pyqopt.dialects.linalg.generic import ITERATOR, ITERATORS
from pyqopt.dialects.linalg.matmul import Contraction, parse_maps
from pyqopt.dialects.linalg.named import Named, Pointwise
from pyqopt.dialects.linalg.payload import (
    BINARY_FN,
    ELEMENTWISE_KIND,
    TYPE_FN,
    UNARY,
    UNARY_FN,
    Payload,
)
from pyqopt.ir import Attr, Attribute, Block, Diagnostic, Op, Operands, Result, TensorType, field
from pyqopt.ir.field_checks import verify_alone
from pyqopt.syntax import Parser, Printer
from pyqopt.syntax.codecs import INT, INTS
from pyqopt.syntax.version_rules import (
    downgrades,
    forms,
    iree_spellings,
    not_in_19,
    synonyms,
    upgrades,
)
from pyqopt.versions.changes import former, printed_in_19_as, read_as
from pyqopt.versions.edits import (
    generic_variant,
    insert_before,
    integers_in,
    recast,
    replace,
    variant,
)


def _only_block(op: Op) -> Block | None:
    return op.regions[0].block if [len(each.blocks) for each in op.regions] == [1] else None


def _needs_generalizing(op: Op, what: str = "") -> Diagnostic:
    return not_in_19(op, what).hint(op.loc, "--linalg-generalize-named-ops would give it one")


@downgrades.of(
    "linalg.contract",
    "linalg.conv_2d_nchw_fchw_q",
    "linalg.conv_2d_nhwgc_gfhwc",
    "linalg.conv_2d_nhwgc_gfhwc_q",
)
def refuse_named(op: Op) -> None:
    raise _needs_generalizing(op)


# Tensors.


@upgrades.of(linalg.Pack.name, linalg.UnPack.name, newer=True)
def set_buffer_relayout_apart(op: Op) -> bool:
    """After MLIR 22 these ops also take memrefs, and then have no result."""
    types = op.operand_types[:2]
    if not isinstance(op, linalg.Relayout) or any(each.users for each in op.results):
        return False
    if len(types) < 2 or not all(isinstance(type, ir.MemRefType) for type in types):
        return False
    on_buffers = insert_before(op, op.on_buffers(*op.operands[:2]))
    op.erase()
    # Otherwise a fault in it would be reported as MLIR 22's complaint about memrefs.
    verify_alone(on_buffers)
    return True


@downgrades.of(linalg.Pack.name, linalg.UnPack.name)
def refuse_buffer_relayout(op: Op) -> None:
    if isinstance(op, linalg.BufferRelayout):
        raise not_in_19(op, "memrefs")


printed_in_19_as("linalg.pack", variant(linalg.Pack, "tensor.pack"))
printed_in_19_as("linalg.unpack", variant(linalg.UnPack, "tensor.unpack"))


class _AnySizes(ir.Codec):
    """Generic form has had several kinds of attribute for them."""

    def encode(self, value: Iterable[int]) -> Attribute:
        return INTS.encode(value)


class _InitTensor(Op):
    sizes: Operands[ir.IndexType]
    static_sizes: Attr[Attribute] = field(_AnySizes())
    result: Result[TensorType]
    syntax = "mixed($sizes, $static_sizes) attr-dict `:` type($result)"


@former("linalg.init_tensor", _InitTensor)
def to_empty(op: _InitTensor) -> None:
    shape = [ir.DYNAMIC if size == -1 else size for size in integers_in(op.static_sizes) or ()]
    if tuple(shape) != op.result.type.shape:
        raise op.error(f"has sizes that do not match its type '{op.result.type}'")
    replace(op, ir.op_class("tensor.empty").create(op.sizes, op.result_types))


# Bodies.


@upgrades.of(linalg.Generic.name)
def parse_iterator_strings(op: linalg.Generic) -> bool:
    written = op.properties.get("iterator_types")
    if not isinstance(written, ir.ArrayAttr) or ITERATORS.accepts(written):
        return False
    kinds = [item.value if isinstance(item, ir.StringAttr) else "" for item in written.items]
    if not set(kinds) <= set(ITERATOR.cases):
        return False
    op.iterators = tuple(kinds)
    return True


@upgrades.of(linalg.Fill.name)
def cast_before_fill(op: linalg.Fill) -> bool:
    """Up to MLIR 21 a fill converts its value, as a signed number, to the element type."""
    body = _only_block(op)
    if op.segments != (1, 1) or len(op.operands) != 2 or body is None:
        return False
    if op.result_types != [op.init.type] * isinstance(op.init.type, TensorType):
        return False
    types = [op.value.type, element_of_operand(op.init.type)]
    if types[0] is types[1] or body.argument_types != types:
        return False
    payload = Payload(types)
    payload.finish(payload.cast(0, types[1]))
    if payload.warnings:
        return False
    conversion = payload.build(op.loc).block
    conversion.arguments[0].replace_all_uses(op.value)
    for step in conversion.ops[:-1]:
        insert_before(op, step.detach())
    replace(op, linalg.fill(conversion.terminator.operands[0], op.init))
    conversion.terminator.erase()
    return True


@upgrades.of(linalg.Map.name)
def add_init_argument(op: linalg.Map) -> bool:
    """Up to MLIR 21 the body has arguments only for the inputs."""
    body = _only_block(op)
    if body is None or len(body.arguments) != len(op.operands) - 1:
        return False
    body.add_argument(element_of_operand(op.operands[-1].type), op.loc)
    return True


_MAP_19 = variant(linalg.Map, short_operands=property(lambda op: op.body.arguments))


@downgrades.of(linalg.Map.name)
def drop_init_argument(op: linalg.Map) -> None:
    if op.payload_reads(op.num_inputs):
        raise _needs_generalizing(op, "a body that reads the init")
    op.body.block.erase_argument(op.num_inputs)
    recast(op, _MAP_19)


# Matmuls.

_UNSIGNED = TYPE_FN.encode("cast_unsigned")


class _UnsignedMatmul(linalg.Matmul):
    def compute(self, payload: Payload) -> int:
        return payload.multiply_accumulate("cast_unsigned")


@former("linalg.matmul_unsigned", _UnsignedMatmul)
def to_matmul(op: _UnsignedMatmul) -> None:
    recast(op, linalg.Matmul).cast = "cast_unsigned"


_WITHOUT_MAPS = {
    each.name: variant(each, has_default_maps=True)
    for each in (linalg.Matmul, linalg.BatchMatmul, linalg.BatchReduceMatmul)
}


@downgrades.of(*_WITHOUT_MAPS)
def name_the_maps(op: Contraction) -> None:
    """MLIR 19 has an op for each transposition, and only the unbatched ones have `cast`."""
    if op.name != linalg.Matmul.name and op.properties.pop("cast", None) is _UNSIGNED:
        raise _needs_generalizing(op, "an unsigned cast")
    op.attributes.pop(MEMOIZED_MAPS, None)
    renamed: Op
    lhs, _, init = map(element_of_operand, op.operand_types)
    if not op.has_default_maps:
        renamed = recast(op, _transposed_class(op))
    elif isinstance(op, linalg.BatchReduceMatmul) and lhs is not init:
        # The body that MLIR 19 implies in custom form does not cast the first input.
        renamed = recast(op, generic_variant(linalg.BatchReduceMatmul))
    else:
        renamed = recast(op, _WITHOUT_MAPS[op.name])
    del renamed.properties["indexing_maps"]


def _transposed_class(op: Contraction) -> type[Op]:
    for side in "ab":
        op_class = ir.op_class(f"{op.name}_transpose_{side}")
        if issubclass(op_class, Named) and op_class.create().indexing_maps == op.maps:
            return op_class
    raise _needs_generalizing(op, "these indexing maps")


# Elementwise functions.


class _Elemwise(Pointwise):
    """Up to MLIR 20: applies `fun` to inputs of any rank and type, cast to the init's."""

    fun: Attr[str] = field(UNARY_FN, default="exp")
    cast: Attr[str] = field(TYPE_FN, default="cast_signed")

    @property
    def function(self) -> str:
        """On floats, the unsigned extrema were the signed ones."""
        is_float = isinstance(element_of_operand(self.operands[-1].type), ir.FloatType)
        is_extremum = self.fun.startswith(("max", "min"))
        return self.fun.replace("unsigned", "signed") if is_float and is_extremum else self.fun

    def compute(self, payload: Payload) -> int:
        type = payload.types[self.arity]
        inputs = [payload.cast(each, type, self.cast) for each in range(self.arity)]
        return payload.apply(self.function, *inputs)


class _ElemwiseBinary(_Elemwise):
    fun: Attr[str] = field(BINARY_FN, default="add")
    fixed_inputs = 2


def _is_uniform(op: Op) -> bool:
    """Whether all operands are shaped, with one rank and one element type."""
    types = op.operand_types
    kinds = {(len(shape_of_operand(type)), element_of_operand(type)) for type in types}
    return len(kinds) == 1 and all(type is not element_of_operand(type) for type in types)


def _to_elementwise(op: _Elemwise) -> None:
    """`linalg.elementwise` neither casts nor takes scalars; a generic op does the rest."""
    op.verify()
    if _is_uniform(op):
        fields = op.ins, op.outs, op.function, op.indexing_maps
        replace(op, linalg.Elementwise(*fields, outputs=op.result_types, body=op.body.take()))
    else:
        loops = op.ins, op.outs, op.indexing_maps, op.iterator_types
        replace(op, linalg.Generic(*loops, outputs=op.result_types, body=op.body.take()))


_ELEMWISE = {"linalg.elemwise_unary": _Elemwise, "linalg.elemwise_binary": _ElemwiseBinary}
_ELEMWISE_BY_ARITY = {each.fixed_inputs: variant(each, name) for name, each in _ELEMWISE.items()}
for _name, _declaration in _ELEMWISE.items():
    former(_name, _declaration)(_to_elementwise)


@downgrades.of(linalg.Elementwise.name)
def to_elemwise(op: linalg.Elementwise) -> None:
    kind, old_class = op.kind, _ELEMWISE_BY_ARITY.get(op.arity)
    if kind in _NEWER_KINDS:
        raise _needs_generalizing(op, f"the kind '{kind}'")
    if not all(map.is_identity for map in op.indexing_maps):
        raise _needs_generalizing(op, "these indexing maps")
    if old_class is not None and not _is_uniform(op):
        raise _needs_generalizing(op, "operands of several types")
    op.properties.clear()
    if old_class is None:
        recast(op, ir.op_class("linalg.select"))
    else:
        recast(op, old_class).properties["fun"] = old_class.schema.fields["fun"].codec.encode(kind)


_NEWER_KINDS = "sin cos tan acos acosh asin asinh atan atanh log10 log1p log2".split()
"""Each is the op of the same name in the math dialect."""

synonyms.of(ELEMENTWISE_KIND.name, newer=True)({kind: kind for kind in _NEWER_KINDS})


class _BareKind(linalg.Elementwise):
    """After MLIR 22: `linalg.elementwise <add>`."""

    @property
    def arity(self) -> int:
        return 1 if self.kind in _NEWER_KINDS else super().arity

    def compute(self, payload: Payload) -> int:
        if self.kind in _NEWER_KINDS:
            return payload.step(f"math.{self.kind}", payload.types[0], 0)
        return super().compute(payload)

    @classmethod
    def parse_prefix(cls, p: Parser) -> dict[str, Attribute]:
        p.expect("<")
        kind = p.keyword(*ELEMENTWISE_KIND.cases, *_NEWER_KINDS)
        p.expect(">")
        return {"kind": ELEMENTWISE_KIND.attribute(kind)} | parse_maps(p)

    def print_prefix(self, out: Printer) -> str:
        return super().print_prefix(out).replace(f"kind=#{ELEMENTWISE_KIND.name}", "", 1)


read_as(linalg.Elementwise.name, _BareKind, newer=True)


@upgrades.of(linalg.Elementwise.name, newer=True)
def spell_kind(op: linalg.Elementwise) -> bool:
    """A function that MLIR 22 has no kind for stays as it was written."""
    kind = op.properties.get("kind")
    is_newer = kind is not None and ELEMENTWISE_KIND.accepts(kind) and op.kind in _NEWER_KINDS
    if is_newer == isinstance(op, _BareKind):
        return False
    recast(op, _BareKind if is_newer else linalg.Elementwise)
    return True


@iree_spellings.of(linalg.Elementwise.name)
def write_bare_kind(op: linalg.Elementwise) -> None:
    recast(op, _BareKind)


_KINDS_OF_NAMED_OPS = {
    f"linalg.{name}": {"max": "max_signed", "min": "min_signed"}.get(name, name)
    for name in (*UNARY, *"add sub mul div div_unsigned max min powf select".split())
}


@iree_spellings.of(*_KINDS_OF_NAMED_OPS)
def name_kind(op: Named) -> None:
    """IREE has no `linalg.add` or its like. `linalg.elementwise` takes no scalars."""
    op.attributes.pop(MEMOIZED_MAPS, None)
    rest: dict[str, Any] = {"outputs": op.result_types, "body": op.body.take()}
    if all(map.is_identity for map in op.indexing_maps) and all(
        isinstance(type, ir.ShapedType) for type in op.operand_types
    ):
        kind = _KINDS_OF_NAMED_OPS[op.name]
        replace(op, _BareKind(op.ins, op.outs, kind, op.indexing_maps, **rest))
    else:
        replace(op, linalg.Generic(op.ins, op.outs, op.indexing_maps, op.iterator_types, **rest))


@iree_spellings.of(
    *(f"linalg.{name}_transpose_{side}" for name in ("matmul", "batch_matmul") for side in "ab")
)
def transpose_by_maps(op: Named) -> None:
    op.attributes.pop(MEMOIZED_MAPS, None)
    op.properties["indexing_maps"] = ir.ArrayAttr(op.indexing_maps)
    recast(op, ir.op_class(op.name.partition("_transpose")[0]))


# Up to MLIR 21 an unsigned pooling of floats is the signed one.

_UNSIGNED_POOLS = [
    f"linalg.pooling_{layout}_{kind}_unsigned"
    for layout in ("nwc", "nhwc")
    for kind in ("max", "min")
]

for _name in _UNSIGNED_POOLS:

    @forms.of(_name)
    def parse_float_pooling(p: Parser, name: str = _name) -> Op:
        signed: Any = ir.op_class(name.removesuffix("_unsigned"))
        op: Op = signed.parse(p)
        if not isinstance(element_of_operand(op.operands[0].type), ir.FloatType):
            op.erase()
            raise p.error("expected floats")
        return op


# Up to MLIR 20 the Winograd transforms have two numbers in place of `fmr`.


def _winograd_numbers(op_class: Any) -> None:
    fields = {"m": field(INT), "r": field(INT)}
    syntax = op_class.syntax.replace("`fmr` `(` $fmr `)`", "`m` `(` $m `)` `r` `(` $r `)`")
    annotations = dict.fromkeys(fields, Attr)
    old_class = variant(op_class, syntax=syntax, __annotations__=annotations, **fields)
    sizes = op_class.schema.fields["fmr"].codec
    read_as(op_class.name, old_class)

    @upgrades.of(op_class.name)
    def name_the_numbers(op: Op) -> bool:
        numbers = [op.get_attr(key) for key in fields]
        case = "_".join(["F", *[str(getattr(each, "value", "")) for each in numbers]])
        if case not in sizes.cases or "fmr" in op.properties:
            return False
        for key in fields:
            op.properties.pop(key, None)
            op.attributes.pop(key, None)
        recast(op, op_class).properties["fmr"] = sizes.encode(case)
        return True

    @downgrades.of(op_class.name)
    def spell_the_numbers(op: Any) -> None:
        numbers = [INT.encode(int(each)) for each in op.fmr.split("_")[1:]]
        op.properties = dict(zip(fields, numbers, strict=True))
        recast(op, old_class)


for _step in ("filter", "input", "output"):
    _winograd_numbers(ir.op_class(f"linalg.winograd_{_step}_transform"))
