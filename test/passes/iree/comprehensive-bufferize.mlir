// RUN: pyqopt %s --iree-eliminate-empty-tensors --iree-codegen-iree-comprehensive-bufferize --cse --canonicalize --verify-semantics=strict | FileCheck %s

!in = !flow.dispatch.tensor<readonly:tensor<4x8xf32>>
!out = !flow.dispatch.tensor<writeonly:tensor<4x8xf32>>
!io = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<8xf32>>

// CHECK-LABEL: @rows_in_place
// CHECK: %[[IN:.+]] = hal.interface.binding.subspan {{.*}} : memref<4x8xf32, strided<[8, 1], offset: ?>, #hal.descriptor_type<storage_buffer>>
// CHECK: %[[OUT:.+]] = hal.interface.binding.subspan {{.*}} : memref<4x8xf32, #hal.descriptor_type<storage_buffer>>
// CHECK: scf.for
// CHECK-DAG: %[[FROM:.+]] = memref.subview %[[IN]]
// CHECK-DAG: %[[TO:.+]] = memref.subview %[[OUT]]
// CHECK: linalg.negf ins(%[[FROM]] : {{.*}}) outs(%[[TO]] :
// CHECK-NEXT: }
func.func @rows_in_place() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %in = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) offset(%c4) : !in
  %out = hal.interface.binding.subspan set(0) binding(1) type(storage_buffer) offset(%c0) : !out
  %empty = tensor.empty() : tensor<8xf32>
  scf.for %i = %c0 to %c4 step %c1 {
    %row = flow.dispatch.tensor.load %in, offsets = [%i, 0], sizes = [1, 8], strides = [1, 1] : !in -> tensor<8xf32>
    %new = linalg.negf ins(%row : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
    flow.dispatch.tensor.store %new, %out, offsets = [%i, 0], sizes = [1, 8], strides = [1, 1] : tensor<8xf32> -> !out
  }
  return
}

// CHECK-LABEL: @update_in_place
// CHECK: %[[IO:.+]] = hal.interface.binding.subspan
// CHECK-NEXT: linalg.add ins(%[[IO]], %[[IO]] : {{.*}}) outs(%[[IO]] :
// CHECK-NEXT: return
func.func @update_in_place() {
  %io = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !io
  %old = iree_tensor_ext.dispatch.tensor.load %io, offsets = [0], sizes = [8], strides = [1] : !io -> tensor<8xf32>
  %new = linalg.add ins(%old, %old : tensor<8xf32>, tensor<8xf32>) outs(%old : tensor<8xf32>) -> tensor<8xf32>
  iree_tensor_ext.dispatch.tensor.store %new, %io, offsets = [0], sizes = [8], strides = [1] : tensor<8xf32> -> !io
  return
}

// Only the half that is overwritten too early is saved.
// CHECK-LABEL: @swap_halves
// CHECK: memref.alloc() : memref<4xf32>
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @swap_halves() {
  %io = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !io
  %low = iree_tensor_ext.dispatch.tensor.load %io, offsets = [0], sizes = [4], strides = [1] : !io -> tensor<4xf32>
  %high = iree_tensor_ext.dispatch.tensor.load %io, offsets = [4], sizes = [4], strides = [1] : !io -> tensor<4xf32>
  iree_tensor_ext.dispatch.tensor.store %high, %io, offsets = [0], sizes = [4], strides = [1] : tensor<4xf32> -> !io
  iree_tensor_ext.dispatch.tensor.store %low, %io, offsets = [4], sizes = [4], strides = [1] : tensor<4xf32> -> !io
  return
}

// Written in place, the reversal would overwrite the half that it has yet to read.
// CHECK-LABEL: @reverse
// CHECK: %[[NEW:.+]] = memref.alloc() : memref<8xf32>
// CHECK-NEXT: linalg.generic {{.*}} outs(%[[NEW]] :
func.func @reverse() {
  %io = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !io
  %old = iree_tensor_ext.dispatch.tensor.load %io, offsets = [0], sizes = [8], strides = [1] : !io -> tensor<8xf32>
  %empty = tensor.empty() : tensor<8xf32>
  %new = linalg.generic {indexing_maps = [affine_map<(i) -> (7 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%old : tensor<8xf32>) outs(%empty : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<8xf32>
  iree_tensor_ext.dispatch.tensor.store %new, %io, offsets = [0], sizes = [8], strides = [1] : tensor<8xf32> -> !io
  return
}

// CHECK-LABEL: @never_stored
// CHECK: %[[COPY:.+]] = memref.alloc() : memref<8xf32>
// CHECK: memref.store %{{.+}}, %[[COPY]]
func.func @never_stored(%x: f32) -> tensor<8xf32> {
  %c2 = arith.constant 2 : index
  %io = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !io
  %old = iree_tensor_ext.dispatch.tensor.load %io, offsets = [0], sizes = [8], strides = [1] : !io -> tensor<8xf32>
  %new = tensor.insert %x into %old[%c2] : tensor<8xf32>
  return %new : tensor<8xf32>
}

// CHECK-LABEL: @constant
// CHECK: %[[TABLE:.+]] = arith.constant dense
// CHECK: %[[BUFFER:.+]] = bufferization.to_buffer %[[TABLE]] read_only
// CHECK: linalg.generic {{.*}} ins(%[[BUFFER]] :
func.func @constant() {
  %table = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %io = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !io
  iree_tensor_ext.dispatch.tensor.store %table, %io, offsets = [1], sizes = [2], strides = [3] : tensor<2xf32> -> !io
  return
}
