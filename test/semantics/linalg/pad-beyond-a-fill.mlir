// A pad that cannot run leaves offsets that are operands, so that the IR stays valid.
// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK: %[[FAR:.*]] = arith.constant 101 : index
// CHECK: tensor.insert_slice %arg0 into %{{.*}}[%[[FAR]]]
func.func @too_far(%a: tensor<?xf32>, %high: index, %x: f32) -> tensor<16xf32> {
  %far = arith.constant 100 : index
  %padded = tensor.pad %a low[%far] high[%high] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<8xf32>
  %empty = tensor.empty() : tensor<16xf32>
  %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<16xf32>) -> tensor<16xf32>
  %r = tensor.insert_slice %padded into %filled[1] [8] [1] : tensor<8xf32> into tensor<16xf32>
  return %r : tensor<16xf32>
}
