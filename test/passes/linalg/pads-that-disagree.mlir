// A pad whose amounts do not give its result's size is left alone.
// RUN: pyqopt %s --write-inside-pads --fold-pads-into-consumers | FileCheck %s

// CHECK: tensor.pad
// CHECK: tensor.extract %padded
func.func @too_far(%x: f32, %i: index) -> f32 {
  %far = arith.constant 100 : index
  %empty = tensor.empty() : tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %padded = tensor.pad %filled low[%far] high[1] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  %r = tensor.extract %padded[%i] : tensor<6xf32>
  return %r : f32
}
