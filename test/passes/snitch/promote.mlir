// RUN: pyqopt %s --quidditch-promote-pads-to-l1 --quidditch-promote-operands-to-l1 --quidditch-promote-allocs-to-l1 --quidditch-form-microkernels | FileCheck %s

// CHECK-LABEL: @pads
// CHECK: dma.start_tensor_copy of %arg0 {{.*}} pad with zero by [1]
// CHECK: tensor.pad %arg0
// CHECK: tensor.pad %arg1
func.func @pads(%n: tensor<3xi32>, %f: tensor<3xf32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xf32>) {
  %zero = arith.constant 0 : i32
  %five = arith.constant 5 : i32
  %negative = arith.constant -0.0 : f32
  %0 = tensor.pad %n low[0] high[1] { ^bb0(%i: index): tensor.yield %zero : i32 } : tensor<3xi32> to tensor<4xi32>
  %1 = tensor.pad %n low[0] high[1] { ^bb0(%i: index): tensor.yield %five : i32 } : tensor<3xi32> to tensor<4xi32>
  %2 = tensor.pad %f low[0] high[1] { ^bb0(%i: index): tensor.yield %negative : f32 } : tensor<3xf32> to tensor<4xf32>
  return %0, %1, %2 : tensor<4xi32>, tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @overwritten_init
// CHECK: %[[IN:.*]] = dma.wait_for_tensor_copy of %arg0
// CHECK-NEXT: %[[OUT:.*]] = bufferization.alloc_tensor() {memory_space = #quidditch_snitch.l1_encoding}
// CHECK-NEXT: %[[RAW:.*]] = quidditch_snitch.tensor.microkernel
// CHECK-NEXT: linalg.abs ins(%[[IN]] : {{.*}}) outs(%[[OUT]] :
// CHECK: quidditch_snitch.sync_tensor %[[RAW]]
func.func @overwritten_init(%x: tensor<4xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.abs ins(%x : tensor<4xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @copying_allocation
// CHECK-NOT: alloc_tensor
// CHECK: dma.wait_for_tensor_copy of %arg0
func.func @copying_allocation(%x: tensor<4xf32>) -> tensor<4xf32> {
  %r = bufferization.alloc_tensor() copy(%x) : tensor<4xf32>
  return %r : tensor<4xf32>
}
