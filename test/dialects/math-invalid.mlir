// RUN: pyqopt %s --verify-diagnostics

func.func @one_exponent_for_all(%base: vector<4xf32>, %power: i32) {
  // expected-error @below {{requires the same shape for all operands and results}}
  %0 = math.fpowi %base, %power : vector<4xf32>, i32
  return
}
