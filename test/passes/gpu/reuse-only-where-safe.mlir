// RUN: pyqopt %s --allow-unregistered-dialect --iree-codegen-gpu-reuse-shared-memory-allocs | FileCheck %s --implicit-check-not=memref.view --implicit-check-not=gpu.barrier

!shared = memref<f32, #gpu.address_space<workgroup>>

// CHECK-LABEL: @region_may_run_later
func.func @region_may_run_later(%x: f32) {
  %a = memref.alloc() : !shared
  %b = memref.alloc() : !shared
  "test.spawn"() ({
    memref.store %x, %a[] : !shared
    "test.end"() : () -> ()
  }) : () -> ()
  memref.store %x, %b[] : !shared
  return
}

// CHECK-LABEL: @transfer_is_unfinished
func.func @transfer_is_unfinished(%x: f32, %m: memref<f32>) {
  %a = memref.alloc() : !shared
  %b = memref.alloc() : !shared
  %token = dma.start_transfer from %a : !shared to %m : memref<f32>
  memref.store %x, %b[] : !shared
  dma.wait_for_transfer %token
  return
}

// CHECK-LABEL: @threads_loop_unequally
func.func @threads_loop_unequally(%x: f32, %n: index) {
  %thread = gpu.thread_id x
  scf.for %i = %thread to %n step %n {
    %a = memref.alloc() : !shared
    %b = memref.alloc() : !shared
    memref.store %x, %a[] : !shared
    memref.store %x, %b[] : !shared
  }
  return
}

// CHECK-LABEL: @called_by_some_threads
func.func private @called_by_some_threads(%x: f32) {
  %a = memref.alloc() : !shared
  %b = memref.alloc() : !shared
  memref.store %x, %a[] : !shared
  memref.store %x, %b[] : !shared
  return
}

func.func @caller(%x: f32) {
  scf.forall (%i) in (3) {
    func.call @called_by_some_threads(%x) : (f32) -> ()
  } {mapping = [#gpu.thread<x>]}
  return
}
