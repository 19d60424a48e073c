// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// x + 0.0 is not x, since x may be -0.0.
// CHECK-LABEL: @identities(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %0 = arith.addf %arg0, %cst : f32
// CHECK-NEXT: %1 = arith.mulf %arg0, %cst : f32
// CHECK-NEXT: "test.use"(%arg0, %0, %arg0, %arg0, %1, %arg0, %arg0) : (f32, f32, f32, f32, f32, f32, f32) -> ()
// CHECK-NEXT: return
func.func @identities(%x: f32) {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %one = arith.constant 1.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %0 = arith.addf %x, %minus_zero : f32
  %1 = arith.addf %x, %zero : f32
  %2 = arith.subf %x, %zero : f32
  %3 = arith.mulf %one, %x : f32
  %4 = arith.mulf %x, %zero : f32
  %5 = arith.maxnumf %x, %nan : f32
  %6 = arith.minimumf %x, %x : f32
  "test.use"(%0, %1, %2, %3, %4, %5, %6) : (f32, f32, f32, f32, f32, f32, f32) -> ()
  return
}

// CHECK-LABEL: @constants(
// CHECK-NEXT: %cst = arith.constant 3.332520e-01 : f16
// CHECK-NEXT: %cst_0 = arith.constant 0x7C00 : f16
// CHECK-NEXT: %cst_1 = arith.constant -0.000000e+00 : f16
// CHECK-NEXT: %cst_2 = arith.constant 0.000000e+00 : f16
// CHECK-NEXT: "test.use"(%cst, %cst_0, %cst_1, %cst_2) : (f16, f16, f16, f16) -> ()
// CHECK-NEXT: return
func.func @constants() {
  %a = arith.constant 1.0 : f16
  %b = arith.constant 3.0 : f16
  %zero = arith.constant 0.0 : f16
  %0 = arith.divf %a, %b : f16
  %1 = arith.divf %a, %zero : f16
  %2 = arith.negf %zero : f16
  %3 = arith.remf %b, %a : f16
  "test.use"(%0, %1, %2, %3) : (f16, f16, f16, f16) -> ()
  return
}

// CHECK-LABEL: @negations(
// CHECK-NEXT: %0 = arith.mulf %arg0, %arg1 : f32
// CHECK-NEXT: "test.use"(%arg0, %0) : (f32, f32) -> ()
// CHECK-NEXT: return
func.func @negations(%x: f32, %y: f32) {
  %a = arith.negf %x : f32
  %b = arith.negf %y : f32
  %0 = arith.negf %a : f32
  %1 = arith.mulf %a, %b : f32
  "test.use"(%0, %1) : (f32, f32) -> ()
  return
}
