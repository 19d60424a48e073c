// RUN: pyqopt %s --split-input-file --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @casts
// CHECK-NEXT: bufferization.to_tensor %arg0 restrict writable : memref<4xf32, 1> to tensor<4xf32>
// CHECK-NEXT: bufferization.to_buffer %0 read_only : tensor<4xf32> to memref<4xf32>
// CHECK-NEXT: bufferization.to_buffer %0 : tensor<4xf32> to memref<4xf32>
// CHECK-NEXT: bufferization.to_buffer %0 : tensor<4xf32> to memref<4xf32>
// CHECK-NEXT: linalg.pack %0 inner_dims_pos = [0] inner_tiles = [2] into %arg1
// CHECK-NEXT: linalg.unpack %pack inner_dims_pos = [0] inner_tiles = [2] into %0
// CHECK-NEXT: memref.assume_alignment %arg0, 16
func.func @casts(%m: memref<4xf32, 1>, %tiles: tensor<2x2xf32>) {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32, 1>
  %0 = bufferization.to_memref %t read_only : memref<4xf32>
  %1 = bufferization.to_memref %t : tensor<4xf32> to memref<4xf32>
  %2 = "bufferization.to_memref"(%t) : (tensor<4xf32>) -> memref<4xf32>
  %3 = tensor.pack %t inner_dims_pos = [0] inner_tiles = [2] into %tiles
    : tensor<4xf32> -> tensor<2x2xf32>
  %4 = "tensor.unpack"(%3, %t)
    <{inner_dims_pos = array<i64: 0>, static_inner_tiles = array<i64: 2>}>
    : (tensor<2x2xf32>, tensor<4xf32>) -> tensor<4xf32>
  memref.assume_alignment %m, 16 : memref<4xf32, 1>
  return
}

// -----

// These parse as MLIR 22, and only fail to verify.
// CHECK-LABEL: @bodies
// CHECK-NEXT: %[[VALUE:.*]] = arith.sitofp %arg1 : i32 to f32
// CHECK-NEXT: linalg.fill ins(%[[VALUE]] : f32) outs(%arg0
// CHECK-NEXT: linalg.map ins(%arg0
// CHECK-NEXT: (%in: f32, %init: f32)
// CHECK: affine.delinearize_index %arg2 into (%arg2, %arg2) : index, index
func.func @bodies(%m: memref<4xf32>, %n: i32, %i: index) {
  linalg.fill ins(%n : i32) outs(%m : memref<4xf32>)
  linalg.map ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) (%x: f32) {
    linalg.yield %x : f32
  }
  %0:2 = "affine.delinearize_index"(%i, %i, %i) : (index, index, index) -> (index, index)
  return
}

// -----

// CHECK-LABEL: @elemwise
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%arg0
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(%arg0, %arg0
// CHECK-NEXT: linalg.generic {indexing_maps = [{{.*}}, affine_map<(d0) -> ()>, {{.*}}]
// CHECK-NEXT: ^bb0(%[[X:.*]]: f32, %[[Y:.*]]: i8, %{{.*}}: f32)
// CHECK-NEXT: %[[CAST:.*]] = arith.uitofp %[[Y]]
// CHECK-NEXT: arith.subf %[[X]], %[[CAST]]
// CHECK: linalg.pooling_nwc_max ins(
func.func @elemwise(%m: memref<4xf32>, %n: i8, %image: memref<1x4x1xf32>, %window: memref<1xf32>) {
  linalg.elemwise_unary ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  linalg.elemwise_binary {fun = #linalg.binary_fn<max_unsigned>}
    ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)
  linalg.elemwise_binary {fun = #linalg.binary_fn<sub>, cast = #linalg.type_fn<cast_unsigned>}
    ins(%m, %n : memref<4xf32>, i8) outs(%m : memref<4xf32>)
  linalg.pooling_nwc_max_unsigned
    ins(%image, %window : memref<1x4x1xf32>, memref<1xf32>) outs(%image : memref<1x4x1xf32>)
  return
}

// -----

// CHECK-LABEL: @winograd
// CHECK-NEXT: linalg.winograd_filter_transform fmr(F_4_3) ins(
func.func @winograd(%a: tensor<2x3x3x5xf32>, %b: tensor<6x6x5x2xf32>) {
  %0 = linalg.winograd_filter_transform m(4) r(3)
    ins(%a : tensor<2x3x3x5xf32>) outs(%b : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}
