// RUN: pyqopt %s --plan-memory | FileCheck %s
// RUN: pyqopt %s --plan-memory=space=3 | FileCheck %s --check-prefix=THREE
// RUN: pyqopt %s --plan-memory=space=workgroup | FileCheck %s --check-prefix=SHARED
// RUN: not pyqopt %s --plan-memory=space=nowhere 2>&1 | FileCheck %s --check-prefix=BAD

// BAD: 'nowhere' is not a memory space

// CHECK-LABEL: @heap
// CHECK-NEXT: %[[ARENA:.*]] = memref.alloc() {alignment = 8 : i64} : memref<32xi8>
// CHECK-NOT:  memref.dealloc
// CHECK:      memref.view %[[ARENA]][%c0][] : memref<32xi8> to memref<4xf32>
// CHECK:      memref.view %[[ARENA]][%c0_0][] : memref<32xi8> to memref<4xf64>
// CHECK:      %[[DYNAMIC:.*]] = memref.alloc(%arg2)
// CHECK-NEXT: %[[RETURNED:.*]] = memref.alloc() : memref<4xf32>
// CHECK-NEXT: memref.dealloc %[[DYNAMIC]]
// CHECK-NEXT: memref.dealloc %[[ARENA]]
// CHECK-NEXT: return %[[RETURNED]]
func.func @heap(%x: f32, %y: f64, %i: index) -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  memref.store %x, %a[%i] : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  %b = memref.alloc() : memref<4xf64>
  memref.store %y, %b[%i] : memref<4xf64>
  memref.dealloc %b : memref<4xf64>
  %dynamic = memref.alloc(%i) : memref<?xf32>
  %returned = memref.alloc() : memref<4xf32>
  memref.dealloc %dynamic : memref<?xf32>
  return %returned : memref<4xf32>
}

// CHECK-LABEL: @freed_together_with_an_argument
// CHECK-NEXT: memref.alloc() : memref<4xf32>
func.func @freed_together_with_an_argument(%c: i1, %given: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %either = arith.select %c, %a, %given : memref<4xf32>
  memref.dealloc %either : memref<4xf32>
  return
}

// THREE-LABEL: @stack
// THREE-NEXT: memref.alloca() {alignment = 4 : i64} : memref<16xi8, 3>
// THREE:      memref.alloca() : memref<4xf32>
func.func @stack(%x: f32, %i: index) {
  %a = memref.alloca() : memref<4xf32, 3>
  %other = memref.alloca() : memref<4xf32>
  memref.store %x, %a[%i] : memref<4xf32, 3>
  return
}

!shared = memref<4xf32, #gpu.address_space<workgroup>>

// SHARED-LABEL: @threads_share_only_across_a_barrier
// SHARED-NEXT: memref.alloc() {alignment = 4 : i64} : memref<32xi8, #gpu.address_space<workgroup>>
func.func @threads_share_only_across_a_barrier(%x: f32, %i: index) {
  %a = memref.alloc() : !shared
  %b = memref.alloc() : !shared
  %c = memref.alloc() : !shared
  memref.store %x, %a[%i] : !shared
  memref.store %x, %b[%i] : !shared
  gpu.barrier
  memref.store %x, %c[%i] : !shared
  return
}
