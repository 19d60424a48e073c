"""The ops of IREE's kernels compute what numpy does."""

import numpy as np
import pytest

from pyqopt.interp import Fault, run_function

RNG = np.random.default_rng(0)


def numbers(*shape):
    return RNG.integers(-4, 5, shape).astype(np.float32)


def type_of(array, kind="tensor"):
    element = {"f": "f32", "i": "i32", "b": "i1"}[array.dtype.kind]
    return f"{kind}<{''.join(f'{size}x' for size in array.shape)}{element}>"


def run(op, inputs, results, kind="tensor"):
    """`op` uses `%a`, `%b` and so on, of types `$a`, `$b`; the last operands are its inits."""
    types = {name: type_of(array, kind) for name, array in zip("abcdef", inputs, strict=False)}
    for name, type in types.items():
        op = op.replace(f"${name}", type)
    outs = ", ".join(list(types.values())[-results:])
    names = ", ".join(f"%r#{n}" for n in range(results))
    head = f"func.func @f({', '.join(f'%{name}: {type}' for name, type in types.items())})"
    scale = "%scale = arith.constant 0.25 : f32"
    if kind == "memref":
        done = run_function(f"{head} {{\n{scale}\n{op}\nreturn\n}}", inputs)
        return [done.buffers[n] for n in range(len(inputs))[-results:]]
    arrow = f"-> {outs}" * op.startswith(("iree_linalg_ext", "linalg"))
    text = (
        f"{head} -> ({outs}) {{\n{scale}\n%r:{results} = {op} {arrow}\nreturn {names} : {outs}\n}}"
    )
    return run_function(text, inputs).results


on_both = pytest.mark.parametrize("kind", ["tensor", "memref"])
GREATER = "%g = arith.cmpf ogt, %x, %y : f32\niree_linalg_ext.yield %g : i1 }"
ADD = "{ ^bb0(%x: f32, %y: f32):\n%s = arith.addf %x, %y : f32\niree_linalg_ext.yield %s : f32 }"


@on_both
def test_gather(kind):
    source, indices = numbers(4, 5, 2), np.array([[4, 0], [1, 3], [2, 2]], np.int32)
    op = "iree_linalg_ext.gather dimension_map = [1, 0] ins(%a, %b : $a, $b) outs(%c : $c)"
    (result,) = run(op, [source, indices, numbers(3, 2)], 1, kind)
    assert np.array_equal(result, source[indices[:, 1], indices[:, 0]])


@on_both
def test_scatter(kind):
    op = f"""iree_linalg_ext.scatter dimension_map = [0] unique_indices(false)
        ins(%a, %b : $a, $b) outs(%c : $c) {ADD}"""
    inputs = updates, indices, expected = (
        numbers(3, 2),
        np.array([3, 0, 3], np.int32),
        numbers(4, 2),
    )
    (result,) = run(op, inputs, 1, kind)
    np.add.at(expected, indices, updates)
    assert np.array_equal(result, expected)
    with pytest.raises(Fault, match="promises unique indices"):
        run(op.replace("false", "true"), inputs, 1, kind)


@on_both
def test_sort(kind):
    keys, payload = numbers(6, 2), np.arange(12, dtype=np.int32).reshape(6, 2)
    op = f"""iree_linalg_ext.sort dimension(0) outs(%a, %b : $a, $b) {{
        ^bb0(%x: f32, %y: f32, %i: i32, %j: i32): {GREATER}"""
    order = np.argsort(-keys, 0, kind="stable")
    for result, source in zip(run(op, [keys, payload], 2, kind), (keys, payload), strict=True):
        assert np.array_equal(result, np.take_along_axis(source, order, 0))


@on_both
@pytest.mark.parametrize("inclusive", ["true", "false"])
def test_scan(kind, inclusive):
    op = f"""iree_linalg_ext.scan dimension(1) inclusive({inclusive}) ins(%a : $a)
        outs(%b, %c : $b, $c) {ADD}"""
    source, start = numbers(2, 5), numbers(2)
    sums, last = run(op, [source, numbers(2, 5), start], 2, kind)
    expected = source.cumsum(1) + (0 if inclusive == "true" else start[:, None] - source)
    assert np.array_equal(sums, expected) and np.array_equal(last, expected[:, -1])


