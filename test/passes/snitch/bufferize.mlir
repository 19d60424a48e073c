// RUN: pyqopt %s --quidditch-bufferize --split-input-file --verify-diagnostics | FileCheck %s

// The second copy is elided, and the result leaves L1 by a transfer.
// CHECK-LABEL: @copies(%arg0: memref<3xf32>) -> memref<4xf32>
// CHECK: %[[L1:.*]] = memref.alloca() {alignment = 64 : i64} : memref<4xf32, #quidditch_snitch.l1_encoding>
// CHECK-NEXT: dma.start_zero_mem_transfer %[[L1]]
// CHECK-NOT: memref.alloca
// CHECK: quidditch_snitch.memref.microkernel(%[[L1]])
// CHECK: quidditch_snitch.microkernel_fence
// CHECK-NEXT: %[[MAIN:.*]] = memref.alloc()
// CHECK-NEXT: dma.start_transfer from %[[L1]] {{.*}} to %[[MAIN]]
// CHECK-NEXT: dma.wait_for_transfer
// CHECK-NEXT: return %[[MAIN]]
func.func @copies(%x: tensor<3xf32>) -> tensor<4xf32> {
  %a, %t = dma.start_tensor_copy of %x to #quidditch_snitch.l1_encoding pad with zero by [1] : tensor<3xf32> -> tensor<4xf32>
  %b = dma.wait_for_tensor_copy of %x : tensor<3xf32> to %a using %t -> tensor<4xf32>
  %c, %u = dma.start_tensor_copy of %b to #quidditch_snitch.l1_encoding -> tensor<4xf32>
  %d = dma.wait_for_tensor_copy of %b : tensor<4xf32> to %c using %u -> tensor<4xf32>
  %raw = quidditch_snitch.tensor.microkernel -> tensor<4xf32> {
    %e = linalg.abs ins(%d : tensor<4xf32>) outs(%d : tensor<4xf32>) -> tensor<4xf32>
    quidditch_snitch.microkernel_yield %e : tensor<4xf32>
  }
  %r = quidditch_snitch.sync_tensor %raw : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// A stage may not overwrite an outer tensor that the stage before hands to it.
// CHECK-LABEL: @handed_outer_tensor
// CHECK: }, {
// CHECK: %[[NEW:.*]] = memref.alloc()
// CHECK: linalg.negf {{.*}} outs(%[[NEW]] :
func.func @handed_outer_tensor(%x: tensor<4xf32>, %t: tensor<4xf32>, %n: index, %one: index) -> tensor<4xf32> {
  %r = quidditch_snitch.pipeline %one to %n step %one inits(%t) -> tensor<4xf32> {
  ^bb0(%i: index, %acc: tensor<4xf32>):
    quidditch_snitch.pipeline_yield %acc, %x : tensor<4xf32>, tensor<4xf32>
  }, {
  ^bb0(%i: index, %acc: tensor<4xf32>, %y: tensor<4xf32>):
    %z = linalg.negf ins(%y : tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
    %sum = linalg.add ins(%acc, %z : tensor<4xf32>, tensor<4xf32>) outs(%acc : tensor<4xf32>) -> tensor<4xf32>
    quidditch_snitch.pipeline_yield %sum : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// -----

func.func @other_buffer(%t: tensor<4xf32>, %n: index, %one: index) -> tensor<4xf32> {
  %r = quidditch_snitch.pipeline %one to %n step %one inits(%t) -> tensor<4xf32> {
  ^bb0(%i: index, %acc: tensor<4xf32>):
    %empty = tensor.empty() : tensor<4xf32>
    %new = linalg.negf ins(%acc : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    // expected-error @+1 {{Yield operand #0 is not equivalent to the corresponding iter bbArg}}
    quidditch_snitch.pipeline_yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// -----

func.func @stale_prefetch(%t: tensor<4xf32>, %n: index, %one: index) -> tensor<4xf32> {
  // expected-error @+1 {{a stage may use carried tensor #0 while another stage}}
  %r = quidditch_snitch.pipeline %one to %n step %one inits(%t) -> tensor<4xf32> {
  ^bb0(%i: index, %acc: tensor<4xf32>):
    %a, %token = dma.start_tensor_copy of %acc to #quidditch_snitch.l1_encoding -> tensor<4xf32>
    %b = dma.wait_for_tensor_copy of %acc : tensor<4xf32> to %a using %token -> tensor<4xf32>
    quidditch_snitch.pipeline_yield %acc, %b : tensor<4xf32>, tensor<4xf32>
  }, {
  ^bb0(%i: index, %acc: tensor<4xf32>, %old: tensor<4xf32>):
    %new = linalg.negf ins(%old : tensor<4xf32>) outs(%acc : tensor<4xf32>) -> tensor<4xf32>
    quidditch_snitch.pipeline_yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
