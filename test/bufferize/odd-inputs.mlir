// RUN: pyqopt %s --one-shot-bufferize=bufferize-function-boundaries --split-input-file --verify-diagnostics=only-expected | FileCheck %s

// Valid tensor IR for which the plain translation to memrefs would not verify.

// CHECK-LABEL: @size_known_only_in_the_type
// CHECK: memref.expand_shape %arg0 {{.*}} output_shape [2, 4]
func.func @size_known_only_in_the_type(%t: tensor<8xf32>, %n: index) -> tensor<2x4xf32> {
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [%n, 4] : tensor<8xf32> into tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// CHECK-LABEL: @dynamic_to_rank_0
// CHECK: %[[ONE:.*]] = memref.cast {{.*}} to memref<1xf32
// CHECK: memref.collapse_shape %[[ONE]] []
func.func @dynamic_to_rank_0(%t: tensor<?xf32>) -> tensor<f32> {
  %0 = tensor.collapse_shape %t [] : tensor<?xf32> into tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @rank_0_to_dynamic
// CHECK: %[[ONE:.*]] = memref.expand_shape %arg0 [] output_shape [1]
// CHECK: memref.cast %[[ONE]] {{.*}} to memref<?xf32
func.func @rank_0_to_dynamic(%t: tensor<f32>, %n: index) -> f32 {
  %0 = tensor.expand_shape %t [] output_shape [%n] : tensor<f32> into tensor<?xf32>
  %1 = tensor.extract %0[%n] : tensor<?xf32>
  return %1 : f32
}

// -----

func.func @function_value(%t: tensor<f32>) {
  // expected-error @below {{a function on tensors is used as a value}}
  %0 = constant @function_value : (tensor<f32>) -> ()
  return
}

// -----

func.func @cropping(%t: tensor<?xf32>, %f: f32) -> tensor<?xf32> {
  // expected-error @below {{it pads by a negative amount}}
  %0 = tensor.pad %t low[0] high[-1] {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

func.func @source_does_not_fit(%t: tensor<6xf32>, %f: f32, %n: index) -> tensor<6xf32> {
  // expected-error @below {{cannot be bufferized: slice along dimension 0 runs out-of-bounds}}
  %0 = tensor.pad %t low[3] high[%n] {
  ^bb0(%i: index):
    tensor.yield %f : f32
  } : tensor<6xf32> to tensor<6xf32>
  return %0 : tensor<6xf32>
}

// -----

func.func @odd_space() -> tensor<2xf32> {
  // expected-error @below {{@name is not a memory space}}
  %0 = bufferization.alloc_tensor() {memory_space = @name} : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// expected-error @below {{argument #0 has a 'bufferization.buffer_layout' of another rank}}
func.func @odd_layout(%t: tensor<2xf32> {bufferization.buffer_layout = strided<[2, 1]>}) {
  return
}

// -----

func.func @cycle_in_dead_code(%f: f32, %i: index) {
  return
^dead:
  // expected-error @below {{it depends on a value that is made from itself}}
  %0 = tensor.insert %f into %0[%i] : tensor<?xf32>
  return
}
