// RUN: pyqopt %s --allow-unregistered-dialect --mlir-print-local-scope --verify-roundtrip | FileCheck %s

// CHECK: a = [1, 7, 16, -1, 1 : index, -1 : i8, 255 : ui8, -128 : si8, true, 1 : ui1, 0 : i0]}
"test.op"() {a = [1, 007, 0x10, - 1, 1 : index, 255 : i8, 255 : ui8, -128 : si8, 1 : i1, 1 : ui1, 0 : i0]} : () -> ()
// CHECK: a = [-1, 340282366920938463463374607431768211455 : ui128]}
"test.op"() {a = [18446744073709551615, 340282366920938463463374607431768211455 : ui128]} : () -> ()

// Six digits if they suffice, else all that are needed, else the bits.
// CHECK: a = [1.000000e+00, -0.000000e+00, 1.000000e+05, 1.000000e-01 : f32, 0.123456791 : f32, 0.123456789, 0x4B800000 : f32, 0x7FF0000000000000 : f64]}
"test.op"() {a = [1.0, -0.0, 1.e5, 0.1 : f32, 0.123456789 : f32, 0.123456789, 16777216.0 : f32, 1.0e400]} : () -> ()
// CHECK: a = [0x7FC00001 : f32, 0xFC00 : f16, 9.183550e-41 : bf16, 0x7F : f8E4M3FN, 6.000000e+00 : f4E2M1FN, 1.500000e+00 : f8E3M4]}
"test.op"() {a = [0x7FC00001 : f32, 0xFC00 : f16, 0x1 : bf16, 0x7F : f8E4M3FN, 1.0e9 : f4E2M1FN, 1.5 : f8E3M4]} : () -> ()
// CHECK: a = [5.000000e-01 : f80, 0.100000000000000005551 : f80, 0.100000000000000005551115123125782702 : f128]}
"test.op"() {a = [0.5 : f80, 0.1 : f80, 0.1 : f128]} : () -> ()

// CHECK: a = ["a\0A\09\22\\\00\FF\C3\A9", "a" : i32, ""]}
"test.op"() {a = ["a\n\t\"\\\00\ffé", "a" : i32, "" : none]} : () -> ()
// CHECK: a = [@a, @"a b"::@c::@"1", @plain]}
"test.op"() {a = [@a, @"a b"::@c::@"1", @"plain"]} : () -> ()
// CHECK: a = {a.b = {}, "b c", dense = 1 : i64, i32 = 1 : i64, true, z}}
"test.op"() {a = {z, "b c" = unit, "a.b" = {}, i32 = 1, true, dense = 1}} : () -> ()
// CHECK: a = [array<i32>, array<i1: true, false>, array<ui1: true>, array<i8: -1>, array<f32: 1.000000e+00, 0x7FC00000>]}
"test.op"() {a = [array<i32>, array<i1: true, false>, array<ui1: true>, array<i8: 255>, array<f32: 1.0, 0x7FC00000>]} : () -> ()
// CHECK: a = [strided<[]>, strided<[1]>, strided<[?, -1], offset: -3>]}
"test.op"() {a = [strided<[]>, strided<[1], offset: 0>, strided<[?, -1], offset: -3>]} : () -> ()

// CHECK{LITERAL}: a = dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>}
"test.op"() {a = dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>} : () -> ()
// CHECK: a = dense<7> : vector<2xindex>}
"test.op"() {a = dense<[7, 7]> : vector<2xindex>} : () -> ()
// CHECK: a = dense<[true, false]> : tensor<2xi1>}
"test.op"() {a = dense<[1, 0]> : tensor<2xi1>} : () -> ()
// CHECK: a = dense<1> : tensor<9223372036854775807x9223372036854775807xi8>}
"test.op"() {a = dense<1> : tensor<9223372036854775807x9223372036854775807xi8>} : () -> ()
// CHECK: a = [dense<> : tensor<0xi8>, dense<1> : tensor<0xi8>]}
"test.op"() {a = [dense<[]> : tensor<0xi8>, dense<1> : tensor<0xi8>]} : () -> ()
// CHECK: a = dense<[(1.000000e+00,2.000000e+00), (3.000000e+00,4.000000e+00)]> : tensor<2xcomplex<f32>>}
"test.op"() {a = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>} : () -> ()
// CHECK: a = dense<(0,0)> : tensor<2xcomplex<i0>>}
"test.op"() {a = dense<(0, 0)> : tensor<2xcomplex<i0>>} : () -> ()
// CHECK: a = dense<["a", "b"]> : tensor<2x!x.y>}
"test.op"() {a = dense<["a", "b"]> : tensor<2x!x.y>} : () -> ()
// CHECK: a = [dense<[1, 2]> : tensor<2xi8>, dense<513> : tensor<2xi16>, dense<[true, false, true]> : tensor<3xi1>]}
"test.op"() {a = [dense<"0x0102"> : tensor<2xi8>, dense<"0x0102"> : tensor<2xi16>, dense<"0x05"> : tensor<3xi1>]} : () -> ()
// CHECK{LITERAL}: a = [sparse<> : tensor<2xi8>, sparse<[[0, 1], [1, 0]], [1, 2]> : tensor<2x2xi8>]}
"test.op"() {a = [sparse<> : tensor<2xi8>, sparse<[[0, 1], [1, 0]], [1, 2]> : tensor<2x2xi8>]} : () -> ()
// CHECK{LITERAL}: a = sparse<[[1, 1], [1, 1]], [1, 2]> : tensor<2x2xi8>}
"test.op"() {a = sparse<[[1, 1], [1, 1]], [1, 2]> : tensor<2x2xi8>} : () -> ()

// CHECK: a = [#x.y : i32, #x.y<1>, #x<"a"> : tensor<f32>, #arith.fastmath<nnan,ninf>]}
"test.op"() {a = [#x.y : i32, #x<y<1>>, #x<"a"> : tensor<f32>, #arith<fastmath< ninf , nnan >>]} : () -> ()