@on_both
def test_arg_compare(kind):
    op = f"""iree_linalg_ext.arg_compare dimension(1) ins(%a : $a) outs(%b, %c : $b, $c) {{
        ^bb0(%x: f32, %y: f32): {GREATER}"""
    values = numbers(3, 9)
    best, where = run(op, [values, np.full(3, -9, np.float32), np.zeros(3, np.int32)], 2, kind)
    assert np.array_equal(best, values.max(1)) and np.array_equal(where, values.argmax(1))


@on_both
def test_map_store(kind):
    op = """iree_linalg_ext.map_store %a into %b { ^bb0(%i: index, %j: index):
        %keep = arith.cmpi ne, %i, %j : index
        iree_linalg_ext.yield %j, %i, %keep : index, index, i1 } : $a into $b"""
    source, init = numbers(2, 3), numbers(3, 2)
    assert np.array_equal(
        run(op, [source, init], 1, kind)[0], np.where(np.eye(3, 2), init, source.T)
    )


@on_both
def test_im2col(kind):
    op = """iree_linalg_ext.im2col strides = [2] dilations = [3] kernel_size = [2]
        offsets = [0, 1, 0] output_sizes = [[2], [4], [2, 3]] batch_pos = [0] m_pos = [1]
        k_pos = [2] input_k_perm = [0, 1] output_perm = [2, 0, 1] ins(%a : $a) outs(%b : $b)"""
    source = numbers(2, 10, 3)
    windows = np.stack([source[:, [2 * m, 2 * m + 3]].reshape(2, 6) for m in (1, 2, 3)], 1)
    assert np.array_equal(
        run(op, [source, numbers(6, 2, 3)], 1, kind)[0], windows.transpose(2, 0, 1)
    )


@on_both
def test_attention(kind):
    maps = ", ".join(
        f"affine_map<(m, k, j, n) -> ({each})>"
        for each in ("m, k", "j, k", "j, n", "", "m, j", "m, n")
    )
    op = f"""iree_linalg_ext.attention <{{indexing_maps = [{maps}]}}>
        ins(%a, %b, %c, %scale, %d : $a, $b, $c, f32, $d) outs(%e : $e) {{
        ^bb0(%x: f32): iree_linalg_ext.yield %x : f32 }}"""
    q, k, v, mask = numbers(3, 4), numbers(5, 4), numbers(5, 2), np.tri(3, 5, dtype=bool)
    (result,) = run(op, [q, k, v, mask, numbers(3, 2)], 1, kind)
    weights = np.exp(q @ k.T / 4) * mask
    assert np.allclose(result, weights / weights.sum(1, keepdims=True) @ v, atol=1e-5)


def test_pack_and_unpack_on_buffers():
    whole, tail = numbers(4, 6), "inner_dims_pos = [1] inner_tiles = [3] into %b : $a -> $b"
    (packed,) = run(f"linalg.pack %a {tail}", [whole, numbers(4, 2, 3)], 1, "memref")
    assert np.array_equal(packed, whole.reshape(4, 2, 3))
    assert np.array_equal(run(f"linalg.unpack %a {tail}", [packed, -whole], 1, "memref")[0], whole)


def test_inner_tiled_on_whole_tiles():
    op = """iree_codegen.inner_tiled ins(%a, %b) outs(%c) <{
        indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>,
                         affine_map<(i, k) -> (i)>],
        iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>],
        kind = #iree_gpu.mma_layout<MFMA_F32_16x16x4_F32>,
        permutations = [array<i64: 0, 1>, array<i64: 1, 0>, array<i64: 0, 1>],
        semantics = #iree_gpu.mma_semantics<distributed = false, opaque = true>}>
        : $a, $b into $c"""
    a, b, c = numbers(2, 3, 16, 4), numbers(3, 16, 4), numbers(2, 16, 16)
    assert np.array_equal(run(op, [a, b, c], 1)[0], c + np.einsum("ikmx,knx->imn", a, b))


def test_transfer_gather():
    text = """func.func @f(%a: tensor<5x4xf32>, %i: vector<3xindex>) -> vector<3x2xf32> {
      %c1 = arith.constant 1 : index
      %pad = arith.constant 0.0 : f32
      %r = iree_vector_ext.transfer_gather %a[%c1, %c1] [%i : vector<3xindex>], %pad <{
        indexing_maps = [affine_map<(i, j)[s] -> (s, j)>, affine_map<(i, j)[s] -> (i)>]
      }> : tensor<5x4xf32>, vector<3x2xf32>
      return %r : vector<3x2xf32>
    }"""
    source = numbers(5, 4)
    (result,) = run_function(text, [source, np.array([3, 0, 2])]).results
    assert np.array_equal(result, source[[4, 1, 3], 1:3])
