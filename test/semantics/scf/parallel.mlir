// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @merged_and_trimmed
// CHECK: scf.parallel (%[[I:.+]], %[[K:.+]]) = (%c0, %c0) to (%arg0, %arg0) step (%c1, %c1) {
// CHECK-NEXT: "test.use"(%[[I]], %c0, %[[K]])
func.func @merged_and_trimmed(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%n, %c1) step (%c1, %c1) {
    scf.parallel (%k) = (%c0) to (%n) step (%c1) {
      "test.use"(%i, %j, %k) : (index, index, index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @triangle
// CHECK: scf.parallel
// CHECK-NEXT: scf.parallel
func.func @triangle(%n: index) {
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c1) to (%n) step (%c1) {
    scf.parallel (%k) = (%c1) to (%i) step (%c1) { "test.use"(%k) : (index) -> () }
  }
  return
}

// CHECK-LABEL: @one_reduction_step
// CHECK-NEXT: %0 = arith.subf %arg0, %arg1
// CHECK-NEXT: return %0
func.func @one_reduction_step(%init: f32, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%init) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %d = arith.subf %a, %b : f32
      scf.reduce.return %d : f32
    }
  }
  return %r : f32
}

// CHECK-LABEL: @one_thread_writes_twice
// CHECK-NEXT: %[[A:.+]] = tensor.insert_slice %arg1 into %arg0[0] [2] [1]
// CHECK-NEXT: %[[B:.+]] = tensor.insert_slice %arg1 into %[[A]][4] [2] [1]
// CHECK-NEXT: return %[[B]]
func.func @one_thread_writes_twice(%t: tensor<8xf32>, %s: tensor<2xf32>) -> tensor<8xf32> {
  %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
      tensor.parallel_insert_slice %s into %o[4] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @mapped_loop_stays
// CHECK: scf.forall (%{{.*}}) = (3) to (4) step (1) {
// CHECK-NEXT: "test.use"(%c3)
func.func @mapped_loop_stays() {
  %c4 = arith.constant 4 : index
  scf.forall (%i) = (3) to (%c4) step (1) {
    "test.use"(%i) : (index) -> ()
  } {mapping = [#gpu.thread<x>]}
  return
}

// CHECK-LABEL: @shared_outputs
// CHECK: %[[R:.+]] = scf.forall {{.*}} shared_outs(%[[O:.+]] = %arg1) -> (tensor<8xf32>) {
// CHECK: tensor.parallel_insert_slice %arg2 into %[[O]]
// CHECK: %[[CAST:.+]] = tensor.cast %[[R]]
// CHECK: return %arg0, %[[CAST]], %c8
func.func @shared_outputs(%idle: tensor<4xf32>, %t: tensor<8xf32>, %s: tensor<1xf32>)
    -> (tensor<4xf32>, tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %init = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %r:2 = scf.forall (%i) in (8) shared_outs(%a = %idle, %o = %init)
      -> (tensor<4xf32>, tensor<?xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %size = tensor.dim %r#1, %c0 : tensor<?xf32>
  return %r#0, %r#1, %size : tensor<4xf32>, tensor<?xf32>, index
}
