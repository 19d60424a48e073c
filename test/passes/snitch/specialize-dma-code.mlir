// RUN: pyqopt %s --quidditch-specialize-dma-code --quidditch-specialize-dma-code | FileCheck %s

// CHECK-LABEL: func @idle_cores_meet_the_others(
// CHECK-SAME: quidditch_snitch.dma_specialization = @idle_cores_meet_the_others$dma
// CHECK:      quidditch_snitch.microkernel_fence
// CHECK-NEXT: }
// CHECK-NEXT: quidditch_snitch.barrier
// CHECK-NEXT: call @clear(%arg0)
// CHECK-LABEL: func @idle_cores_meet_the_others$dma(
// CHECK-NOT:  microkernel
// CHECK:      quidditch_snitch.barrier
// CHECK-NEXT: call @clear$dma(%arg0)
func.func @idle_cores_meet_the_others(%m: memref<8xf32>, %n: index) {
  %core = quidditch_snitch.compute_core_index
  scf.for %i = %core to %n step %n {
    quidditch_snitch.memref.microkernel(%m, %i) : memref<8xf32>, index {
    ^bb0(%a: memref<8xf32>, %j: index):
      func.call @part_of_a_kernel(%a, %j) : (memref<8xf32>, index) -> ()
    }
    quidditch_snitch.microkernel_fence
  }
  call @clear(%m) : (memref<8xf32>) -> ()
  return
}

// CHECK-LABEL: func @part_of_a_kernel(
// CHECK-NOT: $dma
// CHECK: return
func.func @part_of_a_kernel(%m: memref<8xf32>, %i: index) {
  %one = arith.constant 1.0 : f32
  memref.store %one, %m[%i] : memref<8xf32>
  return
}

// CHECK-LABEL: func @clear(
// CHECK-NEXT: dma.completed_token
// CHECK-NEXT: quidditch_snitch.barrier
// CHECK-NEXT: return
// CHECK-LABEL: func @clear$dma(
// CHECK-NEXT: dma.start_zero_mem_transfer
// CHECK-NEXT: dma.wait_for_transfer
// CHECK-NEXT: quidditch_snitch.barrier
// CHECK-NEXT: return
func.func @clear(%m: memref<8xf32>) {
  %0 = dma.start_zero_mem_transfer %m : memref<8xf32>
  dma.wait_for_transfer %0
  return
}

// CHECK-LABEL: func @the_same_on_all_cores(
// CHECK-NEXT: memref.load
// CHECK-NEXT: quidditch_snitch.barrier
// CHECK:      %[[IS_FIRST:.*]] = arith.cmpi eq
// CHECK-NEXT: scf.if %[[IS_FIRST]] {
// CHECK-NEXT: quidditch_snitch.memref.microkernel
func.func @the_same_on_all_cores(%m: memref<f32>) attributes {
    hal.executable.target = #hal.executable.target<"", "", {compute_cores = 8 : i32}>} {
  %x = memref.load %m[] : memref<f32>
  quidditch_snitch.memref.microkernel(%m, %x) : memref<f32>, f32 {
  ^bb0(%a: memref<f32>, %y: f32):
    %twice = arith.addf %y, %y : f32
    memref.store %twice, %a[] : memref<f32>
  }
  quidditch_snitch.microkernel_fence
  return
}

// CHECK-LABEL: func @masked_read(
// CHECK-NEXT: vector.mask {{.*}} { vector.transfer_read
// CHECK-NEXT: quidditch_snitch.barrier
func.func @masked_read(%m: memref<?xf32>, %i: index, %x: f32, %mask: vector<4xi1>) -> vector<4xf32> {
  %v = vector.mask %mask { vector.transfer_read %m[%i], %x : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %v : vector<4xf32>
}
