// RUN: pyqopt %s --quidditch-lower-l1-allocations --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @below {{L1 allocations with dynamic size is currently unsupported}}
  %0 = memref.alloca(%n) : memref<?xf32, #quidditch_snitch.l1_encoding>
  return
}

// -----

func.func @f() {
  // expected-error @below {{with a non-strided layout}}
  %0 = memref.alloca() : memref<4xf32, affine_map<(d0) -> (d0 mod 2)>, #quidditch_snitch.l1_encoding>
  return
}

// -----

func.func @f() {
  // expected-error @below {{with a non-zero offset}}
  %0 = memref.alloca() : memref<4xf32, strided<[1], offset: 2>, #quidditch_snitch.l1_encoding>
  return
}

// -----

!buffer = memref<4xf32, #quidditch_snitch.l1_encoding>
func.func @in_parallel_loop(%x: f32) {
  scf.forall (%i) in (4) {
    // expected-error @below {{several iterations of a loop around it need their buffers}}
    %0 = memref.alloca() : !buffer
    memref.store %x, %0[%i] : !buffer
  }
  return
}

// -----

!buffer = memref<4xf32, #quidditch_snitch.l1_encoding>
func.func @refilled_while_in_flight(%n: index, %out: memref<4xf32>) {
  scf.for %i = %n to %n step %n {
    // expected-error @below {{several iterations of a loop around it need their buffers}}
    %0 = memref.alloca() : !buffer
    %1 = dma.start_transfer from %0 : !buffer to %out : memref<4xf32>
  }
  return
}

// -----

!buffer = memref<4xf32, #quidditch_snitch.l1_encoding>
func.func @returned_from_heap() -> !buffer {
  // expected-error @below {{cannot be placed in L1}}
  %0 = memref.alloc() : !buffer
  // expected-note @below {{it is returned here}}
  return %0 : !buffer
}

// -----

!buffer = memref<4xf32, #quidditch_snitch.l1_encoding>
func.func @recursive(%x: f32, %i: index) {
  %0 = memref.alloca() : !buffer
  memref.store %x, %0[%i] : !buffer
  // expected-error @below {{may recurse into a function whose L1 buffers are still live}}
  call @recursive(%x, %i) : (f32, index) -> ()
  %1 = memref.load %0[%i] : !buffer
  return
}

// -----

func.func @cloned(%m: memref<4xf32, #quidditch_snitch.l1_encoding>) {
  // expected-error @below {{gives a buffer that cannot be placed in L1}}
  %0 = bufferization.clone %m : memref<4xf32, #quidditch_snitch.l1_encoding> to memref<4xf32, #quidditch_snitch.l1_encoding>
  return
}
