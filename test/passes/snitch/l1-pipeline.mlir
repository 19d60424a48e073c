// RUN: pyqopt %s --quidditch-l1-pipeline='assert-compiled l1-memory-bytes=400 compute-cores=2' --verify-semantics=strict | FileCheck %s
// RUN: not pyqopt %s --quidditch-l1-pipeline=start-at=quidditch-form-microkernel 2>&1 | FileCheck %s --check-prefix=TYPO

// TYPO: did you mean 'quidditch-form-microkernels'?

// A dispatch whose result does not fit: its tiles go straight to the output binding.
// CHECK: {compute_cores = 2 : i32}
// CHECK-LABEL: func.func @dispatch()
// CHECK: quidditch_snitch.l1_memory_view -> memref<400xi8>
// CHECK-NOT: memref.alloc
// CHECK: quidditch_snitch.memref.microkernel
// CHECK-LABEL: func.func @dispatch$dma()
// CHECK-NOT: memref.alloc
// CHECK: dma.start_transfer
!in = !flow.dispatch.tensor<readonly:tensor<101xf32>>
!out = !flow.dispatch.tensor<writeonly:tensor<101xf32>>
func.func @dispatch() {
  %c0 = arith.constant 0 : index
  %in = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) offset(%c0) flags(ReadOnly) : !in
  %out = hal.interface.binding.subspan set(0) binding(1) type(storage_buffer) offset(%c0) : !out
  %x = flow.dispatch.tensor.load %in, offsets = [0], sizes = [101], strides = [1] : !in -> tensor<101xf32>
  %empty = tensor.empty() : tensor<101xf32>
  %y = linalg.negf ins(%x : tensor<101xf32>) outs(%empty : tensor<101xf32>) -> tensor<101xf32>
  flow.dispatch.tensor.store %y, %out, offsets = [0], sizes = [101], strides = [1] : tensor<101xf32> -> !out
  return
}
