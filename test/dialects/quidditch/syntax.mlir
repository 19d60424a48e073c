// RUN: pyqopt %s --verify-roundtrip | pyqopt | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | FileCheck %s

// CHECK-LABEL: @microkernels
// CHECK-NEXT: %0 = quidditch_snitch.tensor.microkernel -> tensor<8xf32> {
// CHECK-NEXT:   quidditch_snitch.microkernel_yield %arg0 : tensor<8xf32>
// CHECK-NEXT: } {tag}
// CHECK-NEXT: %1 = quidditch_snitch.sync_tensor %0 : tensor<8xf32>
// CHECK-NEXT: quidditch_snitch.memref.microkernel(%arg1) : memref<8xf64> {
// CHECK-NEXT: ^bb0(%{{.*}}: memref<8xf64>):
// CHECK-NEXT: }
// CHECK-NEXT: quidditch_snitch.memref.microkernel() {
// CHECK-NEXT: }
// CHECK-NEXT: quidditch_snitch.call_microkernel "kernel0"(%arg1) : memref<8xf64>[{
// CHECK-NEXT:   ".text"
// CHECK-NEXT:   "ret"
// CHECK-NEXT: }]
// CHECK-NEXT: quidditch_snitch.microkernel_fence
// CHECK-NEXT: quidditch_snitch.barrier
// CHECK-NEXT: quidditch_snitch.l1_memory_view -> memref<100xi8>
// CHECK-NEXT: quidditch_snitch.compute_core_index
func.func @microkernels(%t: tensor<8xf32>, %m: memref<8xf64>) {
  %r = quidditch_snitch.tensor.microkernel -> tensor<8xf32> {
    quidditch_snitch.microkernel_yield %t : tensor<8xf32>
  } {tag}
  %s = quidditch_snitch.sync_tensor %r : tensor<8xf32>
  quidditch_snitch.memref.microkernel(%m) : memref<8xf64> {
  ^bb0(%a: memref<8xf64>):
  }
  quidditch_snitch.memref.microkernel() {}
  quidditch_snitch.call_microkernel "kernel0"(%m) : memref<8xf64>[{ ".text" "ret" }]
  quidditch_snitch.microkernel_fence
  quidditch_snitch.barrier
  %l1 = quidditch_snitch.l1_memory_view -> memref<100xi8>
  %core = quidditch_snitch.compute_core_index
  return
}

// CHECK-LABEL: @pipelines
// CHECK-NEXT: quidditch_snitch.pipeline %arg0 to %arg0 step %arg0 inits(%arg1) -> tensor<8xf32> {
// CHECK:      } attributes {tag}
// CHECK-NEXT: quidditch_snitch.pipeline %arg0 to %arg0 step %arg0 {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: }
func.func @pipelines(%n: index, %t: tensor<8xf32>) {
  %r = quidditch_snitch.pipeline %n to %n step %n inits(%t) -> tensor<8xf32> {
  ^bb0(%i: index, %a: tensor<8xf32>):
    quidditch_snitch.pipeline_yield %a : tensor<8xf32>
  } attributes {tag}
  quidditch_snitch.pipeline %n to %n step %n {
  ^bb0(%i: index):
  }, {
  ^bb0(%i: index):
  }
  return
}

// CHECK-LABEL: @copies
// CHECK-NEXT: %result, %token = dma.start_tensor_copy of %arg0 to #quidditch_snitch.l1_encoding -> tensor<4x8xf64>
// CHECK-NEXT: dma.start_tensor_copy of %arg0 to 1 : i64 pad with undef by [%arg1, 2] : tensor<4x8xf64> -> tensor<?x10xf64>
// CHECK-NEXT: dma.wait_for_tensor_copy of %arg0 : tensor<4x8xf64> to %result using %token -> tensor<4x8xf64>
// CHECK-NEXT: %1 = dma.start_transfer from %arg2 : memref<8xf64> to %arg2 : memref<8xf64>
// CHECK-NEXT: %2 = dma.start_zero_mem_transfer %arg2 : memref<8xf64>
// CHECK-NEXT: %3 = dma.completed_token
// CHECK-NEXT: %4 = dma.combine_tokens %1, %2, %3
// CHECK-NEXT: dma.wait_for_transfer %4
// CHECK-NEXT: snitch_dma.stat
func.func @copies(%t: tensor<4x8xf64>, %n: index, %m: memref<8xf64>) {
  %a:2 = dma.start_tensor_copy of %t to #quidditch_snitch.l1_encoding : tensor<4x8xf64> -> tensor<4x8xf64>
  %b:2 = dma.start_tensor_copy of %t to 1 pad with undef by [%n, 2] : tensor<4x8xf64> -> tensor<?x10xf64>
  %c = dma.wait_for_tensor_copy of %t : tensor<4x8xf64> to %a#0 using %a#1 -> tensor<4x8xf64>
  %0 = dma.start_transfer from %m : memref<8xf64> to %m : memref<8xf64>
  %1 = dma.start_zero_mem_transfer %m : memref<8xf64>
  %2 = dma.completed_token
  %3 = dma.combine_tokens %0, %1, %2
  dma.wait_for_transfer %3
  %4 = snitch_dma.stat
  return
}

// CHECK-LABEL: @configs
// CHECK-SAME: a = #quidditch_snitch.lowering_config<l1_tiles = [0, 40], l1_tiles_interchange = [0, 1]>
// CHECK-SAME: b = #quidditch_snitch.lowering_config<workgroup_tiles = [4], dual_buffer = true, cost = [1, 2]>
// CHECK-SAME: c = #quidditch_snitch.lowering_config<>
func.func private @configs() attributes {
  a = #quidditch_snitch.lowering_config<l1_tiles_interchange = [2, 0, 1], l1_tiles = [0, 40, 0], dual_buffer = false>,
  b = #quidditch_snitch.lowering_config<cost = [1, 2], dual_buffer = true, workgroup_tiles = [4, 0]>,
  c = #quidditch_snitch.lowering_config<l1_tiles = [0]>}
