// RUN: pyqopt %s --allow-unregistered-dialect --mlir-print-local-scope --verify-roundtrip | FileCheck %s

// CHECK: a = [i0, i1, si8, ui64, i16777215, i1, index, none]}
"test.op"() {a = [i0, i1, si8, ui64, i16777215, i01, index, none]} : () -> ()
// CHECK: a = [f16, bf16, tf32, f32, f64, f80, f128, f6E2M3FN, f6E3M2FN, f4E2M1FN]}
"test.op"() {a = [f16, bf16, tf32, f32, f64, f80, f128, f6E2M3FN, f6E3M2FN, f4E2M1FN]} : () -> ()
// CHECK: a = [f8E5M2, f8E4M3, f8E3M4, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E8M0FNU]}
"test.op"() {a = [f8E5M2, f8E4M3, f8E3M4, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E8M0FNU]} : () -> ()
// CHECK: a = [complex<f32>, tuple<>, tuple<tuple<i1, () -> ()>, none>]}
"test.op"() {a = [complex < f32 >, tuple<>, tuple<tuple<i1, () -> ()>, none>]} : () -> ()
// CHECK: a = [(i1) -> i1, () -> (() -> ()), (() -> i1) -> (i1, i1)]}
"test.op"() {a = [(i1) -> (i1), () -> (() -> ()), (() -> i1) -> (i1, i1)]} : () -> ()
// CHECK: a = [vector<f32>, vector<[4]x2x[3]xindex>]}
"test.op"() {a = [vector<f32>, vector<[4]x2x[ 3 ]xindex>]} : () -> ()

// Sizes are not hexadecimal numbers, and may have spaces between them.
// CHECK: a = [tensor<0x42xf32>, tensor<0xf32>, tensor<4x?xf32>, tensor<*xf32>]}
"test.op"() {a = [tensor<0x42xf32>, tensor<0xf32>, tensor <4 x ? x f32>, tensor<* x f32>]} : () -> ()

// Brackets in an encoding need not balance.
// CHECK: a = tensor<4xf32, "a>b">}
"test.op"() {a = tensor<4xf32, "a>b">} : () -> ()
// CHECK: a = tensor<4xf32, (i32) -> i32>}
"test.op"() {a = tensor<4xf32, (i32) -> i32>} : () -> ()
// CHECK: a = tensor<4xf32, affine_set<(d0) : (d0 >= 0)>>}
"test.op"() {a = tensor<4xf32, affine_set<(d0) : (d0 >= 0)>>} : () -> ()
// CHECK: a = tensor<4xf32, affine_set<(d0) : (-d0 >= 0)>>}
"test.op"() {a = tensor<4xf32, affine_set<(d0) : (d0 <= 0)>>} : () -> ()
// CHECK: a = tensor<1xi1, tensor<1xi1, tensor<1xi1, tensor<1xi1, tensor<1xi1, 1 : i64>>>>>}
"test.op"() {a = tensor<1xi1, tensor<1xi1, tensor<1xi1, tensor<1xi1, tensor<1xi1, 1>>>>>} : () -> ()

// The identity layout and space 0 are the defaults.
// CHECK: a = [memref<2xf32>, memref<*xf32>]}
"test.op"() {a = [memref<2xf32, affine_map<(i) -> (i)>, 0>, memref<*xf32, 0 : i32>]} : () -> ()
// CHECK: a = [memref<f32, 1 : i32>, memref<f32, "a">, memref<f32, {a}>, memref<*xmemref<f32>, 3>]}
"test.op"() {a = [memref<f32, 1 : i32>, memref<f32, "a">, memref<f32, {a}>, memref<*xmemref<f32>, 3>]} : () -> ()
// CHECK: a = memref<2x?xf32, strided<[?, -1], offset: ?>, 3>}
"test.op"() {a = memref<2x?xf32, strided<[?, -1], offset: ?>, 3>} : () -> ()
// CHECK: a = memref<2xf32, affine_map<(d0)[s0] -> (d0 + s0)>>}
"test.op"() {a = memref<2xf32, affine_map<(i)[n] -> (i + n)>>} : () -> ()

// CHECK: a = [!x.y, !x.y<1>, !x<"abc">, !x<a b>, !x.y<"a>" [(<{}>)] -> >]}
"test.op"() {a = [!x.y, !x<y<1>>, !x<"abc">, !x<a b>, !x.y<"a>" [(<{}>)] -> >]} : () -> ()
// CHECK: a = !x.y<<<<<<deep>>>>>>}
"test.op"() {a = !x.y<<<<<<deep>>>>>>} : () -> ()
