// RUN: pyqopt %s --iree-eliminate-empty-tensors --iree-codegen-iree-comprehensive-bufferize | FileCheck %s

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>
!buffer = memref<64xi32, #hal.descriptor_type<storage_buffer>>
!piece = memref<1xi32, strided<[1], offset: ?>, #hal.descriptor_type<storage_buffer>>

// After the barrier, the neighbour may have stored already.
// CHECK-LABEL: @read_stays_before
// CHECK: %[[COPY:.+]] = memref.alloc
// CHECK: gpu.barrier
// CHECK: memref.load %[[COPY]][
func.func @read_stays_before(%neighbour: index) {
  %thread = gpu.thread_id x
  %buffer = hal.interface.binding.subspan layout(#layout) binding(0) : !buffer
  %x = iree_codegen.load_from_buffer %buffer : !buffer -> tensor<64xi32>
  gpu.barrier
  %element = tensor.extract %x[%neighbour] : tensor<64xi32>
  memref.store %element, %buffer[%thread] : !buffer
  return
}

// Before the barrier, the neighbour may not have read yet.
// CHECK-LABEL: @write_stays_after
// CHECK: %[[NEW:.+]] = memref.alloc
// CHECK: linalg.fill {{.*}} outs(%[[NEW]] :
// CHECK: gpu.barrier
func.func @write_stays_after(%neighbour: index) {
  %thread = gpu.thread_id x
  %buffer = hal.interface.binding.subspan layout(#layout) binding(0) : !buffer
  %mine = memref.subview %buffer[%thread] [1] [1] : !buffer to !piece
  %x = iree_codegen.load_from_buffer %buffer : !buffer -> tensor<64xi32>
  %element = tensor.extract %x[%neighbour] : tensor<64xi32>
  %empty = tensor.empty() : tensor<1xi32>
  %y = linalg.fill ins(%element : i32) outs(%empty : tensor<1xi32>) -> tensor<1xi32>
  gpu.barrier
  iree_codegen.store_to_buffer %y, %mine : tensor<1xi32> into !piece
  return
}
