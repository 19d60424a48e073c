// RUN: pyqopt %s --iree-codegen-pad-dynamic-alloc --split-input-file --verify-diagnostics --verify-semantics | FileCheck %s

// CHECK-LABEL: @views_follow
// CHECK: %[[WHOLE:.+]] = memref.alloc() {alignment = 16 : i64} : memref<2x8xf32>
// CHECK-NEXT: %[[CORNER:.+]] = memref.subview %[[WHOLE]][0, 0] [2, %{{.+}}] [1, 1]
// CHECK: memref.subview %[[CORNER]]{{.*}} to memref<f32, strided<[], offset: 8>>
// CHECK: memref.dealloc %[[WHOLE]]
func.func @views_follow(%x: f32) -> f32 {
  %id = gpu.thread_id x upper_bound 8
  %n = affine.apply affine_map<()[id] -> (id + 1)>()[%id]
  %room = memref.alloc(%n) {alignment = 16} : memref<2x?xf32>
  linalg.fill ins(%x : f32) outs(%room : memref<2x?xf32>)
  %cell = memref.subview %room[1, 0] [1, 1] [1, 1] : memref<2x?xf32> to memref<f32, strided<[], offset: ?>>
  %y = memref.load %cell[] : memref<f32, strided<[], offset: ?>>
  memref.dealloc %room : memref<2x?xf32>
  return %y : f32
}

// -----

// A collapse needs its rows to follow each other, so they are packed at the start of the buffer.
// CHECK-LABEL: @contiguous
// CHECK: %[[WHOLE:.+]] = memref.alloca() : memref<2x5xf32>
// CHECK-NEXT: memref.reinterpret_cast %[[WHOLE]] {{.*}} to memref<2x?xf32>
func.func @contiguous(%like: memref<?xf32>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %size = memref.dim %like, %c0 : memref<?xf32>
  %n = affine.min affine_map<()[size] -> (size + 1, 5)>()[%size]
  %room = memref.alloca(%n) : memref<2x?xf32>
  linalg.fill ins(%x : f32) outs(%room : memref<2x?xf32>)
  %flat = memref.collapse_shape %room [[0, 1]] : memref<2x?xf32> into memref<?xf32>
  %y = memref.load %flat[%n] : memref<?xf32>
  return %y : f32
}

// -----

// CHECK-LABEL: @size_of_a_load
// CHECK: memref.alloc() : memref<7xf32>
func.func @size_of_a_load() attributes {gpu.known_block_size = array<i32: 7, 1, 1>} {
  %c0 = arith.constant 0 : index
  %n = gpu.block_dim x
  %in = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !flow.dispatch.tensor<readonly:tensor<2x9xf32>>
  %row = flow.dispatch.tensor.load %in, offsets = [1, 0], sizes = [1, %n], strides = [1, 1] : !flow.dispatch.tensor<readonly:tensor<2x9xf32>> -> tensor<?xf32>
  %size = tensor.dim %row, %c0 : tensor<?xf32>
  %room = memref.alloc(%size) : memref<?xf32>
  return
}

// -----

func.func @unbounded(%n: index) {
  // expected-error @+1 {{unexpected allocation without upper bound shapes}}
  %room = memref.alloc(%n) : memref<?xf32>
  return
}
