// RUN: pyqopt %s | FileCheck %s
// RUN: pyqopt %s --mlir-version=19 --mlir-print-op-generic | FileCheck %s --check-prefix=OLD
// RUN: pyqopt %s --mlir-version=iree | FileCheck %s --check-prefix=IREE

func.func @older(%a: vector<4xf32>, %x: vector<2x4xf32>, %s: f32) {
  // CHECK: vector.shuffle %arg0, %arg0 [0, 7]
  // OLD: "vector.shuffle"({{.*}}) <{mask = [0, 7]}>
  %0 = "vector.shuffle"(%a, %a) {mask = [0, 7]} : (vector<4xf32>, vector<4xf32>) -> vector<2xf32>
  // CHECK: vector.transpose %arg1, [1, 0]
  %1 = "vector.transpose"(%x) {transp = [1, 0]} : (vector<2x4xf32>) -> vector<4x2xf32>
  // CHECK: vector.multi_reduction <maximumf>, %arg1, %arg0 [0]
  // OLD: reduction_dims = [0]
  %2 = vector.multi_reduction <maxf>, %x, %a [0] : vector<2x4xf32> to vector<4xf32>
  // CHECK: iterator_types = ["reduction"], kind = #vector.kind<add>} %arg0, %arg0, %arg2
  %3 = "vector.contract"(%a, %a, %s) {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} : (vector<4xf32>, vector<4xf32>, f32) -> f32
  // CHECK: vector.flat_transpose %arg0 {columns = 2 : i32, rows = 2 : i32}
  %4 = vector.flat_transpose %a {columns = 2 : i32, rows = 2 : i32} : vector<4xf32> -> vector<4xf32>
  // CHECK: "vector.reshape"(%arg0)
  %5 = "vector.reshape"(%a) : (vector<4xf32>) -> vector<4xf32>
  return
}

func.func @newer(%a: vector<4xf32>, %x: vector<2x4xf32>, %b: memref<?xf32>, %i: index, %m: vector<4xi1>) {
  // CHECK: vector.extract_strided_slice %arg0 {offsets = [1], sizes = [2], strides = [1]}
  // IREE: %arg0 offsets = [1], sizes = [2], strides = [1] :
  %0 = vector.extract_strided_slice %a offsets = [1], sizes = [2], strides = [1] : vector<4xf32> to vector<2xf32>
  // CHECK: vector.scan <add>, %arg1, %arg0 {inclusive = true, reduction_dim = 0 : i64}
  // IREE: %arg0 reduction_dim = 0, inclusive = true :
  %1:2 = vector.scan <add>, %x, %a reduction_dim = 0, inclusive = true : vector<2x4xf32>, vector<4xf32>
  // CHECK: vector.maskedstore %arg2[%arg3], %arg4, %arg0 {alignment = 8 : i64}
  // IREE: %arg0 alignment = 8 :
  vector.maskedstore %b[%i], %m, %a alignment = 8 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  // CHECK: vector.multi_reduction <add>, %arg1, %arg0 {fastmath = #arith.fastmath<fast>} [0]
  // IREE: "vector.multi_reduction"
  %2 = vector.multi_reduction <add>, %x, %a fastmath<fast> [0] : vector<2x4xf32> to vector<4xf32>
  return
}
