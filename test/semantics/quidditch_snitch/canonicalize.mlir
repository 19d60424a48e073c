// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @each_pad_keeps_its_place
// CHECK-NEXT: pad with zero by [1, %arg1]
func.func @each_pad_keeps_its_place(%t: tensor<4x4xf32>, %n: index) -> tensor<?x?xf32> {
  %c1 = arith.constant 1 : index
  %0:2 = dma.start_tensor_copy of %t to 1 pad with zero by [%c1, %n] : tensor<4x4xf32> -> tensor<?x?xf32>
  return %0#0 : tensor<?x?xf32>
}

// CHECK-LABEL: @copies_of_copies
// CHECK:      %[[FIRST:.*]] = dma.wait_for_tensor_copy
// CHECK-NEXT: %[[MOVED:[a-z_0-9]*]], %{{.*}} = dma.start_tensor_copy of %[[FIRST]] to 2
// CHECK-NEXT: %[[PADDED:[a-z_0-9]*]], %{{.*}} = dma.start_tensor_copy of %[[FIRST]] to 1 : i64 pad with zero by [1]
// CHECK-NEXT: return %[[FIRST]], %[[MOVED]], %[[PADDED]]
func.func @copies_of_copies(%t: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %0:2 = dma.start_tensor_copy of %t to 1 pad with zero by [1] : tensor<?xf32> -> tensor<?xf32>
  %1 = dma.wait_for_tensor_copy of %t : tensor<?xf32> to %0#0 using %0#1 -> tensor<?xf32>
  %same:2 = dma.start_tensor_copy of %1 to 1 pad with undef by [0] : tensor<?xf32> -> tensor<?xf32>
  %2 = dma.wait_for_tensor_copy of %1 : tensor<?xf32> to %same#0 using %same#1 -> tensor<?xf32>
  %moved:2 = dma.start_tensor_copy of %1 to 2 -> tensor<?xf32>
  %padded:2 = dma.start_tensor_copy of %1 to 1 pad with zero by [1] : tensor<?xf32> -> tensor<?xf32>
  return %2, %moved#0, %padded#0 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @transfer_to_itself
// CHECK-NEXT: return
func.func @transfer_to_itself(%m: memref<4xf32>) {
  %0 = dma.start_transfer from %m : memref<4xf32> to %m : memref<4xf32>
  dma.wait_for_transfer %0
  return
}

// CHECK-LABEL: @microkernel_inputs
// CHECK-NEXT: microkernel(%arg0) : f32 {
// CHECK-NEXT: ^bb0(%[[X:.*]]: f32):
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1 : index
// CHECK-NEXT: "test.use"(%[[X]], %[[ONE]], %[[X]])
func.func @microkernel_inputs(%x: f32, %y: f32) {
  %c1 = arith.constant 1 : index
  quidditch_snitch.memref.microkernel(%x, %y, %c1, %x) : f32, f32, index, f32 {
  ^bb0(%a: f32, %unused: f32, %one: index, %b: f32):
    "test.use"(%a, %one, %b) : (f32, index, f32) -> ()
  }
  return
}

// CHECK-LABEL: @pipeline_passes_nothing_needless
// CHECK-NEXT: pipeline %arg0 to %arg1 step %arg0 {
// CHECK-NEXT: ^bb0(%{{[a-z0-9]*}}: index):
// CHECK-NEXT: "test.use"(%arg2)
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0(%[[I:[a-z0-9]*]]: index):
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[I]], %arg0
// CHECK-NEXT: "test.use"(%[[SUM]], %arg1)
// CHECK-NEXT: }
// CHECK-NEXT: return %arg2
func.func @pipeline_passes_nothing_needless(%m: index, %n: index, %t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = quidditch_snitch.pipeline %m to %n step %m inits(%t) -> tensor<4xf32> {
  ^bb0(%i: index, %carried: tensor<4xf32>):
    "test.use"(%carried) : (tensor<4xf32>) -> ()
    %sum = arith.addi %i, %m : index
    quidditch_snitch.pipeline_yield %sum, %n, %carried : index, index, tensor<4xf32>
  }, {
  ^bb0(%i: index, %sum: index, %outer: index, %unused: tensor<4xf32>):
    "test.use"(%sum, %outer) : (index, index) -> ()
    quidditch_snitch.pipeline_yield %t : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}
