// RUN: pyqopt %s --tosa-to-arith | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: pyqopt %s --tosa-to-arith=include-apply-rescale --verify-semantics | FileCheck %s --check-prefixes=CHECK,LOWERED

// CHECK-LABEL: @scaled
//  CHECK-NEXT: arith.constant dense<[1, 2]> : tensor<2xi32>
//        KEPT: tosa.apply_scale
// LOWERED-NOT: tosa.
//       CHECK: return
func.func @scaled(%x: i32) -> (tensor<2xi32>, i32) {
  %w = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %multiplier = arith.constant 1073741824 : i32
  %shift = arith.constant 38 : i8
  %y = tosa.apply_scale %x, %multiplier, %shift {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
  return %w, %y : tensor<2xi32>, i32
}
