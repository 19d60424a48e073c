// RUN: pyqopt %s --quidditch-relu-to-max | FileCheck %s

// CHECK-LABEL: @exact
// CHECK: arith.maximumf %arg0, %cst
func.func @exact(%a: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = arith.cmpf ugt, %a, %zero : f32
  %1 = arith.select %0, %a, %zero : f32
  return %1 : f32
}

// CHECK-LABEL: @fast_math
// CHECK: arith.maximumf %arg0, %arg1
func.func @fast_math(%a: f32, %b: f32) -> f32 {
  %0 = arith.cmpf ult, %a, %b fastmath<nnan, nsz> : f32
  %1 = arith.select %0, %b, %a : f32
  return %1 : f32
}

// CHECK-LABEL: @differs_for_nan_or_zeros
// CHECK-NOT: maximumf
// CHECK: return
func.func @differs_for_nan_or_zeros(%a: f32, %b: f32) -> (f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %0 = arith.cmpf ult, %a, %zero : f32
  %1 = arith.select %0, %zero, %a : f32
  %2 = arith.cmpf ugt, %a, %minus_zero : f32
  %3 = arith.select %2, %a, %minus_zero : f32
  %4 = arith.cmpf ugt, %a, %b fastmath<nnan> : f32
  %5 = arith.select %4, %a, %b : f32
  return %1, %3, %5 : f32, f32, f32
}
