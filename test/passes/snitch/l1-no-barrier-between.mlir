// RUN: pyqopt %s --quidditch-lower-l1-allocations --quidditch-specialize-dma-code --verify-semantics=strict | FileCheck %s

// A core may write the second buffer while another still reads the first, so they share no bytes.
// CHECK: arith.constant 16 : index
!m = memref<4xi32>
!l = memref<4xi32, #quidditch_snitch.l1_encoding>
func.func @no_barrier_between(%x: !m, %y: !m) {
  %a = memref.alloca() : !l
  %b = memref.alloca() : !l
  %0 = dma.start_transfer from %x : !m to %a : !l
  dma.wait_for_transfer %0
  %c4 = arith.constant 4 : index
  %core = quidditch_snitch.compute_core_index
  %works = arith.cmpi ult, %core, %c4 : index
  scf.if %works {
    %v = memref.load %a[%core] : !l
    quidditch_snitch.memref.microkernel(%b, %core, %v) : !l, index, i32 {
    ^bb0(%m: !l, %i: index, %w: i32):
      memref.store %w, %m[%i] : !l
    }
    quidditch_snitch.microkernel_fence
  }
  %1 = dma.start_transfer from %b : !l to %y : !m
  dma.wait_for_transfer %1
  return
}
