// RUN: pyqopt %s --split-input-file --verify-diagnostics \
// RUN:   --buffer-results-to-out-params="hoist-static-allocs hoist-dynamic-allocs add-result-attr" | FileCheck %s

// One allocation can stand for only one of the results that it is returned as.
// CHECK-LABEL: @twice(%arg0: memref<4xf32> {bufferize.result}, %arg1: memref<4xf32> {a.b, bufferize.result}) {
// CHECK-NEXT: memref.copy %arg0, %arg1
// CHECK-NEXT: return
func.func private @twice() -> (memref<4xf32>, memref<4xf32> {a.b}) {
  %a = memref.alloc() : memref<4xf32>
  return %a, %a : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: func.func @public_stays() -> memref<4xf32>
// CHECK: call @twice(%alloc, %alloc_0)
// CHECK: return %alloc_0
func.func @public_stays() -> memref<4xf32> {
  %r:2 = call @twice() : () -> (memref<4xf32>, memref<4xf32>)
  return %r#1 : memref<4xf32>
}

// -----

// Both buffers are live at once, so neither may become the argument.
// CHECK-LABEL: @either
// CHECK: %[[A:.*]] = memref.alloc()
// CHECK: %[[B:.*]] = memref.alloc()
// CHECK: memref.copy %[[A]], %arg1
// CHECK: memref.copy %[[B]], %arg1
func.func private @either(%c: i1) -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  cf.cond_br %c, ^first, ^second
^first:
  return %a : memref<4xf32>
^second:
  return %b : memref<4xf32>
}

// -----

// CHECK-LABEL: @grow
// CHECK-NOT: memref.alloc
func.func private @grow(%m: memref<?xf32>, %n: index) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %d = memref.dim %m, %c0 : memref<?xf32>
  %s = arith.addi %d, %n : index
  %a = memref.alloc(%s) : memref<?xf32>
  return %a : memref<?xf32>
}

// CHECK-LABEL: @computes_size
// CHECK: %[[D:.*]] = memref.dim %arg0
// CHECK: %[[S:.*]] = arith.addi %[[D]], %arg1
// CHECK: %[[OUT:.*]] = memref.alloc(%[[S]])
// CHECK: call @grow(%arg0, %arg1, %[[OUT]])
func.func @computes_size(%m: memref<?xf32>, %n: index) {
  %r = call @grow(%m, %n) : (memref<?xf32>, index) -> memref<?xf32>
  return
}

// -----

func.func private @sized_by_data(%m: memref<index>) -> memref<?xf32> {
  %s = memref.load %m[] : memref<index>
  %a = memref.alloc(%s) : memref<?xf32>
  return %a : memref<?xf32>
}

func.func @cannot_know_size(%m: memref<index>) {
  // expected-error@+1 {{cannot create out param for dynamically shaped result}}
  %r = call @sized_by_data(%m) : (memref<index>) -> memref<?xf32>
  return
}

// -----

// expected-error@+1 {{cannot create out param for result with unsupported layout}}
func.func private @odd_layout(%m: memref<4xf32, strided<[2]>>) -> memref<4xf32, strided<[2]>> {
  return %m : memref<4xf32, strided<[2]>>
}
