// RUN: pyqopt %s --iree-codegen-hoist-statically-bound-allocations --verify-semantics=strict | FileCheck %s

// The rows of the hoisted buffer are 4 apart, so the view cannot claim the identity layout.
// CHECK-LABEL: @square_tiles
// CHECK-NEXT: %[[WHOLE:.+]] = memref.alloc() : memref<4x4xf32>
// CHECK: scf.for
// CHECK: %[[CORNER:.+]] = memref.subview %[[WHOLE]][0, 0]
// CHECK-NEXT: memref.cast %[[CORNER]] : {{.*}} to memref<?x?xf32, strided<[?, 1]>>
// CHECK-NOT: memref.dealloc
// CHECK: }
// CHECK-NEXT: memref.dealloc %[[WHOLE]]
func.func @square_tiles(%in: memref<6x6xf32>, %out: memref<6x6xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  scf.for %i = %c0 to %c6 step %c4 {
    %n = affine.min affine_map<(i) -> (6 - i, 4)>(%i)
    %tile = memref.alloc(%n, %n) : memref<?x?xf32>
    %from = memref.subview %in[%i, %i] [%n, %n] [1, 1] : memref<6x6xf32> to memref<?x?xf32, strided<[6, 1], offset: ?>>
    %to = memref.subview %out[%i, %i] [%n, %n] [1, 1] : memref<6x6xf32> to memref<?x?xf32, strided<[6, 1], offset: ?>>
    memref.copy %from, %tile : memref<?x?xf32, strided<[6, 1], offset: ?>> to memref<?x?xf32>
    memref.copy %tile, %to : memref<?x?xf32> to memref<?x?xf32, strided<[6, 1], offset: ?>>
    memref.dealloc %tile : memref<?x?xf32>
  }
  return
}

// CHECK-LABEL: @parallel_iterations
// CHECK: scf.forall
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: scf.if
func.func @parallel_iterations(%out: memref<4xf32>, %x: f32, %go: i1) {
  scf.forall (%i) in (4) {
    scf.if %go {
      %cell = memref.alloca() : memref<f32>
      memref.store %x, %cell[] : memref<f32>
      %y = memref.load %cell[] : memref<f32>
      memref.store %y, %out[%i] : memref<4xf32>
    }
  }
  return
}

// CHECK-LABEL: @carried_or_unbounded
// CHECK: scf.for
// CHECK-NEXT: memref.alloc()
// CHECK-NEXT: memref.alloca(%
func.func @carried_or_unbounded(%first: memref<f32>, %like: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %like, %c0 : memref<?xf32>
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<f32> {
    %new = memref.alloc() : memref<f32>
    %any = memref.alloca(%n) : memref<?xf32>
    memref.copy %old, %new : memref<f32> to memref<f32>
    scf.yield %new : memref<f32>
  }
  return
}
