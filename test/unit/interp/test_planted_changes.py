"""A table of changes that the check must catch, and of correct rewrites that it must not blame.

Each entry is one text for both versions: `{{old|new}}` marks where they differ.
"""

import re

import pytest

from pyqopt.interp import Settings
from pyqopt.interp.calls import as_module, find_function
from pyqopt.interp.check.subject import Subject

INDICES = " ".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1))


def function(arguments, result, body, **names):
    """`$T` in any part stands for `names["T"]`. The function returns `%r`."""
    ending = f"-> {result} {{ {body} return %r : {result} }}" if result else f"{{ {body} return }}"
    text = f"func.func @f({arguments}) {ending}"
    for name, value in names.items():
        text = text.replace(f"${name}", str(value))
    return text


def scalar(type, body, result=None):
    return function("%x: $T, %y: $T", result or type, body, T=type)


def threshold(type, compare, constant, before=""):
    operand = "%v" if before else "%x"
    body = f"{before} %c = arith.constant {constant} : $T %r = arith.{compare}, {operand}, %c : $T"
    return scalar(type, body, "i1")


def layer(type, k, body):
    """`%a` is 4 by k, `%b` is k by 4, and `%zero` and `%bias` are 4 by 4."""
    return function(
        "%a: tensor<4x$Kx$E>, %b: tensor<$Kx4x$E>, %bias: $R",
        "$R",
        "%zero = arith.constant dense<0.0> : $R " + body,
        R="tensor<4x4x$E>",
        K=k,
        E=type,
    )


def matmul(name, init, a="%a", b="%b", k="$K"):
    return (
        f"{name} = linalg.matmul ins({a}, {b} : tensor<4x{k}x$E>, tensor<{k}x4x$E>) "
        f"outs({init} : $R) -> $R "
    )


def part(name, init, start, k):
    """The product over `k` of the inner dimension, from `start` on."""
    return (
        f"{name}a = tensor.extract_slice %a[0, {start}] [4, {k}] [1, 1] "
        f": tensor<4x$Kx$E> to tensor<4x{k}x$E> "
        f"{name}b = tensor.extract_slice %b[{start}, 0] [{k}, 4] [1, 1] "
        f": tensor<$Kx4x$E> to tensor<{k}x4x$E> " + matmul(name, init, f"{name}a", f"{name}b", k)
    )


