// RUN: pyqopt %s --canonicalize=test-convergence --verify-semantics=strict | FileCheck %s

// Four lanes fill a fixed dimension, but not a scalable one.
// CHECK-LABEL: @known_sizes
// CHECK-DAG: vector.constant_mask [4, 1] : vector<[4]x2xi1>
// CHECK-DAG: vector.create_mask %c4 : vector<[4]xi1>
// CHECK-DAG: arith.constant dense<true> : vector<3xi1>
func.func @known_sizes() -> (vector<[4]x2xi1>, vector<[4]xi1>, vector<3xi1>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %vscale = vector.vscale
  %all = arith.muli %c4, %vscale : index
  %0 = vector.create_mask %all, %c1 : vector<[4]x2xi1>
  %1 = vector.create_mask %c4 : vector<[4]xi1>
  %2 = vector.create_mask %c4 : vector<3xi1>
  return %0, %1, %2 : vector<[4]x2xi1>, vector<[4]xi1>, vector<3xi1>
}

// The position may lie past the first four rows.
// CHECK-LABEL: @row_of_scalable_mask
// CHECK: vector.create_mask %c4, %arg0 : vector<[4]x2xi1>
// CHECK: vector.extract
func.func @row_of_scalable_mask(%n: index, %i: index) -> vector<2xi1> {
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %row = arith.remui %i, %c8 : index
  %0 = vector.create_mask %c4, %n : vector<[4]x2xi1>
  %1 = vector.extract %0[%row] : vector<2xi1> from vector<[4]x2xi1>
  return %1 : vector<2xi1>
}

// CHECK-LABEL: @rearranged
// CHECK-NEXT: %[[M:.*]] = vector.constant_mask [2, 1] : vector<3x2xi1>
// CHECK-NEXT: return %[[M]]
func.func @rearranged() -> vector<3x2xi1> {
  %0 = vector.constant_mask [1, 2, 3] : vector<1x4x5xi1>
  %1 = vector.transpose %0, [2, 1, 0] : vector<1x4x5xi1> to vector<5x4x1xi1>
  %2 = vector.shape_cast %1 : vector<5x4x1xi1> to vector<5x4xi1>
  %3 = vector.extract_strided_slice %2 {offsets = [1, 1], sizes = [3, 2], strides = [1, 1]} : vector<5x4xi1> to vector<3x2xi1>
  return %3 : vector<3x2xi1>
}

// CHECK-LABEL: @full_and_empty
// CHECK: %[[V:.*]] = vector.load %arg0[%c1] {alignment = 4 : i64}
// CHECK-NEXT: %[[SUM:.*]] = vector.reduction <add>, %[[V]]
// CHECK-NEXT: return %[[SUM]]
func.func @full_and_empty(%b: memref<8xi32>, %v: vector<4xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %all = vector.constant_mask [4] : vector<4xi1>
  %none = vector.constant_mask [0] : vector<4xi1>
  vector.compressstore %b[%c1], %none, %v : memref<8xi32>, vector<4xi1>, vector<4xi32>
  %0 = vector.maskedload %b[%c1], %all, %v {alignment = 4} : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %1 = vector.mask %all { vector.reduction <add>, %0 : vector<4xi32> into i32 } : vector<4xi1> -> i32
  return %1 : i32
}

// Only the first gather reads neighbouring addresses under its own mask alone.
// CHECK-LABEL: @consecutive
// CHECK: vector.maskedload %arg0
// CHECK: vector.gather %arg1
// CHECK: vector.mask %arg2 { vector.gather %arg0
func.func @consecutive(%b: memref<8xi32>, %apart: memref<8xi32, strided<[2]>>, %m: vector<4xi1>, %n: vector<4xi1>, %v: vector<4xi32>) -> (vector<4xi32>, vector<4xi32>, vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %step = vector.step : vector<4xindex>
  %0 = vector.gather %b[%c0][%step], %m, %v : memref<8xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %1 = vector.gather %apart[%c0][%step], %m, %v : memref<8xi32, strided<[2]>>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %2 = vector.mask %m { vector.gather %b[%c0][%step], %n, %v : memref<8xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  return %0, %1, %2 : vector<4xi32>, vector<4xi32>, vector<4xi32>
}

// A scalable step goes on past its first four lanes.
// CHECK-LABEL: @step_below
// CHECK: %[[TRUE:.*]] = arith.constant dense<true> : vector<4xi1>
// CHECK: %[[OPEN:.*]] = arith.cmpi ult, {{.*}} : vector<[4]xindex>
// CHECK: return %[[TRUE]], %[[OPEN]]
func.func @step_below() -> (vector<4xi1>, vector<[4]xi1>) {
  %a = vector.step : vector<4xindex>
  %b = vector.step : vector<[4]xindex>
  %c = arith.constant dense<4> : vector<4xindex>
  %d = arith.constant dense<4> : vector<[4]xindex>
  %0 = arith.cmpi ugt, %c, %a : vector<4xindex>
  %1 = arith.cmpi ult, %b, %d : vector<[4]xindex>
  return %0, %1 : vector<4xi1>, vector<[4]xi1>
}

// The lanes that are masked off get a padding that equals what was written.
// CHECK-LABEL: @splat_read_back
// CHECK-NEXT: %[[SEVENS:.*]] = arith.constant dense<7>
// CHECK-NEXT: return %[[SEVENS]]
func.func @splat_read_back(%t: tensor<8xi32>, %m: vector<4xi1>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %sevens = arith.constant dense<7> : vector<4xi32>
  %0 = vector.transfer_write %sevens, %t[%c0], %m : vector<4xi32>, tensor<8xi32>
  %1 = vector.transfer_read %0[%c0], %seven, %m : tensor<8xi32>, vector<4xi32>
  return %1 : vector<4xi32>
}
