// RUN: pyqopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt --mlir-print-local-scope | FileCheck %s

#id = affine_map<(i) -> (i)>
#trait = {indexing_maps = [#id], iterator_types = ["parallel"], doc = "iota"}

// CHECK-LABEL: @generic
// CHECK-NEXT: linalg.generic {doc = "iota", indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%arg0 : memref<?xindex>) attrs = {tag} {
// CHECK-NEXT: ^bb0(%out: index):
// CHECK-NEXT:   %0 = linalg.index 0 : index
// CHECK-NEXT:   linalg.yield %0 : index
func.func @generic(%m: memref<?xindex>) {
  linalg.generic #trait outs(%m : memref<?xindex>) attrs = {tag} {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// CHECK-LABEL: @matmuls
// CHECK-NEXT: linalg.matmul ins(%arg0, %arg0 : memref<2x2xf32>, memref<2x2xf32>) outs(%arg0 : memref<2x2xf32>)
// CHECK-NEXT: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, {{.*}}] {cast = #linalg.type_fn<cast_unsigned>} ins(
// CHECK-NEXT: linalg.matmul_transpose_b ins(
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(
func.func @matmuls(%m: memref<2x2xf32>, %s: f32) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%m, %m : memref<2x2xf32>, memref<2x2xf32>) outs(%m : memref<2x2xf32>)
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%m, %m : memref<2x2xf32>, memref<2x2xf32>) outs(%m : memref<2x2xf32>) {cast = #linalg.type_fn<cast_unsigned>}
  linalg.matmul_transpose_b ins(%m, %m : memref<2x2xf32>, memref<2x2xf32>) outs(%m : memref<2x2xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(%m : memref<2x2xf32>) outs(%m : memref<2x2xf32>)
  return
}

// A body of one op gets the short form only if its operands are in the usual order.
// CHECK-LABEL: @short_bodies
// CHECK-NEXT: %mapped = linalg.map { arith.subf } ins(
// CHECK-NEXT: %reduced = linalg.reduce { arith.subf } ins({{.*}}) dimensions = [0]
// CHECK-NEXT: %reduced_0 = linalg.reduce ins(
// CHECK-NEXT:   (%in: f32, %init: f32) {
// CHECK-NEXT:     arith.subf %in, %init
func.func @short_bodies(%v: tensor<3xf32>, %s: tensor<f32>) {
  %0 = linalg.map ins(%v, %v : tensor<3xf32>, tensor<3xf32>) outs(%v : tensor<3xf32>)
    (%a: f32, %b: f32, %c: f32) {
      %d = arith.subf %a, %b : f32
      linalg.yield %d : f32
    }
  %1 = linalg.reduce { arith.subf } ins(%v : tensor<3xf32>) outs(%s : tensor<f32>) dimensions = [0]
  %2 = linalg.reduce ins(%v : tensor<3xf32>) outs(%s : tensor<f32>) dimensions = [0]
    (%a: f32, %b: f32) {
      %d = arith.subf %a, %b : f32
      linalg.yield %d : f32
    }
  return
}

// CHECK-LABEL: @layouts
// CHECK-NEXT: %pack = linalg.pack %arg0 padding_value(%arg2 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%arg3] into %arg1 : tensor<7x3xf32> -> tensor<3x?x?xf32>
// CHECK-NEXT: %unpack = linalg.unpack %pack outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%arg3] into %arg0 :
// CHECK-NEXT: linalg.softmax dimension(1) ins(%unpack : tensor<7x3xf32>) outs(%arg0 : tensor<7x3xf32>) -> tensor<7x3xf32>
func.func @layouts(%a: tensor<7x3xf32>, %b: tensor<3x?x?xf32>, %s: f32, %n: index) {
  %0 = linalg.pack %a padding_value(%s : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%n] into %b : tensor<7x3xf32> -> tensor<3x?x?xf32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%n] into %a : tensor<3x?x?xf32> -> tensor<7x3xf32>
  %2 = linalg.softmax dimension(1) ins(%1 : tensor<7x3xf32>) outs(%a : tensor<7x3xf32>) -> tensor<7x3xf32>
  return
}
