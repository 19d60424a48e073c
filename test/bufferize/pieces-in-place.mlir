// A forall's result may be computed in its place in the output, by way of loops and reshapes.
// RUN: pyqopt %s --eliminate-empty-tensors --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" --cse --canonicalize --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @whole_output_through_a_loop
// CHECK-NOT: memref.alloc
func.func @whole_output_through_a_loop(%out: tensor<4xf32>, %v: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = scf.forall (%id) in (1) shared_outs(%shared = %out) -> tensor<4xf32> {
    %1 = scf.for %i = %c0 to %c3 step %c1 iter_args(%carried = %shared) -> tensor<4xf32> {
      %2 = tensor.insert %v into %carried[%i] : tensor<4xf32>
      scf.yield %2 : tensor<4xf32>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %1 into %shared[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @whole_output_through_reshapes
// CHECK-NOT: memref.alloc
func.func @whole_output_through_reshapes(%out: tensor<4xf32>, %v: f32) -> tensor<4xf32> {
  %0 = scf.forall (%id) in (1) shared_outs(%shared = %out) -> tensor<4xf32> {
    %square = tensor.expand_shape %shared [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
    %1 = tensor.insert %v into %square[%id, %id] : tensor<2x2xf32>
    %flat = tensor.collapse_shape %1 [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %flat into %shared[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @row_of_the_expanded_output
// CHECK-NOT: memref.alloc
func.func @row_of_the_expanded_output(%out: tensor<8xf32>, %v: f32) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %0 = scf.forall (%id) in (2) shared_outs(%shared = %out) -> tensor<8xf32> {
    %rows = tensor.expand_shape %shared [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>
    %row = tensor.extract_slice %rows[%id, 0] [1, 4] [1, 1] : tensor<2x4xf32> to tensor<4xf32>
    %1 = tensor.insert %v into %row[%c0] : tensor<4xf32>
    %start = affine.linearize_index disjoint [%id, %c0] by (2, 4) : index
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %1 into %shared[%start] [4] [1] : tensor<4xf32> into tensor<8xf32>
    }
  }
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @empty_init_of_a_loop
// CHECK-NOT: memref.alloc
func.func @empty_init_of_a_loop(%out: tensor<8xf32>, %v: f32) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %empty = tensor.empty() : tensor<4xf32>
  %0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%carried = %empty) -> tensor<4xf32> {
    %1 = tensor.insert %v into %carried[%i] : tensor<4xf32>
    scf.yield %1 : tensor<4xf32>
  }
  %2 = tensor.insert_slice %0 into %out[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %2 : tensor<8xf32>
}

// CHECK-LABEL: @column_into_a_row
// CHECK: memref.alloc
func.func @column_into_a_row(%out: tensor<4xf32>, %v: f32) -> tensor<4xf32> {
  %c1 = arith.constant 1 : index
  %rows = tensor.expand_shape %out [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %column = tensor.extract_slice %rows[0, 0] [2, 1] [1, 1] : tensor<2x2xf32> to tensor<2xf32>
  %0 = tensor.insert %v into %column[%c1] : tensor<2xf32>
  %1 = tensor.insert_slice %0 into %out[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %1 : tensor<4xf32>
}
