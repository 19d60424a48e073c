// RUN: pyqopt %s --iree-codegen-iree-comprehensive-bufferize=allow-return-allocs-from-loops --verify-semantics=strict | FileCheck %s

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>
!buffer = memref<4xi32, #hal.descriptor_type<storage_buffer>>

// The next iteration reads the stored tensor after it has stored another.
// CHECK-LABEL: @carried_past_the_next_store
// CHECK: scf.for
// CHECK: %[[COPY:.+]] = memref.alloc
// CHECK: linalg.add {{.*}} outs(%[[COPY]] :
func.func @carried_past_the_next_store(%start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %buffer = hal.interface.binding.subspan layout(#layout) binding(0) : !buffer
  %empty = tensor.empty() : tensor<4xi32>
  %init = linalg.fill ins(%start : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %last:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %init, %seen = %start) -> (tensor<4xi32>, i32) {
    %x = iree_codegen.load_from_buffer %buffer : !buffer -> tensor<4xi32>
    %y = linalg.add ins(%x, %x : tensor<4xi32>, tensor<4xi32>) outs(%x : tensor<4xi32>) -> tensor<4xi32>
    iree_codegen.store_to_buffer %y, %buffer : tensor<4xi32> into !buffer
    %element = tensor.extract %old[%c0] : tensor<4xi32>
    scf.yield %y, %element : tensor<4xi32>, i32
  }
  return %last#1 : i32
}
