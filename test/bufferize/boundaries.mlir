// RUN: pyqopt %s --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s
// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=fully-dynamic-layout-map buffer-alignment=0" | FileCheck %s --check-prefix=DYNAMIC
// RUN: pyqopt %s --one-shot-bufferize | FileCheck %s --check-prefix=OFF
// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries no-analysis-func-filter=update" | FileCheck %s --check-prefix=COPY

// CHECK: func.func private @update(%arg0: memref<4xf32, strided<[?], offset: ?>>, %arg1: f32) -> memref<4xf32, strided<[?], offset: ?>>
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg0
// OFF: func.func private @update(%arg0: tensor<4xf32>
// OFF-NEXT: memref.alloc
// OFF: bufferization.to_tensor
// COPY: func.func private @update
// COPY-NEXT: memref.alloc
func.func private @update(%t: tensor<4xf32>, %f: f32) -> tensor<4xf32> {
  %r = linalg.fill ins(%f : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// The callee only writes, so the caller's new buffer needs no contents.
// CHECK-LABEL: @caller
// CHECK-SAME: (%arg0: memref<4xf32>, %arg1: f32)
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: memref.cast
// CHECK-NEXT: call @update
func.func @caller(%t: tensor<4xf32> {bufferization.buffer_layout = affine_map<(i) -> (i)>}, %f: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %r = call @update(%t, %f) : (tensor<4xf32>, f32) -> tensor<4xf32>
  return %r, %t : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @inferred_result() -> memref<4xf32> {
// DYNAMIC-LABEL: @inferred_result() -> memref<4xf32, strided<[?], offset: ?>> {
// DYNAMIC-NEXT: memref.alloc() : memref<4xf32>
func.func @inferred_result() -> tensor<4xf32> {
  %t = tensor.empty() : tensor<4xf32>
  return %t : tensor<4xf32>
}

// CHECK-LABEL: @result_in_a_memory_space() -> memref<4xf32, 3> {
// DYNAMIC-LABEL: @result_in_a_memory_space
// DYNAMIC: memref.copy {{.*}} : memref<4xf32, 3> to memref<4xf32>
func.func @result_in_a_memory_space() -> tensor<4xf32> {
  %t = bufferization.alloc_tensor() {memory_space = 3} : tensor<4xf32>
  return %t : tensor<4xf32>
}

// The call inside is rewritten first, so the result's layout cannot be narrowed afterwards.
// CHECK-LABEL: @recursive(%arg0: f32) -> memref<4xf32, strided<[?], offset: ?>> {
func.func @recursive(%f: f32) -> tensor<4xf32> {
  %r = call @recursive(%f) : (f32) -> tensor<4xf32>
  %t = tensor.splat %f : tensor<4xf32>
  return %t : tensor<4xf32>
}

func.func private @looks(tensor<4xf32> {bufferization.access = "read"})
func.func private @unknown(tensor<4xf32>)

// CHECK-LABEL: @declarations
// CHECK-NEXT: call @looks(%arg0)
// CHECK-NEXT: memref.alloc
// CHECK: call @unknown
func.func @declarations(%t: tensor<4xf32>) -> tensor<4xf32> {
  call @looks(%t) : (tensor<4xf32>) -> ()
  call @unknown(%t) : (tensor<4xf32>) -> ()
  return %t : tensor<4xf32>
}
