// RUN: pyqopt %s --iree-codegen-cleanup-buffer-alloc-view --verify-semantics=strict | FileCheck %s

!flat = !flow.dispatch.tensor<readwrite:tensor<24xf32>>

// The load stays ahead of the store.
// CHECK-LABEL: @load_then_store
// CHECK: %[[OLD:.+]] = flow.dispatch.tensor.load {{.*}} !flow.dispatch.tensor<readwrite:tensor<4x6xf32>> -> tensor<4x6xf32>
// CHECK-NEXT: flow.dispatch.tensor.store %arg0, {{.*}} -> !flow.dispatch.tensor<readwrite:tensor<2x12xf32>>
// CHECK-NEXT: return %[[OLD]]
func.func @load_then_store(%new: tensor<2x12xf32>) -> tensor<4x6xf32> {
  %io = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !flat
  %old = flow.dispatch.tensor.load %io, offsets = [0], sizes = [24], strides = [1] : !flat -> tensor<24xf32>
  %flat = tensor.collapse_shape %new [[0, 1]] : tensor<2x12xf32> into tensor<24xf32>
  flow.dispatch.tensor.store %flat, %io, offsets = [0], sizes = [24], strides = [1] : tensor<24xf32> -> !flat
  %rows = tensor.expand_shape %old [[0, 1]] output_shape [4, 6] : tensor<24xf32> into tensor<4x6xf32>
  return %rows : tensor<4x6xf32>
}

// Only a store that starts at a whole row can keep its shape.
// CHECK-LABEL: @part_of_a_binding
// CHECK: flow.dispatch.tensor.store %arg0, %{{.+}}, offsets = [3, 0], sizes = [2, 3], {{.*}}tensor<8x3xf32>>
// CHECK: flow.dispatch.tensor.store %collapsed, %{{.+}}, offsets = [1], sizes = [6]
func.func @part_of_a_binding(%new: tensor<2x3xf32>) {
  %io = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !flat
  %flat = tensor.collapse_shape %new [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  flow.dispatch.tensor.store %flat, %io, offsets = [9], sizes = [6], strides = [1] : tensor<6xf32> -> !flat
  flow.dispatch.tensor.store %flat, %io, offsets = [1], sizes = [6], strides = [1] : tensor<6xf32> -> !flat
  return
}

// CHECK-LABEL: @dynamic_rows
// CHECK: %[[SIZE:.+]] = affine.apply
// CHECK: hal.interface.binding.subspan {{.*}}<readonly:tensor<?xf32>>{%[[SIZE]]}
// CHECK-NOT: collapse_shape
func.func @dynamic_rows(%like: tensor<?xi8>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %like, %c0 : tensor<?xi8>
  %in = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !flow.dispatch.tensor<readonly:tensor<?x3xf32>>{%n}
  %rows = flow.dispatch.tensor.load %in, offsets = [0, 0], sizes = [%n, 3], strides = [1, 1] : !flow.dispatch.tensor<readonly:tensor<?x3xf32>>{%n} -> tensor<?x3xf32>
  %flat = tensor.collapse_shape %rows [[0, 1]] : tensor<?x3xf32> into tensor<?xf32>
  return %flat : tensor<?xf32>
}

// CHECK-LABEL: @unused
// CHECK-NEXT: return
func.func @unused() {
  %room = memref.alloc() : memref<4xf32>
  %binding = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : memref<4xf32>
  memref.assume_alignment %binding, 4 : memref<4xf32>
  return
}
