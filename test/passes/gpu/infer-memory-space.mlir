// RUN: pyqopt %s --iree-codegen-gpu-infer-memory-space --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @spaces
// CHECK-NEXT: #gpu.address_space<workgroup>} : tensor<1xf32>
// CHECK-NEXT: #gpu.address_space<workgroup>} : tensor<2xf32>
// CHECK-NEXT: #gpu.address_space<private>} : tensor<3xf32>
// CHECK-NEXT: #gpu.address_space<private>} : tensor<4xf32>
// CHECK-NEXT: #gpu.address_space<workgroup>} : tensor<5xf32>
func.func @spaces(%in: tensor<5xf32>) -> tensor<3xf32> {
  %unused = bufferization.alloc_tensor() : tensor<1xf32>
  %shared = bufferization.alloc_tensor() : tensor<2xf32>
  %also_returned = bufferization.alloc_tensor() : tensor<3xf32>
  %by_blocks = bufferization.alloc_tensor() : tensor<4xf32>
  %by_dma = bufferization.alloc_tensor() : tensor<5xf32>
  %0:2 = scf.forall (%i) in (2) shared_outs(%a = %shared, %b = %also_returned) -> (tensor<2xf32>, tensor<3xf32>) {
  } {mapping = [#iree_gpu.lane_id<0>]}
  %1 = scf.forall (%i) in (2) shared_outs(%a = %by_blocks) -> tensor<4xf32> {
  } {mapping = [#gpu.block<x>]}
  %2 = linalg.copy {lowering_config = #iree_gpu.use_global_load_dma} ins(%in : tensor<5xf32>) outs(%by_dma : tensor<5xf32>) -> tensor<5xf32>
  return %also_returned : tensor<3xf32>
}

// -----

// expected-error@+1 {{failed to set the gpu memory space}}
func.func @global_is_refused() {
  // expected-error@+1 {{must be private or workgroup}}
  %0 = bufferization.alloc_tensor() {memory_space = #gpu.address_space<global>} : tensor<1xf32>
  return
}
