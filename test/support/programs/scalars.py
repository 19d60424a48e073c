"""arith and math ops, on scalars and elementwise on tensors, guarded against poison."""

from .builder import typed
from .value_types import BOOL, FLOATS, INDEX, INTEGERS
from .values import constant, random_literal, signed_range, some, value_of

COMMUTATIVE = ("addi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui")
INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_PREDICATES = (
    *("oeq", "one", "olt", "ole", "ogt", "oge", "ord", "false"),
    *("ueq", "une", "ult", "ule", "ugt", "uge", "uno", "true"),
)


def binary(b, op, x, y):
    """`y` is a value, or a number to make a constant of."""
    y = constant(b, x.type, y) if isinstance(y, int | float) else y
    if op == "xori" and not x.type.is_static:
        op = "ori"  # mlir-opt 22 folds x ^ x to a constant of dynamic shape, which is invalid.
    return b.emit(f"arith.{op} {x}, {y} : {x.type}", x.type)


def cast(b, op, x, element):
    return b.emit(f"arith.{op} {x} : {x.type} to {x.type.of(element)}", x.type.of(element))


def clamp(b, x, low, high):
    """These two ops also replace a NaN."""
    return binary(b, "minnumf", binary(b, "maxnumf", x, low), high)


def operand_pair(b, x):
    """`x` and a partner, often itself or a constant, in either order."""
    if b.chance(0.12):
        return x, x
    y = constant(b, x.type, random_literal(b, x.type)) if b.chance(0.3) else value_of(b, x.type)
    return (x, y) if b.chance(0.7) else (y, x)


def integer_arithmetic(b, x):
    return binary(b, b.choice((*COMMUTATIVE, "addi", "subi", "subi", "subi")), *operand_pair(b, x))


def constant_chain(b, x):
    """(x op c) op d, which reassociation patterns merge."""
    family = b.choice((("addi", "subi"), ("addi", "subi"), (b.choice(COMMUTATIVE),)))
    for _ in range(2):
        number = constant(b, x.type, random_literal(b, x.type))
        x = binary(b, b.choice(family), *b.rng.sample((x, number), 2))
    return x


def cancellation(b, x):
    """(x op y) undo y, or something that only looks like it."""
    op, undo = b.choice((("addi", "subi"), ("subi", "addi"), ("xori", "xori"), ("andi", "ori")))
    x, y = operand_pair(b, x)
    return binary(b, undo, *b.rng.sample((binary(b, op, x, y), b.choice((x, y))), 2))


def division(b, x):
    op = b.choice(("divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"))
    lowest, highest = signed_range(x.type)
    if x.type.width > 1 and b.chance(0.5):
        return binary(b, op, x, b.choice((1, 1, 2, 3, 4, -2, -7, lowest, highest)))
    divisor = -1 if b.chance(0.2) else binary(b, b.choice(("ori", "maxui")), value_of(b, x.type), 1)
    if op.endswith("si"):
        x = binary(b, "maxsi", x, lowest + 1)  # The lowest number divided by -1 overflows.
    return binary(b, op, x, divisor)


def shift(b, x):
    most = x.type.width - 1
    if b.chance(0.6):
        amount = b.choice((0, min(1, most), most, b.rng.randint(0, most)))
    else:
        amount = binary(b, "andi", value_of(b, x.type), most)
    return binary(b, b.choice(("shli", "shrsi", "shrui")), x, amount)


def extended(b, x):
    if x.type.element == "index":
        x = convert(b, x, "i64")
    op = b.choice(("addui_extended", "mulsi_extended", "mului_extended"))
    x, y = operand_pair(b, x)
    second = x.type.of("i1") if op == "addui_extended" else x.type
    types = f"{x.type}, {second}" if op == "addui_extended" else x.type
    return b.choice(b.emit_many(f"arith.{op} {x}, {y} : {types}", [x.type, second]))


def integer_math(b, x):
    if x.type.element == "index":
        x = convert(b, x, "i32")
    return b.emit(f"math.{b.choice(('absi', 'ctlz', 'cttz', 'ctpop'))} {x} : {x.type}", x.type)


def float_arithmetic(b, x):
    op = b.choice(("addf", "addf", "subf", "mulf", "maximumf", "minimumf", "maxnumf", "minnumf"))
    x, y = operand_pair(b, x)
    if op == "mulf" and not b.exact_floats:
        y = clamp(b, y, -2, 2)  # Repeated squaring would blow up the rounding error.
    return binary(b, op, x, y)


def float_division(b, x):
    divisor = b.choice((1, -1, 2, 3)) if b.chance(0.5) else clamp(b, value_of(b, x.type), 1, 4)
    return binary(b, "divf", x, divisor)


def float_math(b, x):
    if b.chance(0.4):
        op = b.choice(("arith.negf", "math.absf"))
    elif b.exact_floats:
        op = "math." + b.choice(("floor", "ceil", "round", "roundeven", "trunc"))
    else:
        op = "math." + b.choice(("exp", "sin", "cos", "tanh", "log", "sqrt", "rsqrt"))
        x = clamp(b, x, 0.5 if op in ("math.log", "math.sqrt", "math.rsqrt") else -2, 2)
    return b.emit(f"{op} {x} : {x.type}", x.type)


