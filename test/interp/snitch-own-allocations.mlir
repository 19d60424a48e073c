// RUN: not pyqopt-run %s --function=f 2>&1 | FileCheck %s

// The DMA core clears a buffer of its own, so the one that core 0 returns holds nothing.
// CHECK: leaves uninitialised or poison data in result 0
func.func @f() -> memref<2xi32> attributes {quidditch_snitch.dma_specialization = @f$dma} {
  %r = memref.alloc() : memref<2xi32>
  quidditch_snitch.barrier
  return %r : memref<2xi32>
}
func.func @f$dma() -> memref<2xi32> {
  %r = memref.alloc() : memref<2xi32>
  %0 = dma.start_zero_mem_transfer %r : memref<2xi32>
  dma.wait_for_transfer %0
  quidditch_snitch.barrier
  return %r : memref<2xi32>
}
