// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// The padding is never used, and without it the two ops cancel.
// CHECK-LABEL: @round_trip
// CHECK-NEXT: return %arg0
func.func @round_trip(%a: tensor<8xf32>, %b: tensor<2x4xf32>, %c: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %0 = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<2x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %c : tensor<2x4xf32> -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

// CHECK-LABEL: @splat
// CHECK-DAG: arith.constant dense<1.000000e+00> : tensor<2x4xf32>
// CHECK: linalg.pack
// CHECK-NOT: linalg.pack
func.func @splat(%b: tensor<2x4xf32>) -> (tensor<2x4xf32>, tensor<2x4xf32>) {
  %a = arith.constant dense<1.0> : tensor<7xf32>
  %one = arith.constant 1.0 : f32
  %zero = arith.constant 0.0 : f32
  %0 = linalg.pack %a padding_value(%one : f32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32>
  %1 = linalg.pack %a padding_value(%zero : f32) inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<7xf32> -> tensor<2x4xf32>
  return %0, %1 : tensor<2x4xf32>, tensor<2x4xf32>
}

// Only the first slice stays within the last tile.
// CHECK-LABEL: @slices
// CHECK: linalg.unpack {{.*}} -> tensor<5xf32>
// CHECK: linalg.unpack {{.*}} -> tensor<8xf32>
func.func @slices(%a: tensor<2x4xf32>, %b: tensor<8xf32>) -> (tensor<5xf32>, tensor<4xf32>) {
  %0 = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<2x4xf32> -> tensor<8xf32>
  %1 = tensor.extract_slice %0[0] [5] [1] : tensor<8xf32> to tensor<5xf32>
  %2 = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<2x4xf32> -> tensor<8xf32>
  %3 = tensor.extract_slice %2[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %1, %3 : tensor<5xf32>, tensor<4xf32>
}

// CHECK-LABEL: @sizes
// CHECK: linalg.pack {{.*}} inner_tiles = [4] into %arg1 {tag} : tensor<?x3xf32> -> tensor<3x?x4xf32>
func.func @sizes(%a: tensor<?x?xf32>, %b: tensor<3x?x4xf32>, %n: index) -> tensor<3x?x?xf32> {
  %0 = tensor.cast %b : tensor<3x?x4xf32> to tensor<3x?x?xf32>
  %1 = linalg.pack %a outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%n] into %0 {tag} : tensor<?x?xf32> -> tensor<3x?x?xf32>
  return %1 : tensor<3x?x?xf32>
}

// An unpack may give less than was packed, unless its destination is sized after the original.
// CHECK-LABEL: @dynamic_round_trip
// CHECK: %[[TRIMMED:.*]] = linalg.unpack
// CHECK-NEXT: return %[[TRIMMED]], %arg0
func.func @dynamic_round_trip(%x: tensor<?xf32>, %tiles: tensor<?x8xf32>, %other: tensor<?xf32>)
    -> (tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %same = tensor.empty(%size) : tensor<?xf32>
  %packed = linalg.pack %x inner_dims_pos = [0] inner_tiles = [8] into %tiles : tensor<?xf32> -> tensor<?x8xf32>
  %trimmed = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [8] into %other : tensor<?x8xf32> -> tensor<?xf32>
  %whole = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [8] into %same : tensor<?x8xf32> -> tensor<?xf32>
  return %trimmed, %whole : tensor<?xf32>, tensor<?xf32>
}

// The slice need be in bounds only when the branch is taken.
// CHECK-LABEL: @guarded_slice_of_unpack
// CHECK-NEXT: linalg.unpack
// CHECK-NEXT: scf.if
// CHECK-NEXT: tensor.extract_slice
func.func @guarded_slice_of_unpack(%tiles: tensor<2x8xf32>, %dest: tensor<?xf32>, %fits: i1) {
  %flat = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [8] into %dest : tensor<2x8xf32> -> tensor<?xf32>
  scf.if %fits {
    %part = tensor.extract_slice %flat[0] [14] [1] : tensor<?xf32> to tensor<14xf32>
    "test.use"(%part) : (tensor<14xf32>) -> ()
  }
  return
}