def split_k(type, k, second=None, tail="%r = arith.addf %m, %bias : $R", result="%m"):
    halves = part("%p", "%zero", 0, k // 2) + part("%q", "%zero", k // 2, second or k // 2)
    halves += f"{result} = arith.addf %p, %q : $R"
    return layer(type, k, f"{{{{{matmul(result, '%zero')}|{halves}}}}} {tail}")


def dropped_bias(type, k):
    return layer(type, k, matmul("%m", "%zero") + "%r = arith.addf %m, {{%bias|%zero}} : $R")


def total(type, size, new, op="addf", start="0.0"):
    """A reduction of all of `%x`, which becomes `new`."""
    old = "%r = linalg.reduce { arith.$O } ins(%x : $X) outs(%z : tensor<$E>) dimensions = [0]"
    body = f"%z = arith.constant dense<{start}> : tensor<$E> {{{{{old}|{new}}}}}"
    return function("%x: $X", "tensor<$E>", body, X=f"tensor<{size}x$E>", E=type, O=op)


def split_total(type, rows, columns, op="addf", start="0.0", partial_start=None):
    new = f"""%t = tensor.expand_shape %x [[0, 1]] output_shape [{rows}, {columns}]
      : $X into tensor<{rows}x{columns}x$E>
    %zs = arith.constant dense<{partial_start or start}> : tensor<{columns}x$E>
    %p = linalg.reduce {{ arith.$O }} ins(%t : tensor<{rows}x{columns}x$E>)
      outs(%zs : tensor<{columns}x$E>) dimensions = [0]
    %r = linalg.reduce {{ arith.$O }} ins(%p : tensor<{columns}x$E>)
      outs(%z : tensor<$E>) dimensions = [0]"""
    return total(type, rows * columns, new, op, start)


def tiled(tile, step=None, upper="%n", size="affine.min $M(%i)[%n]"):
    """A dynamic negation that becomes a loop over tiles."""
    loop = f"""%step = arith.constant {step or tile} : index
    %whole = affine.apply affine_map<()[n] -> (n floordiv {tile} * {tile})>()[%n]
    %r = scf.for %i = %c0 to {upper} step %step iter_args(%t = %x) -> $T {{
      %size = {size}
      %s = tensor.extract_slice %x[%i] [%size] [1] : $T to $T
      %v = arith.negf %s : $T
      %u = tensor.insert_slice %v into %t[%i] [%size] [1] : $T into $T
      scf.yield %u : $T
    }}"""
    body = f"{INDICES} %n = tensor.dim %x, %c0 : $T {{{{%r = arith.negf %x : $T|{loop} }}}}"
    bound = f"affine_map<(i)[n] -> ({tile}, n - i)>"
    return function("%x: $T", "$T", body, M=bound, T="tensor<?xf32>")


def over_buffer(body, lower="%c0", upper="%n"):
    loop = f"""{INDICES} %n = memref.dim %x, %c0 : $M %last = arith.subi %n, %c1 : index
    scf.for %i = {lower} to {upper} step %c1 {{ %v = memref.load %x[%i] : $M {body} }}"""
    return function("%x: $M, %y: i32", None, loop, M="memref<?xi32>")


def padded(op, value):
    """A reduction of five elements that becomes one of eight."""
    new = f"""%fill = arith.constant {value} : $E
    %p = tensor.pad %x low[0] high[3] {{ ^bb0(%i: index): tensor.yield %fill : $E }}
      : $X to tensor<8x$E>
    %r = linalg.reduce {{ arith.$O }} ins(%p : tensor<8x$E>) outs(%z : tensor<$E>) dimensions = [0]
    """
    return total("f32", 5, new, op, "0xFF800000" if op == "maximumf" else "0.0")


def softmax(shift="%top", type="f32"):
    def folded(name, op, source, start):
        return f"""{name}0 = arith.constant dense<{start}> : tensor<$E>
        {name}1 = linalg.reduce {{ arith.{op} }} ins({source} : $T) outs({name}0 : tensor<$E>)
          dimensions = [0]
        {name} = linalg.broadcast ins({name}1 : tensor<$E>) outs(%x : $T) dimensions = [0] """

    new = f"""{folded("%top", "maxnumf", "%x", "0x7FC00000" if type == "f32" else "0x7E00")}
    %none = arith.constant dense<0.0> : $T %one = arith.constant dense<1.0> : $T
    %d = arith.subf %x, {shift} : $T %e = math.exp %d : $T {folded("%sum", "addf", "%e", "0.0")}
    %inverse = arith.divf %one, %sum : $T %r = arith.mulf %e, %inverse : $T"""
    old = "%r = linalg.softmax dimension(0) ins(%x : $T) outs(%x : $T) -> $T"
    return function("%x: $T", "$T", f"{{{{{old}|{new}}}}}", T="tensor<24x$E>", E=type)


STATE = 'memref.global "private" @g : memref<i32> = dense<0> '
GET = "%g = memref.get_global @g : memref<i32> "
LOAD = "%v = memref.load %g[] : memref<i32> "
RELU = "%positive = arith.cmpf ogt, %m, %zero : $R %r = arith.select %positive, %m, %zero "
RELU += ": tensor<4x4xi1>, $R"

PLANTED = {
    "slt to sle": scalar("i32", "%r = arith.cmpi {{slt|sle}}, %x, %y : $T", "i1"),
    "olt to ole": scalar("f32", "%r = arith.cmpf {{olt|ole}}, %x, %y : $T", "i1"),
    "ordered to unordered": scalar("f64", "%r = arith.cmpf {{olt|ult}}, %x, %y : $T", "i1"),
    "slt to ult": scalar("i64", "%r = arith.cmpi {{slt|ult}}, %x, %y : $T", "i1"),
    "maximumf to maxnumf": scalar("f32", "%r = arith.{{maximumf|maxnumf}} %x, %y : $T"),
    "minnumf to minimumf": scalar("bf16", "%r = arith.{{minnumf|minimumf}} %x, %y : $T"),
    "nsw on an addition": scalar("i32", "%r = arith.addi %x, %y {{|overflow<nsw>}} : $T"),
    "nsw on an increment": scalar(
        "i64", "%c = arith.constant 1 : $T %r = arith.addi %x, %c {{|overflow<nsw>}} : $T"
    ),
    "nsw on indices": scalar("index", "%r = arith.muli %x, %y {{|overflow<nsw>}} : $T"),
    "nuw on a subtraction": scalar("i16", "%r = arith.subi %x, %y {{|overflow<nuw>}} : $T"),
    "added nnan": scalar("f32", "%r = arith.addf %x, %y {{|fastmath<nnan>}} : $T"),
    "moved integer threshold": threshold("i32", "cmpi sgt", "{{1000|1001}}"),
    "moved float threshold": threshold("f32", "cmpf ogt", "{{20.0|20.001}}"),
    "closed float threshold": threshold("f64", "cmpf {{ogt|oge}}", "0.3"),
    "threshold after a sum": threshold(
        "i32",
        "cmpi {{slt|sle}}",
        "500",
        "%k = arith.constant 37 : $T %v = arith.addi %x, %k : $T",
    ),
    "new special case": scalar(
        "i32",
        """%s = arith.addi %x, %y : $T {{%r = arith.ori %s, %s : $T|%c = arith.constant 4242 : $T
        %is = arith.cmpi eq, %x, %c : $T %r = arith.select %is, %y, %s : $T}}""",
    ),
    "moved clamp in a tensor": function(
        "%x: $T",
        "$T",
        "%c = arith.constant dense<[6.0, {{60.0|61.0}}, 6.0]> : $T %r = arith.minimumf %x, %c : $T",
        T="tensor<3xf32>",
    ),
    "divsi to divui": scalar("i32", "%r = arith.{{divsi|divui}} %x, %y : $T"),
    "divsi to a shift": scalar(
        "i32", "%c = arith.constant {{8|3}} : $T %r = arith.{{divsi|shrsi}} %x, %c : $T"
    ),
    "extsi to extui": scalar("i8", "%r = arith.{{extsi|extui}} %x : $T to i32", "i32"),
    "uitofp to sitofp": scalar("i32", "%r = arith.{{uitofp|sitofp}} %x : $T to f32", "f32"),
    "narrowed integer": scalar(
        "i64",
        "%n = arith.trunci %x : $T to {{i48|i32}} %r = arith.extsi %n : {{i48|i32}} to $T",
    ),
    "round to roundeven": scalar("f32", "%r = math.{{round|roundeven}} %x : $T"),
    "negation as a subtraction": scalar(
        "f32", "%z = arith.constant 0.0 : $T %r = {{arith.negf|arith.subf %z,}} %x : $T"
    ),
    "reciprocal without a flag": scalar(
        "f32", "%c = arith.constant {{10.0|0.1}} : $T %r = arith.{{divf|mulf}} %x, %c : $T"
    ),
    "fused without a flag": scalar(
        "f32",
        "%p = arith.mulf %x, %x : $T %r = {{arith.addf %p, %y|math.fma %x, %x, %y}} : $T",
    ),
    "exact result beside a library function": function(
        "%x: f32",
        "tensor<2xf32>",
        """%c = arith.constant {{0.1|0.10000001}} : f32 %p = arith.mulf %x, %c : f32
        %e = math.exp %x : f32 %r = tensor.from_elements %p, %e : tensor<2xf32>""",
    ),
    "f64 result beside an f16 function": function(
        "%x: f64, %h: f16",
        "tensor<2xf64>",
        """%c = arith.constant {{1.0|1.000001}} : f64 %t = math.tanh %x : f64
        %p = arith.mulf %t, %c : f64 %e = math.exp %h : f16 %w = arith.extf %e : f16 to f64
        %r = tensor.from_elements %p, %w : tensor<2xf64>""",
    ),
    "small result scaled": scalar(
        "f32",
        "%c = arith.constant {{1.0e-6|2.0e-6}} : $T %t = math.tanh %x : $T "
        "%r = arith.mulf %t, %c : $T",
    ),
    "epsilon dropped": scalar(
        "f32",
        "%c = arith.constant {{1.0e-5|0.0}} : $T %s = arith.mulf %x, %x : $T "
        "%v = arith.addf %s, %c : $T %r = math.rsqrt %v : $T",
    ),
    "bias dropped from an f16 matmul": dropped_bias("f16", 512),
    "bias dropped from a bf16 matmul": dropped_bias("bf16", 1024),
    "init dropped from an f16 matmul": layer("f16", 256, matmul("%r", "{{%bias|%zero}}")),
    "bias added in both halves": layer(
        "f16",
        128,
        f"{{{{{matmul('%r', '%bias')}|{part('%p', '%bias', 0, 64)}{part('%q', '%bias', 64, 64)}"
        "%r = arith.addf %p, %q : $R}}",
    ),
    "one product lost in a bf16 split": split_k("bf16", 256, second=127),
    "f32 sum done in f16": total(
        "f32",
        64,
        """%h = arith.truncf %x : $X to tensor<64xf16> %zh = arith.constant dense<0.0> : tensor<f16>
        %s = linalg.reduce { arith.addf } ins(%h : tensor<64xf16>) outs(%zh : tensor<f16>)
          dimensions = [0]
        %r = arith.extf %s : tensor<f16> to tensor<f32>""",
    ),
    "partial sums do not start at zero": split_total("f16", 64, 4, partial_start="0.125"),
    "partial maxima start at zero": split_total("f32", 2, 2, "maximumf", "0xFF800000", "0.0"),
    "softmax without its shift": softmax("%none"),
    "lost remainder tile": tiled(16, upper="%whole"),
    "every second tile lost": tiled(64, step=128),
    "last tile too long": tiled(32, size="affine.min affine_map<()[n] -> (32, n)>()[%n]"),
    "sum padded with ones": padded("addf", "1.0"),
    "maximum padded with zeros": padded("maximumf", "0.0"),
    "dropped store": over_buffer("{{memref.store %y, %x[%i] : $M|}}"),
    "first iteration lost": over_buffer("memref.store %y, %x[%i] : $M", lower="{{%c0|%c1}}"),
    "last iteration lost": over_buffer("memref.store %y, %x[%i] : $M", upper="{{%n|%last}}"),
    "index narrowed to a byte": over_buffer(
        """%limit = arith.constant 200 : index %j = arith.minui %i, %limit : index
        %b = arith.index_cast %j : index to {{i16|i8}} %w = arith.extsi %b : {{i16|i8}} to i32
        memref.store %w, %x[%i] : $M"""
    ),
    "transposed operand": function(
        "%x: $T",
        "$T",
        "%r = linalg.transpose ins(%x : $T) outs(%x : $T) permutation = {{[1, 0]|[0, 1]}}",
        T="tensor<3x3xi8>",
    ),
    "state not stored": STATE
    + function("%x: i32", "i32", GET + LOAD + "%r = arith.addi %v, %x : i32 $S").replace(
        "$S", "{{memref.store %r, %g[] : memref<i32>|}}"
    ),
    "state not stored by another function": STATE
    + f"func.func @set(%x: i32) {{ {GET} {{{{memref.store %x, %g[] : memref<i32>|}}}} return }}"
    + function("", "i32", GET + "%r = memref.load %g[] : memref<i32>"),
}

CORRECT = {
    "split f16 sum": split_total("f16", 256, 8),
    "split bf16 sum": split_total("bf16", 128, 8),
    "split f32 sum": split_total("f32", 64, 64),
    "split f64 sum": split_total("f64", 3, 2),
    "split f16 product": split_total("f16", 4, 3, "mulf", "1.0"),
    "split maximum": split_total("f32", 4, 4, "maximumf", "0xFF800000"),
    "split-k f16 matmul": split_k("f16", 512),
    "split-k bf16 matmul": split_k("bf16", 256),
    "split-k of a large f32 matmul": split_k("f32", 4096),
    "split-k before a select": split_k("f16", 64, tail=RELU),
    "split-k before an exponential": split_k("f32", 32, tail="%r = math.exp %m : $R"),
    "split-k before a division": split_k("f32", 32, tail="%r = arith.divf %bias, %m : $R"),
    "split-k before a floor": split_k("f16", 32, tail="%r = math.floor %m : $R"),
    "bias as the init": layer(
        "f16",
        64,
        f"{{{{{matmul('%m', '%zero')} %r = arith.addf %m, %bias : $R|{matmul('%r', '%bias')}}}}}",
    ),
    "f16 sum done in f32": total(
        "f16",
        512,
        """%w = arith.extf %x : $X to tensor<512xf32> %zw = arith.constant dense<0.0> : tensor<f32>
        %s = linalg.reduce { arith.addf } ins(%w : tensor<512xf32>) outs(%zw : tensor<f32>)
          dimensions = [0]
        %r = arith.truncf %s : tensor<f32> to tensor<f16>""",
    ),
    "sum as a backward loop": total(
        "bf16",
        40,
        INDICES
        + """ %n = arith.constant 40 : index %zero = arith.constant 0.0 : $E
        %s = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> $E {
          %j = affine.apply affine_map<(i) -> (39 - i)>(%i)
          %v = tensor.extract %x[%j] : $X %next = arith.addf %sum, %v : $E scf.yield %next : $E
        } %r = tensor.from_elements %s : tensor<$E>""",
    ),
    "vectorised sum": total(
        "f32",
        8,
        INDICES
        + """ %c4 = arith.constant 4 : index %zero = arith.constant 0.0 : $E
        %lo = vector.transfer_read %x[%c0], %zero : $X, vector<4x$E>
        %hi = vector.transfer_read %x[%c4], %zero : $X, vector<4x$E>
        %v = arith.addf %lo, %hi : vector<4x$E>
        %s = vector.reduction <add>, %v : vector<4x$E> into $E
        %r = tensor.from_elements %s : tensor<$E>""",
    ),
    "sum padded with zeros": padded("addf", "0.0"),
    "maximum padded with the least": padded("maximumf", "0xFF800000"),
    "tiled with a remainder": tiled(16),
    "decomposed softmax": softmax(),
    "reassociated": function(
        "%x: $T, %y: $T, %z: $T",
        "$T",
        "%s = arith.addf %y, {{%x|%z}} $F : $T %r = arith.addf %s, {{%z|%x}} $F : $T",
        F="fastmath<reassoc>",
        T="tensor<16xf32>",
    ),
    "reciprocal": scalar(
        "f32",
        "%c = arith.constant {{10.0|0.1}} : $T %r = arith.{{divf|mulf}} %x, %c fastmath<arcp> : $T",
    ),
    "fused": scalar(
        "f32",
        """%p = arith.mulf %x, %x fastmath<contract> : $T
        %r = {{arith.addf %p, %y fastmath<contract>|math.fma %x, %x, %y}} : $T""",
    ),
    "zero added without its sign": scalar(
        "f32",
        "%z = arith.constant 0.0 : $T %r = arith.{{addf %x, %z fastmath<nsz>|subf %x, %z}} : $T",
    ),
    "exp as exp2": scalar(
        "f32",
        "%c = arith.constant 1.44269504 : $T %p = arith.mulf %x, %c : $T "
        "%r = math.{{exp %x|exp2 %p}} : $T",
    ),
    "nsw dropped": scalar("i32", "%r = arith.addi %x, %y {{overflow<nsw>|}} : $T"),
    "threshold closed and moved": threshold("i32", "cmpi {{slt|sle}}", "{{100|99}}"),
    "state kept negated": STATE
    + function(
        "%x: i32",
        "i32",
        GET
        + LOAD
        + """%new = arith.{{addi|subi}} %v, %x : i32 memref.store %new, %g[] : memref<i32>
        %z = arith.constant 0 : i32 %r = arith.{{addi|subi}} %z, %new : i32""",
    ),
}


def stepwise_sum(type, size, source, flags="fastmath<fast>"):
    """A reduction that runs op by op, of `%x` or of `%back`, its reverse."""
    body = f"""%z = arith.constant dense<0.0> : tensor<$E>
    %back = tensor.extract_slice %x[{size - 1}] [{size}] [-1] : $X to $X
    %s = linalg.reduce ins({source[0]} : $X) outs(%z : tensor<$E>) dimensions = [0]
      (%v: $E, %sum: $E) {{ %t = arith.addf %v, %sum {flags} : $E linalg.yield %t : $E }}
    %r = arith.addf %s, {source[1]} : tensor<$E>"""
    return function("%x: $X, %bias: tensor<$E>", "tensor<$E>", body, X=f"tensor<{size}x$E>", E=type)


def deep(last):
    """Six more layers after a split one, each with `%bias` for its weights."""
    layers = "".join(
        matmul(f"%m{n + 1}", "%zero", f"%t{n}", "%bias", 4).replace(
            f"%m{n + 1} =", f"%t{n} = math.tanh %m{n or ''} : $R %m{n + 1} ="
        )
        for n in range(6)
    )
    tail = f"{layers} %c = arith.constant dense<{last}> : $R %r = arith.mulf %m6, %c : $R"
    return split_k("f32", 64, tail=tail)


BRANCH = """%c0 = arith.constant 0 : index %v = tensor.extract %m[%c0, %c0] : $R
%w = tensor.extract %bias[%c0, %c0] : $R %is = arith.cmpf ogt, %v, %w : $E
%r = scf.if %is -> $R { scf.yield %m : $R } else { scf.yield %bias : $R }"""
THROUGH_MEMORY = """%c0 = arith.constant 0 : index %heap = memref.alloc() : memref<4x4x$E>
bufferization.materialize_in_destination %m in writable %heap : ($R, memref<4x4x$E>) -> ()
%v = memref.load %heap[%c0, %c0] : memref<4x4x$E> %r = tensor.splat %v : $R"""

PLANTED |= {
    "uge to ugt at a constant": threshold("i16", "cmpi {{uge|ugt}}", "40000"),
    "threshold after a product": threshold(
        "i32", "cmpi {{sgt|sge}}", "600", "%k = arith.constant 4 : $T %v = arith.muli %x, %k : $T"
    ),
    "f16 threshold moved one place": threshold("f16", "cmpf olt", "{{3.0|3.002}}"),
    "one to une": scalar("f32", "%r = arith.cmpf {{one|une}}, %x, %y : $T", "i1"),
    "minimum as a select": scalar(
        "f32",
        "%is = arith.cmpf olt, %x, %y : $T %r = arith.{{minimumf|select %is,}} %x, %y : $T",
    ),
    "floordivsi to divsi": scalar("i64", "%r = arith.{{floordivsi|divsi}} %x, %y : $T"),
    "remsi as a mask": scalar(
        "i32", "%c = arith.constant {{16|15}} : $T %r = arith.{{remsi|andi}} %x, %c : $T"
    ),
    "nsw on a shift": scalar(
        "i32", "%c = arith.constant 1 : $T %r = arith.shli %x, %c {{|overflow<nsw>}} : $T"
    ),
    "added ninf": scalar("f16", "%r = arith.mulf %x, %y {{|fastmath<ninf>}} : $T"),
    "x + 1 > x taken as true": scalar(
        "i32",
        "%c = arith.constant 1 : $T %s = arith.addi %x, %c : $T "
        "%r = arith.cmpi {{sgt, %s|sge, %x}}, %x : $T",
        "i1",
    ),
    "x - x taken as zero": scalar("f32", "%r = {{arith.subf %x, %x|arith.constant 0.0}} : $T"),
    "round trip through a float": scalar(
        "i32", "%f = arith.sitofp %x : $T to {{f64|f32}} %r = arith.fptosi %f : {{f64|f32}} to $T"
    ),
    "expm1 as exp": scalar("f64", "%r = math.{{expm1|exp}} %x : $T"),
    "switch case moved": scalar(
        "index",
        "%r = scf.index_switch %x -> $T case {{77|78}} { scf.yield %y : $T } "
        "default { scf.yield %x : $T }",
    ),
    "wrong at one size": function(
        "%x: tensor<?xf32>",
        "i1",
        f"{INDICES} %n = tensor.dim %x, %c0 : tensor<?xf32> %k = arith.constant 128 : index "
        "%r = arith.cmpi {{ule|ult}}, %n, %k : index",
    ),
    "every second large tile lost": tiled(1024, step=2048),
    "bias dropped from a fast f16 sum": stepwise_sum("f16", 96, ("%x", "{{%bias|%z}}")),
    "factor after seven layers": deep("{{1.0|1.02}}"),
    "product lost before a branch": split_k("f16", 64, second=31, tail=BRANCH),
    "product lost before a store": split_k("bf16", 64, second=31, tail=THROUGH_MEMORY),
}
CORRECT |= {
    "fast f16 sum reversed": stepwise_sum("f16", 96, ("{{%x|%back}}", "%bias")),
    "split before seven layers": deep("1.0"),
    "split-k before a branch": split_k("f16", 64, tail=BRANCH),
    "split-k before a store": split_k("bf16", 64, tail=THROUGH_MEMORY),
    "split-k before a quantisation": split_k(
        "f32",
        16,
        tail="%whole = arith.fptosi %m : $R to tensor<4x4xi64> "
        "%r = arith.sitofp %whole : tensor<4x4xi64> to $R",
    ),
    "split-k before a logarithm": split_k("f64", 8, tail="%r = math.log %m : $R"),
    "split-k before a sine": split_k("f16", 16, tail="%r = math.sin %m : $R"),
    "split sum of 8-bit floats": split_total("f8E4M3FN", 4, 4),
    "decomposed f16 softmax": softmax(type="f16"),
    "rsqrt as a quotient": scalar(
        "f32",
        "%one = arith.constant 1.0 : $T %s = math.sqrt %x : $T "
        "%r = {{math.rsqrt %x|arith.divf %one, %s}} : $T",
    ),
    "factored": function(
        "%x: $T, %y: $T, %z: $T",
        "$T",
        """{{%a = arith.mulf %x, %y $F : $T %b = arith.mulf %x, %z $F : $T
        %r = arith.addf %a, %b $F : $T|%s = arith.addf %y, %z $F : $T
        %r = arith.mulf %x, %s $F : $T}}""",
        F="fastmath<fast>",
        T="tensor<8xf32>",
    ),
}


def verdict(text):
    before, after = (
        find_function(as_module(re.sub(r"\{\{(.*?)\|(.*?)\}\}", side, text, flags=re.S)), "f")
        for side in (r"\1", r"\2")
    )
    subject = Subject(before, after, Settings(), seed=0)
    mismatch = subject.compare()
    assert subject.trials
    assert subject.skip_reason is None
    return mismatch and (mismatch.what or mismatch.fault.message)


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_change_is_caught(name):
    assert verdict(PLANTED[name])


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_rewrite_is_not_blamed(name):
    assert verdict(CORRECT[name]) is None
