// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @floats(
// CHECK-NEXT: %cst = arith.constant 4.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant 3.000000e+00 : f32
// CHECK-NEXT: %cst_1 = arith.constant 2.000000e+00 : f32
// CHECK-NEXT: %cst_2 = arith.constant 1.58113885 : f32
// CHECK-NEXT: %cst_3 = arith.constant 12.1824942 : f32
// CHECK-NEXT: %cst_4 = arith.constant 2.560000e-02 : f32
// CHECK-NEXT: %cst_5 = arith.constant -2.500000e+00 : f32
// CHECK-NEXT: "test.use"(%cst, %cst_0, %cst_1, %cst_1, %cst_2, %cst_3, %cst_4, %cst_5) : (f32, f32, f32, f32, f32, f32, f32, f32) -> ()
// CHECK-NEXT: return
func.func @floats() {
  %a = arith.constant 2.5 : f32
  %b = arith.constant -4.0 : f32
  %0 = math.absf %b : f32
  %1 = math.round %a : f32
  %2 = math.roundeven %a : f32
  %3 = math.floor %a : f32
  %4 = math.sqrt %a : f32
  %5 = math.exp %a : f32
  %6 = math.powf %a, %b : f32
  %7 = math.copysign %a, %b : f32
  "test.use"(%0, %1, %2, %3, %4, %5, %6, %7) : (f32, f32, f32, f32, f32, f32, f32, f32) -> ()
  return
}

// CHECK-LABEL: @outside_the_domain(
// CHECK-NEXT: %cst = arith.constant -4.000000e+00 : f32
// CHECK-NEXT: %0 = math.sqrt %cst : f32
// CHECK-NEXT: %1 = math.log %cst : f32
// CHECK-NEXT: "test.use"(%0, %1) : (f32, f32) -> ()
// CHECK-NEXT: return
func.func @outside_the_domain() {
  %a = arith.constant -4.0 : f32
  %0 = math.sqrt %a : f32
  %1 = math.log %a : f32
  "test.use"(%0, %1) : (f32, f32) -> ()
  return
}

// CHECK-LABEL: @integers(
// CHECK-NEXT: %c24_i8 = arith.constant 24 : i8
// CHECK-NEXT: %c6_i8 = arith.constant 6 : i8
// CHECK-NEXT: %c3_i8 = arith.constant 3 : i8
// CHECK-NEXT: %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT: %c64_i8 = arith.constant 64 : i8
// CHECK-NEXT: "test.use"(%c24_i8, %c6_i8, %c3_i8, %c4_i8, %c64_i8) : (i8, i8, i8, i8, i8) -> ()
// CHECK-NEXT: return
func.func @integers() {
  %a = arith.constant -24 : i8
  %b = arith.constant 2 : i8
  %0 = math.absi %a : i8
  %1 = math.ctlz %b : i8
  %2 = math.cttz %a : i8
  %3 = math.ctpop %a : i8
  %4 = math.ipowi %a, %b : i8
  "test.use"(%0, %1, %2, %3, %4) : (i8, i8, i8, i8, i8) -> ()
  return
}

// CHECK-LABEL: @rounding_to_even_is_exact_in_any_format(
// CHECK-NEXT: %cst = arith.constant -2.000000e+00 : f16
// CHECK-NEXT: return %cst
func.func @rounding_to_even_is_exact_in_any_format() -> f16 {
  %half = arith.constant -2.5 : f16
  %even = math.roundeven %half : f16
  return %even : f16
}
