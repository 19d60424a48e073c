// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @known_callee(
// CHECK-NEXT: %0 = call @known_callee(%arg0) : (i8) -> i8
// CHECK-NEXT: return %0 : i8
func.func @known_callee(%x: i8) -> i8 {
  %f = constant @known_callee : (i8) -> i8
  %y = call_indirect %f(%x) : (i8) -> i8
  return %y : i8
}

// CHECK-LABEL: @cast_round_trip(
// CHECK-NEXT: return %arg0 : i8
func.func @cast_round_trip(%x: i8) -> i8 {
  %f = builtin.unrealized_conversion_cast %x : i8 to f32
  %y = builtin.unrealized_conversion_cast %f : f32 to i8
  return %y : i8
}
