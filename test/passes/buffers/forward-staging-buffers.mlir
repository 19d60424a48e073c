// RUN: pyqopt %s --eliminate-redundant-buffers --verify-semantics=strict | FileCheck %s

!row = memref<8xf32>
!view = memref<8xf32, strided<[1], offset: ?>>

// CHECK-LABEL: @dynamic(
// CHECK-NEXT: linalg.fill ins(%arg1 : f32) outs(%arg0
// CHECK-NEXT: return
func.func @dynamic(%out: memref<?xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %out, %c0 : memref<?xf32>
  %a = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<?xf32>)
  memref.copy %a, %out : memref<?xf32> to memref<?xf32>
  memref.dealloc %a : memref<?xf32>
  return
}

// CHECK-LABEL: @affine_writer(
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.store %arg1, %arg0
// CHECK-NOT: memref.copy
func.func @affine_writer(%out: !row, %v: f32) {
  %a = memref.alloc() : !row
  affine.for %i = 0 to 8 {
    affine.store %v, %a[%i] : !row
  }
  memref.copy %a, %out : !row to !row
  return
}

// CHECK-LABEL: @made_outside_the_loop(
// CHECK-NEXT: affine.for
// CHECK-NEXT: %[[ROW:.*]] = memref.subview
// CHECK-NEXT: linalg.fill ins(%arg1 : f32) outs(%[[ROW]]
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @made_outside_the_loop(%out: memref<4x8xf32>, %v: f32) {
  %a = memref.alloc() : !row
  affine.for %i = 0 to 4 {
    linalg.fill ins(%v : f32) outs(%a : !row)
    %s = memref.subview %out[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to !view
    memref.copy %a, %s : !row to !view
  }
  memref.dealloc %a : !row
  return
}

// Each row also gets what the earlier iterations stored.
// CHECK-LABEL: @keeps_contents_between_iterations(
// CHECK: memref.copy
func.func @keeps_contents_between_iterations(%out: memref<4x8xf32>, %v: f32) {
  %a = memref.alloc() : !row
  affine.for %i = 0 to 4 {
    memref.store %v, %a[%i] : !row
    %s = memref.subview %out[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to !view
    memref.copy %a, %s : !row to !view
  }
  return
}

// CHECK-LABEL: @only_measured(
// CHECK-NEXT: return %arg0
func.func @only_measured(%n: index, %v: f32) -> index {
  %c0 = arith.constant 0 : index
  %a = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<?xf32>)
  %d = memref.dim %a, %c0 : memref<?xf32>
  return %d : index
}

// CHECK-LABEL: @target_made_from_its_size(
// CHECK: memref.alloc
// CHECK: memref.copy
func.func @target_made_from_its_size(%out: !row, %x: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %staging = memref.alloc(%c4) : memref<?xf32>
  linalg.fill ins(%x : f32) outs(%staging : memref<?xf32>)
  %size = memref.dim %staging, %c0 : memref<?xf32>
  %part = memref.subview %out[0] [%size] [1] : !row to memref<?xf32, strided<[1]>>
  memref.copy %staging, %part : memref<?xf32> to memref<?xf32, strided<[1]>>
  return
}
