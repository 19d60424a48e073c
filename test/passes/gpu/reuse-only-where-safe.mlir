// RUN: pyqopt %s --allow-unregistered-dialect --iree-codegen-gpu-reuse-shared-memory-allocs | FileCheck %s

!shared = memref<1xf32, #gpu.address_space<workgroup>>

// CHECK-LABEL: @region_may_run_later
// CHECK-NOT: memref.view
func.func @region_may_run_later(%x: f32, %z: index) {
  %a = memref.alloc() : !shared
  %b = memref.alloc() : !shared
  "test.spawn"() ({
    memref.store %x, %a[%z] : !shared
    "test.end"() : () -> ()
  }) : () -> ()
  memref.store %x, %b[%z] : !shared
  return
}

// CHECK-LABEL: @transfer_is_unfinished
// CHECK-NOT: memref.view
func.func @transfer_is_unfinished(%x: f32, %z: index, %m: memref<1xf32>) {
  %a = memref.alloc() : !shared
  %b = memref.alloc() : !shared
  %token = dma.start_transfer from %a : !shared to %m : memref<1xf32>
  memref.store %x, %b[%z] : !shared
  dma.wait_for_transfer %token
  return
}

// CHECK-LABEL: @threads_loop_unequally
// CHECK-NOT: memref.view
func.func @threads_loop_unequally(%x: f32, %z: index, %n: index) {
  %thread = gpu.thread_id x
  scf.for %i = %thread to %n step %n {
    %a = memref.alloc() : !shared
    %b = memref.alloc() : !shared
    memref.store %x, %a[%z] : !shared
    memref.store %x, %b[%z] : !shared
  }
  return
}

// CHECK-LABEL: @called_by_some_threads
// CHECK-NOT: memref.view
func.func private @called_by_some_threads(%x: f32, %z: index) {
  %a = memref.alloc() : !shared
  %b = memref.alloc() : !shared
  memref.store %x, %a[%z] : !shared
  memref.store %x, %b[%z] : !shared
  return
}

func.func @caller(%x: f32, %z: index) {
  scf.forall (%i) in (3) {
    func.call @called_by_some_threads(%x, %z) : (f32, index) -> ()
  } {mapping = [#gpu.thread<x>]}
  return
}
