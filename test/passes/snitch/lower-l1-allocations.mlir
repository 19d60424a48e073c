// RUN: pyqopt %s --quidditch-lower-l1-allocations='l1-memory-bytes=128 assert-compiled' | FileCheck %s
// RUN: pyqopt %s --quidditch-lower-l1-allocations='alignment=4' | FileCheck %s --check-prefix=TIGHT

!buffer = memref<4xf32, #quidditch_snitch.l1_encoding>
!all = memref<32xf32, #quidditch_snitch.l1_encoding>

// CHECK-LABEL: @exact_fit_twice
// CHECK-NEXT: %[[L1:.*]] = quidditch_snitch.l1_memory_view -> memref<128xi8>
// CHECK-NOT:  memref.alloc
// CHECK:      memref.view %[[L1]][%c0][] : memref<128xi8> to memref<32xf32>
// CHECK:      memref.view %[[L1]][%c0_0][] : memref<128xi8> to memref<32xf32>
// CHECK-NOT:  memref.dealloc
func.func @exact_fit_twice(%x: f32, %i: index) {
  %a = memref.alloca() : !all
  %b = memref.alloc() : !all
  memref.store %x, %a[%i] : !all
  memref.store %x, %b[%i] : !all
  memref.dealloc %b : !all
  return
}

// CHECK-LABEL: @alignment
// CHECK: arith.constant 64 : index
// TIGHT-LABEL: @alignment
// TIGHT: arith.constant 16 : index
func.func @alignment() {
  %a = memref.alloca() {alignment = 64} : !buffer
  %b = memref.alloca() {alignment = 64} : !buffer
  memref.copy %a, %b : !buffer to !buffer
  return
}

// CHECK-LABEL: func.func private @only_l1_is_stripped(memref<4xf32>, memref<4xf32, 3>)
func.func private @only_l1_is_stripped(!buffer, memref<4xf32, 3>)

// CHECK-LABEL: @early_callee
// CHECK: memref.view %{{.*}}[%c0]
func.func @early_callee(%x: f32, %i: index) {
  %a = memref.alloca() : !buffer
  memref.store %x, %a[%i] : !buffer
  return
}

// CHECK-LABEL: @caller_keeps_above_its_callees
// CHECK: memref.view %{{.*}}[%c32]
// CHECK: call @late_callee({{.*}}) : (memref<4xf32>, f32, index) -> ()
func.func @caller_keeps_above_its_callees(%x: f32, %i: index) {
  %a = memref.alloca() : !buffer
  call @late_callee(%a, %x, %i) : (!buffer, f32, index) -> ()
  return
}

// CHECK-LABEL: func @late_callee
// CHECK: memref.view %{{.*}}[%c16]
func.func @late_callee(%given: !buffer, %x: f32, %i: index) {
  %a = memref.alloca() : !buffer
  memref.copy %given, %a : !buffer to !buffer
  call @early_callee(%x, %i) : (f32, index) -> ()
  memref.copy %a, %given : !buffer to !buffer
  return
}

// CHECK-LABEL: @nothing_live_at_the_call
// CHECK: memref.view %{{.*}}[%c0]
func.func @nothing_live_at_the_call(%x: f32, %i: index) {
  %a = memref.alloca() : !buffer
  call @early_callee(%x, %i) : (f32, index) -> ()
  memref.store %x, %a[%i] : !buffer
  return
}

// CHECK-LABEL: @carried_buffer_alternates
// CHECK:      scf.for %[[I:.*]] = %c0
// CHECK-NEXT: %[[OFFSET:.*]] = affine.apply #{{.*}}(%[[I]])
// CHECK-NEXT: memref.view %{{.*}}[%[[OFFSET]]]
func.func @carried_buffer_alternates(%first: !buffer, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !buffer {
    %new = memref.alloca() : !buffer
    memref.copy %old, %new : !buffer to !buffer
    scf.yield %new : !buffer
  }
  return
}
