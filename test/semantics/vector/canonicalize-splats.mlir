// RUN: pyqopt %s --canonicalize | FileCheck %s

// A scalable or huge splat folds as a splat, and is never written out.
// CHECK-LABEL: @stay_splats
// CHECK-DAG: dense<9> : vector<[4]xi32>
// CHECK-DAG: dense<2.000000e+00> : vector<[4]xf32>
// CHECK-DAG: dense<6> : vector<50000x100000xi32>
func.func @stay_splats() -> (vector<[4]xi32>, vector<[4]xf32>, vector<50000x100000xi32>) {
  %a = arith.constant dense<3> : vector<[4]xi32>
  %0 = arith.muli %a, %a : vector<[4]xi32>
  %f = arith.constant dense<4.0> : vector<[4]xf32>
  %1 = math.sqrt %f : vector<[4]xf32>
  %h = arith.constant dense<3> : vector<100000x100000xi32>
  %2 = arith.addi %h, %h : vector<100000x100000xi32>
  %3 = vector.extract_strided_slice %2 {offsets = [1], sizes = [50000], strides = [1]} : vector<100000x100000xi32> to vector<50000x100000xi32>
  return %0, %1, %3 : vector<[4]xi32>, vector<[4]xf32>, vector<50000x100000xi32>
}

// CHECK-LABEL: @inserts_stay
// CHECK: vector.insert {{.*}} into vector<[4]xi32>
// CHECK-COUNT-2: vector.insert {{.*}} into vector<2x100000000xi32>
func.func @inserts_stay() -> (vector<[4]xi32>, vector<2x100000000xi32>) {
  %one = arith.constant 1 : i32
  %a = arith.constant dense<3> : vector<[4]xi32>
  %0 = vector.insert %one, %a[0] : i32 into vector<[4]xi32>
  %h = arith.constant dense<3> : vector<2x100000000xi32>
  %row = arith.constant dense<4> : vector<100000000xi32>
  %1 = vector.insert %row, %h[0] : vector<100000000xi32> into vector<2x100000000xi32>
  %2 = vector.insert %row, %1[1] : vector<100000000xi32> into vector<2x100000000xi32>
  return %0, %2 : vector<[4]xi32>, vector<2x100000000xi32>
}
