// RUN: pyqopt %s --allow-unregistered-dialect --mlir-print-local-scope --verify-roundtrip | FileCheck %s

// CHECK: a = affine_map<() -> ()>}
"test.op"() {a = affine_map<()[] -> ()>} : () -> ()
// CHECK: a = affine_map<(d0, d1, d2)[s0] -> (d2, d1, d0 + s0)>}
"test.op"() {a = affine_map<(i32, index, loc)[true] -> (loc, index, i32 + true)>} : () -> ()
// CHECK: a = affine_map<(d0) -> (d0 - 1, d0 + 1, d0, d0 * -2, -d0 + 2, (-d0) floordiv 2, -(d0 floordiv 2))>}
"test.op"() {a = affine_map<(i) -> (i-1, i - -1, --i, -i * 2, 2 - i, -i floordiv 2, -(i floordiv 2))>} : () -> ()
// CHECK: a = affine_map<(d0, d1)[s0] -> (d1 + s0 + d0, d0 + 5, d0 * 6, d0 * 2, d0 * s0, d0 - (d1 + s0))>}
"test.op"() {a = affine_map<(i, j)[n] -> (n + j + i, 2 + i + 3, i * 2 * 3, i + i, n * i, i - (j + n))>} : () -> ()
// CHECK: a = affine_map<(d0, d1) -> (d0 * 2 + d1 floordiv 2, d1 mod 4, d0 mod 4, d0 * 2)>}
"test.op"() {a = affine_map<(i, j) -> ((i * 4 + j) floordiv 2, (i * 4 + j) mod 4, i mod 8 mod 4, (i * 6) ceildiv 3)>} : () -> ()
// CHECK: a = affine_map<(d0)[s0] -> (d0 mod 4, d0 mod s0)>}
"test.op"() {a = affine_map<(i)[n] -> (i - (i floordiv 4) * 4, i - (i floordiv n) * n)>} : () -> ()
// CHECK: a = affine_map<() -> (-4, -3, 1)>}
"test.op"() {a = affine_map<() -> (-7 floordiv 2, -7 ceildiv 2, -7 mod 2)>} : () -> ()

// What has no value, or would overflow, stays as it is.
// CHECK: a = affine_map<(d0) -> (d0 floordiv 0, 5 mod 0, 5 mod -2, 9223372036854775807 + 1)>}
"test.op"() {a = affine_map<(i) -> (i floordiv 0, 5 mod 0, 5 mod -2, 9223372036854775807 + 1)>} : () -> ()

// CHECK: a = affine_set<(d0) : (0 == 0)>}
"test.op"() {a = affine_set<(i) : ()>} : () -> ()
// CHECK: a = affine_set<(d0)[s0] : (d0 - s0 >= 0, -d0 + 4 >= 0, d0 mod 2 - (s0 + 1) == 0)>}
"test.op"() {a = affine_set<(i)[n] : (i >= n, i <= 4, i mod 2 == n + 1)>} : () -> ()

// The least factor has no negation, so it cannot be printed as a subtraction.
// CHECK: (d1 + d0 * -9223372036854775808)
"test.op"() {a = affine_map<(i, j) -> (j + i * (-9223372036854775807 - 1))>} : () -> ()
