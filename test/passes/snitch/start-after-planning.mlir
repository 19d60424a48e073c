// RUN: pyqopt %s --verify-diagnostics --quidditch-l1-pipeline='assert-compiled start-at=specialize-dma-code'

func.func @f() {
  // expected-error @below {{has no place in L1 yet, and start-at skips the pass}}
  %0 = memref.alloca() : memref<4xf32, #quidditch_snitch.l1_encoding>
  return
}
