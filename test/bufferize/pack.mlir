// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @round_trip
// CHECK-NOT: memref.alloc
// CHECK: linalg.pack %arg0 padding_value(%arg2 : i32) inner_dims_pos = [0] inner_tiles = [4] into %arg1 : memref<6xi32> -> memref<2x4xi32>
// CHECK-NEXT: linalg.unpack %arg1 inner_dims_pos = [0] inner_tiles = [4] into %arg0 : memref<2x4xi32> -> memref<6xi32>
func.func @round_trip(%x: tensor<6xi32>, %tiles: tensor<2x4xi32>, %padding: i32) -> tensor<6xi32> {
  %0 = linalg.pack %x padding_value(%padding : i32) inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<6xi32> -> tensor<2x4xi32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %x : tensor<2x4xi32> -> tensor<6xi32>
  return %1 : tensor<6xi32>
}

// The destination is needed later, but its contents are not copied.
// CHECK-LABEL: @live_destination
// CHECK-NEXT: %[[NEW:.+]] = memref.alloc()
// CHECK-NEXT: linalg.pack {{.*}} into %[[NEW]] :
func.func @live_destination(%x: tensor<8xi32>, %tiles: tensor<2x4xi32>) -> (tensor<2x4xi32>, tensor<2x4xi32>) {
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<8xi32> -> tensor<2x4xi32>
  return %0, %tiles : tensor<2x4xi32>, tensor<2x4xi32>
}
