// Each iteration's buffer is put in a table, so the iterations cannot share one.
// RUN: pyqopt %s --allow-unregistered-dialect --buffer-loop-hoisting | FileCheck %s
// RUN: pyqopt %s --allow-unregistered-dialect --iree-codegen-hoist-statically-bound-allocations | FileCheck %s

!cell = memref<i32>
!table = memref<3x!cell>

func.func private @put(%cell: !cell, %table: !table, %i: index) {
  memref.store %cell, %table[%i] : !table
  return
}

// CHECK-LABEL: @fill
// CHECK-NEXT: affine.for
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: memref.alloca
func.func @fill(%first: !table, %second: !table) {
  affine.for %i = 0 to 3 {
    %a = memref.alloca() : !cell
    %b = memref.alloca() : !cell
    memref.store %a, %first[%i] : !table
    func.call @put(%b, %second, %i) : (!cell, !table, index) -> ()
  }
  return
}

// An unknown op may still be running its region, or be at work until its token is awaited.
// CHECK-LABEL: @in_the_background
// CHECK-NEXT: affine.for
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: memref.alloc()
// CHECK-NEXT: memref.alloca
func.func @in_the_background(%x: i32) {
  affine.for %i = 0 to 3 {
    %a = memref.alloca() : !cell
    %b = memref.alloc() : !cell
    %c = memref.alloca() : !cell
    "other.spawn"() ({
      memref.store %x, %a[] : !cell
      memref.store %x, %b[] : !cell
      "other.end"() : () -> ()
    }) : () -> ()
    %token = "other.start"(%c) : (!cell) -> !other.token
  }
  return
}
