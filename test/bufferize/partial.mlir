// RUN: pyqopt %s --one-shot-bufferize="allow-unknown-ops use-encoding-for-memory-space" | FileCheck %s
// RUN: pyqopt %s --one-shot-bufferize="dialect-filter=tensor,bufferization copy-before-write unknown-type-conversion=identity-layout-map" | FileCheck %s --check-prefix=FILTER

// CHECK-LABEL: @around_unknown_ops
// CHECK: %[[T:.*]] = "test.make"
// CHECK-NEXT: %[[M:.*]] = bufferization.to_buffer %[[T]] : {{.*}} to memref<4xf32, strided<[?], offset: ?>, 2>
// CHECK-NEXT: %[[NEW:.*]] = memref.alloc() {{.*}} : memref<4xf32, 2>
// CHECK-NEXT: memref.copy %[[M]], %[[NEW]]
// CHECK-NEXT: memref.store
// CHECK-NEXT: %[[R:.*]] = bufferization.to_tensor %[[NEW]]
// CHECK-NEXT: "test.use"(%[[R]])
// FILTER: bufferization.to_buffer {{.*}} to memref<4xf32>
func.func @around_unknown_ops(%f: f32, %i: index) {
  %t = "test.make"() : () -> tensor<4xf32, 2>
  %r = tensor.insert %f into %t[%i] : tensor<4xf32, 2>
  "test.use"(%r) : (tensor<4xf32, 2>) -> ()
  return
}

// FILTER-LABEL: @linalg_stays_on_tensors
// FILTER: %[[INIT:.*]] = bufferization.to_tensor %alloc
// FILTER: %[[R:.*]] = linalg.map outs(%[[INIT]] : tensor<4xf32>)
// FILTER: return %[[R]]
func.func @linalg_stays_on_tensors(%f: f32) -> tensor<4xf32> {
  %t = tensor.splat %f : tensor<4xf32>
  return %t : tensor<4xf32>
}
