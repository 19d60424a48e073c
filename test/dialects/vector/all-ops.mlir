// RUN: pyqopt %s --mlir-print-op-generic | pyqopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @arithmetic
func.func @arithmetic(%a: vector<4xf32>, %x: vector<4x4xf32>, %s: f32) {
  // CHECK: vector.contract {indexing_maps = [{{.*}}], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg0, %arg0, %arg2 {bar, foo} : vector<4xf32>, vector<4xf32> into f32
  %0 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"], foo} %a, %a, %s {bar} : vector<4xf32>, vector<4xf32> into f32
  // CHECK: vector.outerproduct %arg0, %arg2 : vector<4xf32>, f32
  %1 = vector.outerproduct %a, %s : vector<4xf32>, f32
  // CHECK: vector.outerproduct %arg0, %arg0, %arg1 {kind = #vector.kind<add>} : vector<4xf32>, vector<4xf32>
  %2 = vector.outerproduct %a, %a, %x : vector<4xf32>, vector<4xf32>
  // CHECK: vector.multi_reduction <mul>, %arg1, %arg0 [1] : vector<4x4xf32> to vector<4xf32>
  %3 = vector.multi_reduction <mul>, %x, %a [1] : vector<4x4xf32> to vector<4xf32>
  // CHECK: %dest, %accumulated_value = vector.scan <add>, %arg1, %arg0 {inclusive = true, reduction_dim = 0 : i64} : vector<4x4xf32>, vector<4xf32>
  %4:2 = vector.scan <add>, %x, %a {inclusive = true, reduction_dim = 0} : vector<4x4xf32>, vector<4xf32>
  // CHECK: vector.fma %arg0, %arg0, %arg0 : vector<4xf32>
  %5 = vector.fma %a, %a, %a : vector<4xf32>
  return
}

// CHECK-LABEL: @shapes
func.func @shapes(%a: vector<4xf32>, %x: vector<2x4xf32>, %b: memref<2x4xf32>) {
  // CHECK: vector.shuffle %arg0, %arg0 [7, -1] : vector<4xf32>, vector<4xf32>
  %0 = vector.shuffle %a, %a [7, -1] : vector<4xf32>, vector<4xf32>
  // CHECK: vector.interleave %0, %0 : vector<2xf32> -> vector<4xf32>
  %1 = vector.interleave %0, %0 : vector<2xf32> -> vector<4xf32>
  // CHECK: %res1, %res2 = vector.deinterleave %arg1 : vector<2x4xf32> -> vector<2x2xf32>
  %2:2 = vector.deinterleave %x : vector<2x4xf32> -> vector<2x2xf32>
  // CHECK: vector.transpose %arg1, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %3 = vector.transpose %x, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  // CHECK: vector.bitcast %arg1 : vector<2x4xf32> to vector<2x16xi8>
  %4 = vector.bitcast %x : vector<2x4xf32> to vector<2x16xi8>
  // CHECK: vector.type_cast %arg2 : memref<2x4xf32> to memref<2xvector<4xf32>>
  %5 = vector.type_cast %b : memref<2x4xf32> to memref<2xvector<4xf32>>
  // CHECK: vector.extract_strided_slice %arg1 {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
  %6 = vector.extract_strided_slice %x {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
  // CHECK: vector.insert_strided_slice %0, %arg1 {offsets = [1, 2], strides = [1]} : vector<2xf32> into vector<2x4xf32>
  %7 = vector.insert_strided_slice %0, %x {offsets = [1, 2], strides = [1]} : vector<2xf32> into vector<2x4xf32>
  // CHECK: :4 = vector.to_elements %arg0 : vector<4xf32>
  %8:4 = vector.to_elements %a : vector<4xf32>
  return
}

// CHECK-LABEL: @scalable
func.func @scalable(%z: vector<[4]xf32>) {
  %c4 = arith.constant 4 : index
  // CHECK: %vscale = vector.vscale
  %0 = vector.vscale
  // CHECK: %c4_vscale = arith.muli %vscale, %c4
  %1 = arith.muli %0, %c4 : index
  // CHECK: vector.scalable.extract %arg0[2] : vector<2xf32> from vector<[4]xf32>
  %2 = vector.scalable.extract %z[2] : vector<2xf32> from vector<[4]xf32>
  // CHECK: vector.scalable.insert %0, %arg0[0] : vector<2xf32> into vector<[4]xf32>
  %3 = vector.scalable.insert %2, %z[0] : vector<2xf32> into vector<[4]xf32>
  // CHECK: vector.step : vector<[4]xindex>
  %4 = vector.step : vector<[4]xindex>
  // CHECK: math.exp %arg0 : vector<[4]xf32>
  %5 = math.exp %z : vector<[4]xf32>
  // CHECK: arith.cmpf olt, %arg0, %3 : vector<[4]xf32>
  %6 = arith.cmpf olt, %z, %5 : vector<[4]xf32>
  return
}

// CHECK-LABEL: @masks
func.func @masks(%b: memref<?xf32>, %t: tensor<?xf32>, %i: index, %a: vector<4xf32>, %at: vector<4xi32>, %s: f32) {
  // CHECK: %0 = vector.create_mask %arg2 : vector<4xi1>
  %m = vector.create_mask %i : vector<4xi1>
  // CHECK: %1 = vector.constant_mask [3] : vector<4xi1>
  %k = vector.constant_mask [3] : vector<4xi1>
  // CHECK: vector.maskedload %arg0[%arg2], %0, %arg3 {alignment = 8 : i64} : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %0 = vector.maskedload %b[%i], %m, %a {alignment = 8} : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  // CHECK: vector.compressstore %arg0[%arg2], %1, %arg3 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  vector.compressstore %b[%i], %k, %a : memref<?xf32>, vector<4xi1>, vector<4xf32>
  // CHECK: vector.gather %arg0[%arg2] [%arg4], %0, %arg3 : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %1 = vector.gather %b[%i][%at], %m, %a : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  // CHECK: vector.scatter %arg1[%arg2] [%arg4], %0, %arg3 : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
  %2 = vector.scatter %t[%i][%at], %m, %a : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
  // CHECK: = vector.mask %0, %arg3 { vector.transfer_read %arg0[%arg2], %arg5 : memref<?xf32>, vector<4xf32> } {foo} : vector<4xi1> -> vector<4xf32>
  %3 = vector.mask %m, %a { vector.transfer_read %b[%i], %s : memref<?xf32>, vector<4xf32> } {foo} : vector<4xi1> -> vector<4xf32>
  // CHECK: = vector.mask %0 { vector.yield %arg3 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %4 = vector.mask %m { vector.yield %a : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  // CHECK: vector.mask %0 { vector.yield } : vector<4xi1>{{$}}
  vector.mask %m {} : vector<4xi1>
  return
}
