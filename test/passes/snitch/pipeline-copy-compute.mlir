// RUN: pyqopt %s --quidditch-promote-operands-to-l1 --quidditch-pipeline-copy-compute --verify-semantics=strict | FileCheck %s

#dual = #quidditch_snitch.lowering_config<dual_buffer = true>

// CHECK-LABEL: @disjoint
// CHECK: quidditch_snitch.pipeline
// CHECK: dma.start_tensor_copy
// CHECK: }, {
// CHECK-NOT: dma.start_tensor_copy
// CHECK: return
func.func @disjoint(%t: tensor<12xf32>) -> tensor<12xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%acc = %t) -> tensor<12xf32> {
    %tile = tensor.extract_slice %acc[%i] [4] [1] : tensor<12xf32> to tensor<4xf32>
    %new = linalg.negf {lowering_config = #dual} ins(%tile : tensor<4xf32>) outs(%tile : tensor<4xf32>) -> tensor<4xf32>
    %next = tensor.insert_slice %new into %acc[%i] [4] [1] : tensor<4xf32> into tensor<12xf32>
    scf.yield %next : tensor<12xf32>
  }
  return %r : tensor<12xf32>
}

// Each tile holds an element that the iteration before it writes.
// CHECK-LABEL: @overlapping
// CHECK-NOT: quidditch_snitch.pipeline
// CHECK: return
func.func @overlapping(%t: tensor<12xf32>) -> tensor<12xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%acc = %t) -> tensor<12xf32> {
    %tile = tensor.extract_slice %acc[%i] [5] [1] : tensor<12xf32> to tensor<5xf32>
    %new = linalg.negf {lowering_config = #dual} ins(%tile : tensor<5xf32>) outs(%tile : tensor<5xf32>) -> tensor<5xf32>
    %next = tensor.insert_slice %new into %acc[%i] [5] [1] : tensor<5xf32> into tensor<12xf32>
    scf.yield %next : tensor<12xf32>
  }
  return %r : tensor<12xf32>
}
