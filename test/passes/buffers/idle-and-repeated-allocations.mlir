// RUN: pyqopt %s --promote-buffers-to-stack | FileCheck %s --check-prefix=STACK
// RUN: pyqopt %s --buffer-loop-hoisting | FileCheck %s --check-prefix=LOOP
// RUN: pyqopt %s --buffer-hoisting | FileCheck %s --check-prefix=BRANCH

// STACK-LABEL: @in_loops
// STACK-NOT: memref.alloca(
// STACK: memref.alloca_scope
// STACK-NEXT: memref.alloca(
func.func @in_loops(%n: index, %k: index, %c: i1) {
  scf.for %i = %k to %n step %k { %a = memref.alloc() : memref<4xf32> }
  scf.forall (%i) in (%n) { %a = memref.alloc() : memref<4xf32> }
  scf.parallel (%i) = (%k) to (%n) step (%k) { %a = memref.alloc() : memref<4xf32> }
  affine.parallel (%i) = (0) to (8) { %a = memref.alloc() : memref<4xf32> }
  affine.for %i = 0 to 8 { scf.if %c { %a = memref.alloc() : memref<4xf32> } }
  affine.for %i = 0 to 8 { memref.alloca_scope { %a = memref.alloc() : memref<4xf32> } }
  return
}

// LOOP-LABEL: @sizes_in_loops
// LOOP: memref.alloc(%dim)
// LOOP-NEXT: affine.for
// LOOP-NEXT: memref.alloc(%arg0)
// LOOP-NEXT: memref.alloca(%dim)
// LOOP: memref.alloca(%arg0)
// LOOP-NEXT: affine.for
func.func @sizes_in_loops(%n: index, %m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    %may_be_negative = memref.alloc(%n) : memref<?xf32>
    %valid = memref.alloc(%size) : memref<?xf32>
    %may_be_huge = memref.alloca(%size) : memref<?xf32>
  }
  affine.for %i = 0 to 4 {
    %made_anyway = memref.alloca(%n) : memref<?xf32>
  }
  return
}

// BRANCH-LABEL: @guarded_size
// BRANCH: scf.if
// BRANCH-NEXT: memref.alloc
func.func @guarded_size(%n: index, %m: memref<?xf32>) -> memref<?xf32> {
  %c1 = arith.constant 1 : index
  %rest = arith.subi %n, %c1 : index
  %has_rest = arith.cmpi sgt, %n, %c1 : index
  %r = scf.if %has_rest -> memref<?xf32> {
    %a = memref.alloc(%rest) : memref<?xf32>
    scf.yield %a : memref<?xf32>
  } else {
    scf.yield %m : memref<?xf32>
  }
  return %r : memref<?xf32>
}
