// RUN: pyqopt %s --buffer-results-to-out-params=hoist-dynamic-allocs --verify-semantics=strict | FileCheck %s

func.func private @flatten(%m: memref<?x4xf32>) -> memref<?xf32> {
  %copy = bufferization.clone %m : memref<?x4xf32> to memref<?x4xf32>
  %flat = memref.collapse_shape %copy [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  return %flat : memref<?xf32>
}

// CHECK-LABEL: @collapsed(
// CHECK: %[[ROWS:.*]] = memref.dim %arg0
// CHECK: %[[SIZE:.*]] = arith.muli %[[ROWS]], %c4
// CHECK-NEXT: memref.alloc(%[[SIZE]])
func.func @collapsed(%m: memref<?x4xf32>) -> memref<?xf32> {
  %r = call @flatten(%m) : (memref<?x4xf32>) -> memref<?xf32>
  return %r : memref<?xf32>
}

func.func private @either(%c: i1, %a: memref<?xf32>, %n: index, %v: f32) -> memref<?xf32> {
  %r = scf.if %c -> memref<?xf32> {
    scf.yield %a : memref<?xf32>
  } else {
    %new = memref.alloc(%n) : memref<?xf32>
    linalg.fill ins(%v : f32) outs(%new : memref<?xf32>)
    scf.yield %new : memref<?xf32>
  }
  return %r : memref<?xf32>
}

// CHECK-LABEL: @chosen(
// CHECK: %[[OLD:.*]] = memref.dim %arg1
// CHECK-NEXT: %[[SIZE:.*]] = arith.select %arg0, %[[OLD]], %arg2
// CHECK-NEXT: memref.alloc(%[[SIZE]])
func.func @chosen(%c: i1, %a: memref<?xf32>, %n: index, %v: f32) -> memref<?xf32> {
  %r = call @either(%c, %a, %n, %v) : (i1, memref<?xf32>, index, f32) -> memref<?xf32>
  return %r : memref<?xf32>
}

func.func private @turn(%m: memref<?x?xf32>) -> memref<?x?xf32, strided<[?, ?], offset: ?>> {
  %t = memref.transpose %m (i, j) -> (j, i) : memref<?x?xf32> to memref<?x?xf32, strided<[1, ?]>>
  %r = memref.cast %t : memref<?x?xf32, strided<[1, ?]>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  return %r : memref<?x?xf32, strided<[?, ?], offset: ?>>
}

// CHECK-LABEL: @transposed(
// CHECK: %[[COLUMNS:.*]] = memref.dim %arg0, %c1
// CHECK: %[[ROWS:.*]] = memref.dim %arg0, %c0
// CHECK-NEXT: memref.alloc(%[[COLUMNS]], %[[ROWS]])
func.func @transposed(%m: memref<?x?xf32>) -> memref<?x?xf32, strided<[?, ?], offset: ?>> {
  %r = call @turn(%m) : (memref<?x?xf32>) -> memref<?x?xf32, strided<[?, ?], offset: ?>>
  return %r : memref<?x?xf32, strided<[?, ?], offset: ?>>
}
