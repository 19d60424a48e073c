// RUN: pyqopt %s --optimize-allocation-liveness | FileCheck %s

// CHECK-LABEL: @transfer_lasts_until_its_wait
// CHECK: dma.wait_for_transfer
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: test.later
func.func @transfer_lasts_until_its_wait(%m: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %token = dma.start_transfer from %a : memref<4xf32> to %m : memref<4xf32>
  %c0 = arith.constant 0 : index
  dma.wait_for_transfer %token
  "test.later"() : () -> ()
  memref.dealloc %a : memref<4xf32>
  return
}

// CHECK-LABEL: @address_is_taken
// CHECK: test.use
// CHECK-NEXT: memref.dealloc
func.func @address_is_taken() {
  %a = memref.alloc() : memref<4xf32>
  %address = memref.extract_aligned_pointer_as_index %a : memref<4xf32> -> index
  "test.use"(%address) : (index) -> ()
  memref.dealloc %a : memref<4xf32>
  return
}

// CHECK-LABEL: @alias_is_used_after_the_free
// CHECK: memref.dealloc
// CHECK-NEXT: cf.br
func.func @alias_is_used_after_the_free(%c: i1, %m: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %either = arith.select %c, %a, %m : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  cf.br ^next
^next:
  "test.use"(%either) : (memref<4xf32>) -> ()
  return
}

func.func private @declared(memref<4xf32>)
func.func private @borrows(%m: memref<4xf32>) {
  return
}

// CHECK-LABEL: @only_a_borrowed_buffer_is_freed_early
// CHECK: call @borrows(%[[LENT:.*]]) :
// CHECK-NEXT: memref.dealloc %[[LENT]]
// CHECK-NOT: memref.dealloc
// CHECK: test.later
func.func @only_a_borrowed_buffer_is_freed_early(%m: memref<4xf32>) {
  %lent = memref.alloc() : memref<4xf32>
  %given = memref.alloc() : memref<4xf32>
  %captured = memref.alloc() : memref<4xf32>
  call @borrows(%lent) : (memref<4xf32>) -> ()
  call @declared(%given) : (memref<4xf32>) -> ()
  "test.spawn"() ({
    memref.copy %m, %captured : memref<4xf32> to memref<4xf32>
    "test.end"() : () -> ()
  }) : () -> ()
  "test.later"() : () -> ()
  memref.dealloc %lent : memref<4xf32>
  memref.dealloc %given : memref<4xf32>
  memref.dealloc %captured : memref<4xf32>
  return
}
