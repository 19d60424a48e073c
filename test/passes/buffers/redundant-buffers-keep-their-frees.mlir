// RUN: pyqopt %s --eliminate-redundant-buffers -o %t
// RUN: FileCheck %s < %t
// RUN: pyqopt-run %t --function=chosen --input=1 --check-leaks
// RUN: pyqopt-run %t --function=carried --input=3 --check-leaks

// The writes go, but each buffer stays for its size, and is still freed.
// CHECK-LABEL: func @chosen
// CHECK-NOT: linalg.fill
// CHECK-COUNT-2: memref.dealloc
func.func @chosen(%c: i1) -> index {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %f = arith.constant 1.0 : f32
  %a = memref.alloc(%c2) : memref<?xf32>
  %b = memref.alloc(%c0) : memref<?xf32>
  linalg.fill ins(%f : f32) outs(%a : memref<?xf32>)
  %either = arith.select %c, %a, %b : memref<?xf32>
  %d = memref.dim %either, %c0 : memref<?xf32>
  memref.dealloc %a : memref<?xf32>
  memref.dealloc %b : memref<?xf32>
  return %d : index
}

// CHECK-LABEL: func @carried
// CHECK-NOT: linalg.fill
// CHECK: memref.dealloc
func.func @carried(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %f = arith.constant 1.0 : f32
  %a = memref.alloc(%n) : memref<?xf32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%m = %a) -> memref<?xf32> {
    linalg.fill ins(%f : f32) outs(%m : memref<?xf32>)
    scf.yield %m : memref<?xf32>
  }
  %d = memref.dim %r, %c0 : memref<?xf32>
  memref.dealloc %r : memref<?xf32>
  return %d : index
}

// CHECK-LABEL: func @in_a_microkernel
// CHECK-NEXT: return
func.func @in_a_microkernel(%f: f32) {
  %a = memref.alloc() : memref<4xf32>
  quidditch_snitch.memref.microkernel(%a, %f) : memref<4xf32>, f32 {
  ^bb0(%m: memref<4xf32>, %x: f32):
    linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  }
  quidditch_snitch.microkernel_fence
  memref.dealloc %a : memref<4xf32>
  return
}
