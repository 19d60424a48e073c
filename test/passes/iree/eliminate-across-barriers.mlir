// RUN: pyqopt %s --iree-eliminate-empty-tensors | FileCheck %s

// A barrier does not keep the store from running, so the result is computed in its buffer.
// CHECK: %[[PIECE:.*]] = iree_codegen.load_from_buffer
// CHECK: linalg.fill {{.*}} outs(%[[PIECE]]
func.func @kernel(%x: f32) {
  %out = hal.interface.binding.subspan layout(<bindings = [#hal.pipeline.binding<storage_buffer>]>)
    binding(0) : memref<8xf32>
  %empty = tensor.empty() : tensor<8xf32>
  %full = linalg.fill ins(%x : f32) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  gpu.barrier
  iree_codegen.store_to_buffer %full, %out : tensor<8xf32> into memref<8xf32>
  return
}
