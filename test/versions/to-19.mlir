// RUN: pyqopt %s --mlir-version=19 --mlir-print-local-scope | FileCheck %s
// RUN: pyqopt %s --mlir-version=19 --mlir-print-local-scope --mlir-print-op-generic \
// RUN:   | FileCheck %s --check-prefix=GENERIC

// CHECK-LABEL: @casts
// CHECK-NEXT: memref.assume_alignment %arg0, 16 : memref<4xf32>
// CHECK-NEXT: %0 = bufferization.to_tensor %arg0 restrict : memref<4xf32>{{$}}
// CHECK-NEXT: bufferization.to_memref %0 read_only : memref<4xf32>{{$}}
// CHECK-NEXT: tensor.pack %0
// GENERIC: "bufferization.to_memref"
// GENERIC: "tensor.pack"
func.func @casts(%m: memref<4xf32>, %tiles: tensor<2x2xf32>) {
  %aligned = memref.assume_alignment %m, 16 : memref<4xf32>
  %t = bufferization.to_tensor %aligned restrict : memref<4xf32> to tensor<4xf32>
  %0 = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32>
  %1 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %tiles
    : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// CHECK-LABEL: @structured
// CHECK-NEXT: linalg.matmul ins(
// CHECK-NEXT: linalg.matmul_transpose_b {cast = #linalg.type_fn<cast_unsigned>} ins(
// CHECK-NEXT: linalg.elemwise_unary {fun = #linalg.unary_fn<tanh>} ins(
// CHECK-NEXT: linalg.map { math.exp } ins(
// CHECK-NEXT: linalg.map ins(
// CHECK-NEXT: (%in: f32) {
// GENERIC: "linalg.matmul"({{.*}}) <{operandSegmentSizes = array<i32: 2, 1>}>
// GENERIC: "linalg.map"
// GENERIC-NEXT: ^bb0(%{{[a-z0-9]*}}: f32):
func.func @structured(%m: memref<4x4xf32>) {
  linalg.matmul ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.matmul indexing_maps = [
    affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>
  ] {cast = #linalg.type_fn<cast_unsigned>}
    ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<tanh>
    ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.map { math.exp } ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.map ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>) (%x: f32, %unused: f32) {
    linalg.yield %x : f32
  }
  return
}

// CHECK-LABEL: @scalars
// CHECK-NEXT: arith.divsi %arg0, %arg0 : i32
// CHECK-NEXT: arith.trunci %arg0 : i32 to i8
// CHECK-NEXT: memref.atomic_rmw muli
// CHECK-NEXT: gpu.barrier{{$}}
// CHECK-NEXT: %[[FOUR:.*]] = arith.constant 4 : index
// CHECK-NEXT: affine.delinearize_index %arg2 into (%[[FOUR]], %arg2)
// CHECK-NEXT: affine.if affine_set<(d0) : (d0 >= 0)>(%arg2) {
// GENERIC: "arith.trunci"(%{{[a-z0-9]*}}) : (i32) -> i8
// GENERIC-NEXT: <{kind = 10 : i64}>
// GENERIC: {condition = affine_set<(d0) : (d0 >= 0)>} : (index) -> ()
func.func @scalars(%n: i32, %m: memref<i32>, %i: index) {
  %0 = arith.divsi %n, %n exact : i32
  %1 = arith.trunci %n overflow<nsw> : i32 to i8
  %2 = memref.atomic_rmw muli %n, %m[] : (i32, memref<i32>) -> i32
  gpu.barrier memfence [#gpu.address_space<workgroup>]
  %3:2 = affine.delinearize_index %i into (4, %i) : index, index
  affine.if affine_set<(i) : (i >= 0)>(%i) {
  }
  return
}
