// RUN: pyqopt %s --quidditch-specialize-dma-code --split-input-file --verify-diagnostics

func.func @unbounded(%n: index) -> memref<?xi32> {
  // expected-error @below {{the size of 'memref<?xi32>' has no known bound}}
  %r = memref.alloc(%n) : memref<?xi32>
  return %r : memref<?xi32>
}

// -----

func.func @recursive() {
  // expected-error @below {{@recursive may call itself}}
  %t = memref.alloca() : memref<4xi32>
  %0 = dma.start_zero_mem_transfer %t : memref<4xi32>
  dma.wait_for_transfer %0
  call @back() : () -> ()
  return
}
func.func @back() {
  call @recursive() : () -> ()
  return
}

// -----

func.func @parallel() {
  scf.forall (%i) in (4) {
    // expected-error @below {{several iterations of a loop may need theirs at the same time}}
    %t = memref.alloc() : memref<4xi32>
    %0 = dma.start_zero_mem_transfer %t : memref<4xi32>
    dma.wait_for_transfer %0
  }
  return
}

// -----

func.func @new_or_old(%c: i1, %old: memref<4xi32>) -> memref<4xi32> {
  // expected-error @below {{a result that may alias another buffer}}
  %new = memref.alloc() : memref<4xi32>
  %r = arith.select %c, %new, %old : memref<4xi32>
  return %r : memref<4xi32>
}
func.func @caller(%c: i1, %old: memref<4xi32>) -> memref<4xi32> {
  // expected-note @below {{the call is here}}
  %r = call @new_or_old(%c, %old) : (i1, memref<4xi32>) -> memref<4xi32>
  return %r : memref<4xi32>
}

// -----

func.func @make() -> memref<4xi32> {
  // expected-error @below {{returned to a caller that cannot be seen}}
  %r = memref.alloc() : memref<4xi32>
  return %r : memref<4xi32>
}
func.func @address() -> (() -> memref<4xi32>) {
  %f = func.constant @make : () -> memref<4xi32>
  return %f : () -> memref<4xi32>
}

// -----

func.func @start() -> !dma.token {
  %t = memref.alloc() : memref<4xi32>
  // expected-error @below {{may still be using it when the function is called again}}
  %0 = dma.start_zero_mem_transfer %t : memref<4xi32>
  return %0 : !dma.token
}
func.func @caller() {
  %0 = call @start() : () -> !dma.token
  return
}

// -----

func.func @any_number_of_workgroups() -> index {
  %id = hal.interface.workgroup.id[0] : index
  // expected-error @below {{each of an unknown number of workgroups needs its own}}
  %t = memref.alloc() : memref<4xi32>
  %0 = dma.start_zero_mem_transfer %t : memref<4xi32>
  dma.wait_for_transfer %0
  return %id : index
}

// -----

func.func @frees_an_argument(%m: memref<4xi32>) {
  // expected-error @below {{may free a buffer that the cores share}}
  memref.dealloc %m : memref<4xi32>
  return
}

// -----

func.func @each_core_fills_a_part(%x: i32) {
  %t = memref.alloca() : memref<8xi32>
  %core = quidditch_snitch.compute_core_index
  // expected-error @below {{may write shared memory outside a microkernel}}
  memref.store %x, %t[%core] : memref<8xi32>
  return
}

// -----

func.func @dispatch() {
  %in = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : memref<4xi32>
  // expected-error @below {{needs a heap, and a dispatch has none}}
  %own = memref.alloc() : memref<4xi32>
  memref.copy %in, %own : memref<4xi32> to memref<4xi32>
  return
}

// -----

func.func @work() {
  // expected-error @below {{several calls of @work may run at once}}
  %t = memref.alloca() : memref<4xi32>
  %0 = dma.start_zero_mem_transfer %t : memref<4xi32>
  dma.wait_for_transfer %0
  return
}
func.func @in_parallel() {
  // expected-note @below {{they may start here}}
  scf.forall (%i) in (4) {
    func.call @work() : () -> ()
  }
  return
}

// -----

func.func @publish(%table: memref<memref<4xi32>>) {
  // expected-error @below {{may still be in use when the function is called again}}
  %t = memref.alloc() : memref<4xi32>
  quidditch_snitch.memref.microkernel(%t, %table) : memref<4xi32>, memref<memref<4xi32>> {
  ^bb0(%a: memref<4xi32>, %b: memref<memref<4xi32>>):
    // expected-note @below {{it may be kept here}}
    memref.store %a, %b[] : memref<memref<4xi32>>
  }
  quidditch_snitch.microkernel_fence
  return
}
func.func @caller(%table: memref<memref<4xi32>>) {
  call @publish(%table) : (memref<memref<4xi32>>) -> ()
  return
}
