// RUN: pyqopt %s --quidditch-specialize-dma-code --split-input-file --verify-diagnostics

func.func @f(%m: memref<4xf32>, %x: f32, %i: index) {
  // expected-error @below {{may write shared memory outside a microkernel}}
  memref.store %x, %m[%i] : memref<4xf32>
  return
}

// -----

func.func @transfer_on_some_cores(%m: memref<4xf32>, %n: index) {
  %core = quidditch_snitch.compute_core_index
  scf.for %i = %core to %n step %n {
    // expected-error @below {{depends on the number of the compute core}}
    %0 = dma.start_zero_mem_transfer %m : memref<4xf32>
  }
  return
}

// -----

func.func @meets() {
  quidditch_snitch.microkernel_fence
  return
}
func.func @call_on_some_cores(%n: index) {
  %core = quidditch_snitch.compute_core_index
  scf.for %i = %core to %n step %n {
    // expected-error @below {{depends on the number of the compute core}}
    func.call @meets() : () -> ()
  }
  return
}

// -----

func.func @unknown_op() {
  // expected-warning @below {{'test.op' may have side effects, and will run on every core}}
  "test.op"() : () -> ()
  return
}
