// RUN: pyqopt %s --linalg-generalize-named-ops --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @strided_pooling
// CHECK-NEXT: linalg.generic
// CHECK-SAME: (d0, d1 * 2 + d3 * 3, d2)>, affine_map<(d0, d1, d2, d3) -> (d3)>
// CHECK-SAME: iterator_types = ["parallel", "parallel", "parallel", "reduction"]
// CHECK-NEXT: ^bb0(%in: i8, %in_0: i8, %out: i32):
// CHECK-NEXT:   %0 = arith.extui %in : i8 to i32
// CHECK-NEXT:   %1 = arith.maxui %out, %0 : i32
func.func @strided_pooling(%a: memref<1x9x1xi8>, %w: memref<2xi8>, %b: memref<1x3x1xi32>) {
  linalg.pooling_nwc_max_unsigned {strides = dense<2> : vector<1xi64>, dilations = dense<3> : tensor<1xi64>}
    ins(%a, %w : memref<1x9x1xi8>, memref<2xi8>) outs(%b : memref<1x3x1xi32>)
  return
}

// CHECK-LABEL: @transpose
// CHECK-NEXT: [affine_map<(d0, d1, d2) -> (d2, d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>]
func.func @transpose(%a: memref<2x3x4xf32>, %b: memref<3x4x2xf32>) {
  linalg.transpose ins(%a : memref<2x3x4xf32>) outs(%b : memref<3x4x2xf32>) permutation = [1, 2, 0]
  return
}

// CHECK-LABEL: @bools
// CHECK: arith.andi
// CHECK-NEXT: arith.ori
func.func @bools(%a: memref<2xi1>, %b: memref<i1>) {
  linalg.dot ins(%a, %a : memref<2xi1>, memref<2xi1>) outs(%b : memref<i1>)
  return
}
