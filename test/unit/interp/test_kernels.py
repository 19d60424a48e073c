"""The numpy kernels agree with the scalar definitions that constant folding uses."""

import itertools
import math
import random

import numpy as np
import pytest

from pyqopt import arithmetic, ir
from pyqopt.arithmetic import floats, integers
from pyqopt.interp import Fault, Settings, elements, kernels
from pyqopt.interp.machine import Machine, quietly
from pyqopt.interp.values import Data
from pyqopt.ir.floats import FLOAT_FORMATS

INTEGERS = [ir.IntegerType(width) for width in (1, 5, 8, 16, 24, 32, 64, 100)]
FLOATS = [ir.FloatType(name) for name in ("f16", "bf16", "f32", "f64", "tf32", "f8E4M3FN")]
FLOAT_PREDICATES = "false true ord uno oeq one olt ole ogt oge ueq une ult ule ugt uge".split()


def examples(type, count=3):
    rng = random.Random(str(type))
    if isinstance(type, ir.FloatType):
        numbers = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.5, 200.0, 1e-7, math.inf, -math.inf, math.nan]
        chosen = [ir.FloatAttr.of(number, type) for number in numbers]
        return chosen + [ir.FloatAttr(rng.getrandbits(type.width), type) for _ in range(count)]
    top = 1 << type.width - 1
    numbers = [0, 1, -1, 2, -3, 7, type.width, top, top - 1]
    numbers += [rng.getrandbits(type.width) for _ in range(count)]
    return list(dict.fromkeys(ir.IntegerAttr(number, type) for number in numbers))


def bits_of(scalar):
    return scalar.bits if isinstance(scalar, ir.FloatAttr) else scalar.unsigned


def run_kernel(name, rows, result, predicate=""):
    types = [scalar.type for scalar in rows[0]]
    columns = [
        Data(elements.from_patterns([bits_of(row[n]) for row in rows], [len(rows)], type))
        for n, type in enumerate(types)
    ]
    with quietly():
        return kernels.apply(Machine(Settings()), name, columns, types, result, predicate)


def assert_agrees(name, types, result, predicate="", rows=None):
    expected = {}
    for row in rows or itertools.product(*map(examples, types)):
        try:
            expected[row] = arithmetic.compute(name, row, result, predicate)
        except arithmetic.UndefinedBehavior:
            with pytest.raises(Fault, match="undefined behaviour"):
                run_kernel(name, [row], result)
    if not expected:
        return
    got = run_kernel(name, list(expected), result, predicate)
    assert got.array.dtype == elements.dtype_of(result)
    outcomes = zip(expected.items(), elements.to_bits(got.array, result), got.mask, strict=True)
    for (row, scalar), bits, is_poison in outcomes:
        where = f"{name} {predicate} {[str(each) for each in row]} -> {result}"
        assert is_poison == (scalar is None), where
        if isinstance(scalar, ir.FloatAttr) and math.isnan(scalar.value):
            assert result.format.is_nan(int(bits)), where
        elif scalar is not None:
            slack = 2 if name in kernels.APPROXIMATE and result is ir.F64 else 0
            assert abs(int(bits) - bits_of(scalar)) <= slack, where


@pytest.mark.parametrize("type", INTEGERS, ids=str)
def test_integer_ops(type):
    for name in integers.BINARY:
        assert_agrees(name, [type, type], type)
    for name in ("math.absi", "math.ctlz", "math.cttz", "math.ctpop"):
        assert_agrees(name, [type], type)
    for predicate in "eq ne slt sle sgt sge ult ule ugt uge".split():
        assert_agrees("arith.cmpi", [type, type], ir.I1, predicate)


@pytest.mark.parametrize("type", FLOATS, ids=str)
def test_float_ops(type):
    for name in floats.UNARY:
        assert_agrees(name, [type], type)
    for name in floats.BINARY:
        assert_agrees(name, [type, ir.I8 if name == "math.fpowi" else type], type)
    for name in ("math.isnan", "math.isinf", "math.isfinite", "math.isnormal"):
        assert_agrees(name, [type], ir.I1)
    for predicate in FLOAT_PREDICATES:
        assert_agrees("arith.cmpf", [type, type], ir.I1, predicate)
    rng, pool = random.Random(0), examples(type, 20)
    rows = [tuple(rng.choices(pool, k=3)) for _ in range(300)]
    for name in ("math.fma", "math.clampf"):
        assert_agrees(name, [type] * 3, type, rows=rows)


def test_fma_rounds_once():
    row = tuple(ir.FloatAttr.of(x, ir.F32) for x in (1 + 2**-23, 2**-24 - 2**-47, 1 + 2**-23))
    assert run_kernel("math.fma", [row], ir.F32).array[0] == np.float32(1 + 2**-23)


def test_casts():
    for narrow, wide in itertools.combinations(INTEGERS, 2):
        assert_agrees("arith.extsi", [narrow], wide)
        assert_agrees("arith.extui", [narrow], wide)
        assert_agrees("arith.trunci", [wide], narrow)
    for integer, name in itertools.product(INTEGERS, ("arith.index_cast", "arith.index_castui")):
        assert_agrees(name, [integer], ir.INDEX)
        assert_agrees(name, [ir.INDEX], integer)
    for integer, real in itertools.product(INTEGERS, FLOATS):
        for sign in "su":
            assert_agrees(f"arith.{sign}itofp", [integer], real)
            assert_agrees(f"arith.fpto{sign}i", [real], integer)
    for source, target in itertools.permutations(FLOATS, 2):
        if source.width != target.width:
            name = "arith.extf" if source.width < target.width else "arith.truncf"
            assert_agrees(name, [source], target)


@pytest.mark.parametrize("name", FLOAT_FORMATS)
def test_every_float_type_is_held_exactly(name):
    type = ir.FloatType(name)
    patterns = [bits_of(scalar) for scalar in examples(type, 40)]
    array = elements.from_patterns(patterns, [len(patterns)], type)
    stored = elements.from_bytes(elements.to_bytes(array, type), type)
    assert elements.to_bits(stored, type).tolist() == patterns
    with quietly():
        numbers = elements.to_numbers(array, type).astype(np.float64)
    np.testing.assert_array_equal(numbers, [type.format.decode(bits) for bits in patterns])
