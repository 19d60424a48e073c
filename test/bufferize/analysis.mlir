// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries test-analysis-only" | FileCheck %s

// CHECK-LABEL: @read_before_write
// CHECK-SAME: {bufferization.access = "read-write"}
// CHECK: tensor.insert {{.*}} ["none", "true", "none"]
// CHECK: return {__equivalent_func_args__ = [0]
func.func @read_before_write(%t: tensor<4xf32>, %i: index) -> tensor<4xf32> {
  %v = tensor.extract %t[%i] : tensor<4xf32>
  %r = tensor.insert %v into %t[%i] : tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @read_after_write
// CHECK-SAME: {bufferization.access = "read"}
// CHECK: tensor.insert {{.*}} ["none", "false", "none"]
func.func @read_after_write(%t: tensor<4xf32>, %i: index, %f: f32) -> (tensor<4xf32>, f32) {
  %r = tensor.insert %f into %t[%i] : tensor<4xf32>
  %v = tensor.extract %t[%i] : tensor<4xf32>
  return %r, %v : tensor<4xf32>, f32
}

// CHECK-LABEL: @read_only_argument
// CHECK: linalg.fill {{.*}} ["none", "false"]
func.func @read_only_argument(%t: tensor<4xf32> {bufferization.writable = false}, %f: f32) -> tensor<4xf32> {
  %r = linalg.fill ins(%f : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @exclusive_arms
// CHECK: tensor.insert {{.*}} ["none", "true", "none"]
func.func @exclusive_arms(%t: tensor<4xf32>, %i: index, %f: f32, %c: i1) -> tensor<4xf32> {
  %r = scf.if %c -> tensor<4xf32> {
    %w = tensor.insert %f into %t[%i] : tensor<4xf32>
    scf.yield %w : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @elementwise
// CHECK: linalg.exp {{.*}} ["true", "true"]
// CHECK: linalg.transpose {{.*}} ["true", "false"]
func.func @elementwise(%t: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %e = linalg.exp ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.transpose ins(%e : tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) permutation = [1, 0]
  return %r : tensor<4x4xf32>
}

// CHECK-LABEL: @matching_slices
// CHECK-NOT: "false"
// CHECK: return
func.func @matching_slices(%t: tensor<8xf32>, %i: index, %f: f32) -> tensor<8xf32> {
  %s = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %w = linalg.fill ins(%f : f32) outs(%s : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.insert_slice %w into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @different_slices
// CHECK: tensor.extract_slice {{.*}} ["false", "none"]
func.func @different_slices(%t: tensor<8xf32>, %i: index, %f: f32) -> tensor<8xf32> {
  %s = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %w = linalg.fill ins(%f : f32) outs(%s : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.insert_slice %w into %t[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

// The next iteration reads what this one would overwrite.
// CHECK-LABEL: @captured_by_loop
// CHECK: tensor.insert {{.*}} ["none", "false", "none"]
func.func @captured_by_loop(%t: tensor<4xf32>, %n: index, %f: f32) -> f32 {
  %r = scf.for %i = %n to %n step %n iter_args(%x = %f) -> f32 {
    %w = tensor.insert %x into %t[%i] : tensor<4xf32>
    %v = tensor.extract %w[%n] : tensor<4xf32>
    scf.yield %v : f32
  }
  return %r : f32
}

// CHECK-LABEL: @scratch_of_threads
// CHECK: linalg.fill {{.*}} ["none", "false"]
func.func @scratch_of_threads(%t: tensor<4xf32>, %f: f32) -> tensor<4xf32> {
  %scratch = tensor.empty() : tensor<1xf32>
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
    %w = linalg.fill ins(%f : f32) outs(%scratch : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %w into %o[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @two_tiles_a_thread
// CHECK-NOT: "false"
// CHECK: return
func.func @two_tiles_a_thread(%t: tensor<2x4xf32>, %f: f32) -> tensor<2x4xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<2x4xf32> {
    %a = tensor.empty() : tensor<1xf32>
    %b = tensor.extract_slice %o[1, %i] [1, 1] [1, 1] : tensor<2x4xf32> to tensor<1xf32>
    %x = linalg.fill ins(%f : f32) outs(%a : tensor<1xf32>) -> tensor<1xf32>
    %y = linalg.fill ins(%f : f32) outs(%b : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %o[0, %i] [1, 1] [1, 1] : tensor<1xf32> into tensor<2x4xf32>
      tensor.parallel_insert_slice %y into %o[1, %i] [1, 1] [1, 1] : tensor<1xf32> into tensor<2x4xf32>
    }
  }
  return %r : tensor<2x4xf32>
}
