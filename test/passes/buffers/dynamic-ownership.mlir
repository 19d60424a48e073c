// RUN: pyqopt %s --buffer-deallocation-pipeline=private-function-dynamic-ownership | FileCheck %s

// CHECK-LABEL: @same(%arg0: memref<4xf32>) -> (memref<4xf32> {a.b}, i1)
// CHECK: return %arg0, %false
func.func private @same(%m: memref<4xf32>) -> (memref<4xf32> {a.b}) {
  return %m : memref<4xf32>
}

// An indirect call could not take a flag.
// CHECK-LABEL: @addressed(%arg0: memref<4xf32>) -> memref<4xf32>
// CHECK-NEXT: bufferization.clone
func.func private @addressed(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}

// CHECK-LABEL: @caller
// CHECK: %[[CALL:.*]]:2 = call @same
// CHECK: scf.if %[[CALL]]#1
// CHECK-NEXT: memref.dealloc
func.func @caller(%m: memref<4xf32>) -> ((memref<4xf32>) -> memref<4xf32>) {
  %r = call @same(%m) : (memref<4xf32>) -> memref<4xf32>
  %f = constant @addressed : (memref<4xf32>) -> memref<4xf32>
  return %f : (memref<4xf32>) -> memref<4xf32>
}
