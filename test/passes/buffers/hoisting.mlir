// RUN: pyqopt %s --buffer-hoisting --buffer-loop-hoisting | FileCheck %s

// CHECK-LABEL: @out_of_a_branch
// CHECK-NEXT: memref.alloc() :
// CHECK-NEXT: scf.if
// CHECK: else
// CHECK-NEXT: arith.addi
// CHECK-NEXT: memref.alloc(%
func.func @out_of_a_branch(%c: i1, %n: index) -> memref<?xf32> {
  %r = scf.if %c -> memref<?xf32> {
    %a = memref.alloc() : memref<4xf32>
    %cast = memref.cast %a : memref<4xf32> to memref<?xf32>
    scf.yield %cast : memref<?xf32>
  } else {
    %size = arith.addi %n, %n : index
    %b = memref.alloc(%size) : memref<?xf32>
    scf.yield %b : memref<?xf32>
  }
  return %r : memref<?xf32>
}

// Hoisting both would leak the one that is not chosen.
// CHECK-LABEL: @freed_after_the_branch
// CHECK-NEXT: scf.if
func.func @freed_after_the_branch(%c: i1) {
  %r = scf.if %c -> memref<4xf32> {
    %a = memref.alloc() : memref<4xf32>
    scf.yield %a : memref<4xf32>
  } else {
    %b = memref.alloc() : memref<4xf32>
    scf.yield %b : memref<4xf32>
  }
  memref.dealloc %r : memref<4xf32>
  return
}

// CHECK-LABEL: @stays_in_a_cycle_of_blocks
// CHECK-NEXT: cf.cond_br
func.func @stays_in_a_cycle_of_blocks(%c: i1, %m: memref<4xf32>) -> memref<4xf32> {
  cf.cond_br %c, ^again(%m : memref<4xf32>), ^done(%m : memref<4xf32>)
^again(%old: memref<4xf32>):
  %new = memref.alloc() : memref<4xf32>
  "test.step"(%old, %new) : (memref<4xf32>, memref<4xf32>) -> ()
  cf.cond_br %c, ^again(%new : memref<4xf32>), ^done(%new : memref<4xf32>)
^done(%r: memref<4xf32>):
  return %r : memref<4xf32>
}

// CHECK-LABEL: @free_moves_along
// CHECK-NEXT: memref.alloc()
// CHECK-NEXT: scf.for
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.copy
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc
func.func @free_moves_along(%n: index, %m: memref<4xf32>) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %a = memref.alloc() : memref<4xf32>
      memref.copy %m, %a : memref<4xf32> to memref<4xf32>
      memref.dealloc %a : memref<4xf32>
    }
  }
  return
}

// CHECK-LABEL: @stays_in_the_loop
// CHECK-NEXT: scf.for
// CHECK-COUNT-4: memref.alloc(
func.func @stays_in_the_loop(%n: index, %c: i1, %m: memref<4xf32>, %list: memref<?xmemref<4xf32>>) {
  scf.for %i = %n to %n step %n iter_args(%old = %m) -> memref<4xf32> {
    %carried = memref.alloc() : memref<4xf32>
    %sized_inside = memref.alloc(%i) : memref<?xf32>
    %stored = memref.alloc() : memref<4xf32>
    %sometimes_freed = memref.alloc() : memref<4xf32>
    memref.store %stored, %list[%i] : memref<?xmemref<4xf32>>
    scf.if %c {
      memref.dealloc %sometimes_freed : memref<4xf32>
    }
    scf.yield %carried : memref<4xf32>
  }
  return
}

// CHECK-LABEL: @transfer_outlasts_the_iteration
// CHECK: scf.for
// CHECK-NEXT: memref.alloc()
func.func @transfer_outlasts_the_iteration(%n: index, %m: memref<4xf32>) {
  %none = dma.completed_token
  %last = scf.for %i = %n to %n step %n iter_args(%earlier = %none) -> !dma.token {
    %a = memref.alloc() : memref<4xf32>
    "test.fill"(%a) : (memref<4xf32>) -> ()
    dma.wait_for_transfer %earlier
    %token = dma.start_transfer from %a : memref<4xf32> to %m : memref<4xf32>
    scf.yield %token : !dma.token
  }
  dma.wait_for_transfer %last
  return
}

// CHECK-LABEL: @size_is_tested
// CHECK: scf.if
// CHECK-NEXT: memref.alloc(
func.func @size_is_tested(%n: index, %other: memref<?xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %is_size = arith.cmpi sge, %n, %c0 : index
  %r = scf.if %is_size -> memref<?xf32> {
    %a = memref.alloc(%n) : memref<?xf32>
    scf.yield %a : memref<?xf32>
  } else {
    scf.yield %other : memref<?xf32>
  }
  return %r : memref<?xf32>
}
