// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

#id = affine_map<(i) -> (i)>
#diagonal = affine_map<(i) -> (i, i)>

// CHECK-LABEL: @identity
// CHECK-NEXT: return %arg0
func.func @identity(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%a : tensor<3xf32>) outs(%b : tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @diagonal_is_no_identity
// CHECK-NEXT: linalg.generic
func.func @diagonal_is_no_identity(%a: tensor<3x3xf32>, %b: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = linalg.generic {indexing_maps = [#diagonal, #diagonal], iterator_types = ["parallel"]} ins(%a : tensor<3x3xf32>) outs(%b : tensor<3x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: @spread_sizes
// CHECK: linalg.matvec ins(%arg0, %{{.*}} : tensor<2x3xf32>, tensor<3xf32>) outs(%{{.*}} : tensor<2xf32>)
func.func @spread_sizes(%a: tensor<2x3xf32>, %v: tensor<?xf32>, %w: tensor<?xf32>) -> tensor<?xf32> {
  %0 = linalg.matvec ins(%a, %v : tensor<2x3xf32>, tensor<?xf32>) outs(%w : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @transpose_absorbs_cast
// CHECK: linalg.transpose ins(%arg0 : tensor<2x3xf32>) outs(%{{.*}} : tensor<3x2xf32>)
func.func @transpose_absorbs_cast(%a: tensor<2x3xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = tensor.cast %a : tensor<2x3xf32> to tensor<?x?xf32>
  %1 = linalg.transpose ins(%0 : tensor<?x?xf32>) outs(%b : tensor<?x?xf32>) permutation = [1, 0]
  return %1 : tensor<?x?xf32>
}

// Absorbing these casts would make the op invalid.
// CHECK-LABEL: @contradictory_casts
// CHECK: linalg.copy ins(%{{.*}} : memref<?xf32>)
func.func @contradictory_casts(%a: memref<2xf32>, %b: memref<3xf32>) {
  %0 = memref.cast %a : memref<2xf32> to memref<?xf32>
  %1 = memref.cast %b : memref<3xf32> to memref<?xf32>
  linalg.copy ins(%0 : memref<?xf32>) outs(%1 : memref<?xf32>)
  return
}

// CHECK-LABEL: @no_effect
// CHECK-NEXT: return
func.func @no_effect(%x: f32, %a: memref<0xf32>, %b: memref<3xf32>) {
  linalg.fill ins(%x : f32) outs(%a : memref<0xf32>)
  linalg.copy ins(%b : memref<3xf32>) outs(%b : memref<3xf32>)
  return
}

// CHECK-LABEL: @transpose_of_broadcasts
// CHECK:      linalg.transpose ins(%arg0 : tensor<2x3xf32>) outs(%{{.*}} : tensor<3x2xf32>) permutation = [1, 0]
// CHECK-NEXT: linalg.broadcast {{.*}} outs(%arg3 : tensor<5x3x4x2xf32>) dimensions = [0, 2]
func.func @transpose_of_broadcasts(%a: tensor<2x3xf32>, %b: tensor<2x4x3xf32>, %c: tensor<5x2x4x3xf32>, %d: tensor<5x3x4x2xf32>) -> tensor<5x3x4x2xf32> {
  %0 = linalg.broadcast ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x4x3xf32>) dimensions = [1]
  %1 = linalg.broadcast ins(%0 : tensor<2x4x3xf32>) outs(%c : tensor<5x2x4x3xf32>) dimensions = [0]
  %2 = linalg.transpose ins(%1 : tensor<5x2x4x3xf32>) outs(%d : tensor<5x3x4x2xf32>) permutation = [0, 3, 2, 1]
  return %2 : tensor<5x3x4x2xf32>
}
