// RUN: pyqopt %s --canonicalize=test-convergence --verify-semantics=strict | FileCheck %s

// With no dimension to reduce, the accumulator still counts.
// CHECK-LABEL: @no_dims
// CHECK-NEXT: arith.muli %arg1, %arg0
func.func @no_dims(%v: vector<2xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %0 = vector.multi_reduction <mul>, %v, %acc [] : vector<2xi32> to vector<2xi32>
  return %0 : vector<2xi32>
}

// A lane that is masked off keeps the accumulator.
// CHECK-LABEL: @masked_unit_dim
// CHECK: %[[SUM:.*]] = arith.addf %arg1,
// CHECK: arith.select %{{.*}}, %[[SUM]], %arg1
func.func @masked_unit_dim(%v: vector<[2]x1xf32>, %acc: vector<[2]xf32>, %m: vector<[2]x1xi1>) -> vector<[2]xf32> {
  %0 = vector.mask %m { vector.multi_reduction <add>, %v, %acc [1] : vector<[2]x1xf32> to vector<[2]xf32> } : vector<[2]x1xi1> -> vector<[2]xf32>
  return %0 : vector<[2]xf32>
}

// CHECK-LABEL: @scalable_is_not_unit
// CHECK-NEXT: vector.multi_reduction
func.func @scalable_is_not_unit(%v: vector<2x[1]xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %0 = vector.multi_reduction <add>, %v, %acc [1] : vector<2x[1]xi32> to vector<2xi32>
  return %0 : vector<2xi32>
}

// The product of no elements is 1.
// CHECK-LABEL: @masked_only_element
// CHECK: arith.select %{{.*}}, %{{.*}}, %c1_i32
func.func @masked_only_element(%v: vector<1xi32>, %m: vector<1xi1>) -> i32 {
  %0 = vector.mask %m { vector.reduction <mul>, %v : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %0 : i32
}

#dot = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>]

// Only a sum can take the addend as its accumulator.
// CHECK-LABEL: @addend
// CHECK: vector.contract {{.*}}<add>} %arg0, %arg0, %arg1
// CHECK: %[[MAX:.*]] = vector.contract {{.*}}<maxnumf>} %arg0, %arg0, %cst
// CHECK: arith.addf %[[MAX]], %arg1
func.func @addend(%v: vector<16xf32>, %c: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = vector.contract {indexing_maps = #dot, iterator_types = ["reduction"]} %v, %v, %zero : vector<16xf32>, vector<16xf32> into f32
  %1 = arith.addf %c, %0 : f32
  %2 = vector.contract {indexing_maps = #dot, iterator_types = ["reduction"], kind = #vector.kind<maxnumf>} %v, %v, %zero : vector<16xf32>, vector<16xf32> into f32
  %3 = arith.addf %2, %c : f32
  return %1, %3 : f32, f32
}