def can_convert(b, type, element):
    return b.exact_floats or not type.is_float or element in FLOATS


def convert(b, x, element):
    """`x` with another element type, which `can_convert` must allow."""
    source, target = x.type, x.type.of(element)
    if source == target:
        return x
    if source.is_float and target.is_float:
        return cast(b, "extf" if target.width > source.width else "truncf", x, element)
    if source.is_float:
        op, low = b.choice((("fptosi", -100), ("fptoui", 0)))
        wide = "i32" if element in ("i1", "index") else element
        return convert(b, cast(b, op, clamp(b, x, low, 100), wide), element)
    if target.is_float:
        if source.element == "index" or (source.width > 8 and not b.exact_floats):
            x = convert(b, x, "i8")  # Huge terms would swamp the others in a sum.
        return cast(b, b.choice(("sitofp", "uitofp")), x, element)
    if "index" in (source.element, element):
        return cast(b, b.choice(("index_cast", "index_castui")), x, element)
    op = b.choice(("extsi", "extui")) if target.width > source.width else "trunci"
    return cast(b, op, x, element)


def cast_chain(b, x):
    start = x.type.element
    for _ in range(b.rng.randint(1, 2)):
        options = [e for e in (*INTEGERS, *FLOATS, *b.elements) if can_convert(b, x.type, e)]
        x = convert(b, x, b.choice(options))
    return convert(b, x, start) if b.chance(0.5) and can_convert(b, x.type, start) else x


def compare(b, x):
    op, predicates = ("cmpf", FLOAT_PREDICATES) if x.type.is_float else ("cmpi", INTEGER_PREDICATES)
    x, y = operand_pair(b, x)
    if x is y and not x.type.is_static:
        y = constant(b, x.type, 0)  # mlir-opt 22 folds cmpi x, x as badly as it does x ^ x.
    return b.emit(f"arith.{op} {b.choice(predicates)}, {x}, {y} : {x.type}", x.type.of("i1"))


def discrete_scalar(b):
    """A scalar that has the same bits however the program is evaluated."""
    found = b.pick(lambda v: v.type.kind == "scalar" and can_convert(b, v.type, "i1"))
    return found or value_of(b, INDEX)


def condition(b):
    return value_of(b, BOOL) if b.chance(0.3) else compare(b, discrete_scalar(b))


def select(b, x):
    per_element = x.type.kind == "tensor" and can_convert(b, x.type, "i1") and b.chance(0.5)
    chooser = compare(b, x) if per_element else condition(b)
    x, y = operand_pair(b, x)
    types = f"{chooser.type}, {x.type}" if per_element else x.type
    return b.emit(f"arith.select {chooser}, {x}, {y} : {types}", x.type)


def index_below(b, bound):
    """An index in [0, bound)."""
    found = b.pick(lambda v: v.bound is not None and v.bound <= bound)
    if found and b.chance(0.7):
        return found
    if bound == 1 or b.chance(0.55):
        return constant(b, INDEX, b.rng.randrange(bound))
    result = binary(b, "remui", convert(b, discrete_scalar(b), "index"), bound)
    result.bound = bound
    return result


def combine(b, x, y):
    """A value that depends on both. arith ops on tensors do not bufferize, so those use linalg."""
    if x.type.kind == "tensor" and x.type.element not in ("i1", "index"):
        operands = f"ins({typed([x, y])}) outs({typed([b.choice((x, y))])})"
        return b.emit(f"linalg.{b.choice(('add', 'sub'))} {operands} -> {x.type}", x.type)
    return binary(b, b.choice(("addf", "subf") if x.type.is_float else ("addi", "xori")), x, y)


def reduction_op(b, type):
    """An op whose result does not depend on the order of its terms, beyond allowed rounding."""
    if not type.is_float:
        return b.choice((*COMMUTATIVE, "addi", "addi", "addi"))
    return b.choice(("maximumf", "minimumf")) if b.exact_floats else "addf"


INTEGER_OPS = (
    *(integer_arithmetic, integer_arithmetic, integer_arithmetic, constant_chain, cancellation),
    *(division, division, shift, extended, integer_math, cast_chain, compare, select),
)
FLOAT_OPS = (*[float_arithmetic] * 4, float_division, float_math, float_math, cast_chain, select)


def compute_on(b, x):
    if not x.type.is_float:
        return b.choice(INTEGER_OPS)(b, x)
    return b.choice((*FLOAT_OPS, compare) if b.exact_floats else FLOAT_OPS)(b, x)


def scalar_op(b):
    compute_on(b, some(b, "scalar"))


def elementwise_op(b):
    compute_on(b, some(b, "tensor"))


def repeat_expression(b):
    """The same op again. A repeated load or call may find that memory has changed."""
    parallel = any(region.parallel for region in b.regions)
    original = b.pick(
        lambda v: (
            v.expression
            and v.type.kind != "memref"
            and "\n" not in v.expression
            and not (parallel and "memref" in v.expression)
        )
    )
    if original:
        b.emit(original.expression, original.type)


SCALAR_RULES = {scalar_op: 1}
