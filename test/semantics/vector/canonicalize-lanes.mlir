// RUN: pyqopt %s --canonicalize=test-convergence --verify-semantics=strict | FileCheck %s

// The walk goes back through both transposes, and past the insert that misses.
// CHECK-LABEL: @through_inserts_and_transposes
// CHECK-NEXT: %[[X:.*]] = vector.extract %arg1[2] : i32
// CHECK-NEXT: return %[[X]]
func.func @through_inserts_and_transposes(%v: vector<2x3xi32>, %row: vector<3xi32>, %s: i32) -> i32 {
  %0 = vector.insert %row, %v[1] : vector<3xi32> into vector<2x3xi32>
  %1 = vector.transpose %0, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %2 = vector.insert %s, %1[2, 0] : i32 into vector<3x2xi32>
  %3 = vector.extract %2[2, 1] : i32 from vector<3x2xi32>
  return %3 : i32
}

// A row of the transpose is a column of the insert.
// CHECK-LABEL: @column
// CHECK: vector.transpose
// CHECK: vector.extract
func.func @column(%v: vector<2x2xi32>, %row: vector<2xi32>) -> vector<2xi32> {
  %0 = vector.insert %row, %v[1] : vector<2xi32> into vector<2x2xi32>
  %1 = vector.transpose %0, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
  %2 = vector.extract %1[1] : vector<2xi32> from vector<2x2xi32>
  return %2 : vector<2xi32>
}

// The first slice is inside the earlier insert. The second starts before it and runs into it.
// CHECK-LABEL: @slices_of_inserts
// CHECK: vector.extract_strided_slice %arg1 {offsets = [1], sizes = [2]
// CHECK: vector.extract_strided_slice %{{[0-9]}} {offsets = [1], sizes = [2]
func.func @slices_of_inserts(%v: vector<8xi32>, %a: vector<3xi32>, %b: vector<2xi32>) -> (vector<2xi32>, vector<2xi32>) {
  %0 = vector.insert_strided_slice %a, %v {offsets = [2], strides = [1]} : vector<3xi32> into vector<8xi32>
  %1 = vector.insert_strided_slice %b, %0 {offsets = [6], strides = [1]} : vector<2xi32> into vector<8xi32>
  %2 = vector.extract_strided_slice %1 {offsets = [3], sizes = [2], strides = [1]} : vector<8xi32> to vector<2xi32>
  %3 = vector.extract_strided_slice %1 {offsets = [1], sizes = [2], strides = [1]} : vector<8xi32> to vector<2xi32>
  return %2, %3 : vector<2xi32>, vector<2xi32>
}

// CHECK-LABEL: @filled_by_inserts
// CHECK-NEXT: %[[E:.*]]:2 = vector.to_elements %arg1
// CHECK-NEXT: vector.from_elements %[[E]]#0, %arg2, %arg2, %arg3 : vector<2x2xi32>
func.func @filled_by_inserts(%v: vector<2x2xi32>, %row: vector<2xi32>, %s: i32, %t: i32) -> vector<2x2xi32> {
  %0 = vector.insert %row, %v[0] : vector<2xi32> into vector<2x2xi32>
  %1 = vector.insert %s, %0[1, 0] : i32 into vector<2x2xi32>
  %2 = vector.insert %t, %1[1, 1] : i32 into vector<2x2xi32>
  %3 = vector.insert %s, %2[0, 1] : i32 into vector<2x2xi32>
  return %3 : vector<2x2xi32>
}

// CHECK-LABEL: @relisted_row
// CHECK-NEXT: %[[ROW:.*]] = vector.extract %arg0[1] : vector<2xi32>
// CHECK-NEXT: vector.shape_cast %[[ROW]] : vector<2xi32> to vector<2x1xi32>
func.func @relisted_row(%v: vector<3x2xi32>) -> vector<2x1xi32> {
  %0 = vector.extract %v[1, 0] : i32 from vector<3x2xi32>
  %1 = vector.extract %v[1, 1] : i32 from vector<3x2xi32>
  %2 = vector.from_elements %0, %1 : vector<2x1xi32>
  return %2 : vector<2x1xi32>
}

// CHECK-LABEL: @elements_of_broadcast
// CHECK-NEXT: %[[E:.*]]:2 = vector.to_elements %arg0
// CHECK-NEXT: return %[[E]]#0, %[[E]]#1
func.func @elements_of_broadcast(%v: vector<2x1xi32>) -> (i32, i32) {
  %0 = vector.broadcast %v : vector<2x1xi32> to vector<2x2x3xi32>
  %1:12 = vector.to_elements %0 : vector<2x2x3xi32>
  return %1#8, %1#3 : i32, i32
}

// CHECK-LABEL: @constants
// CHECK-DAG: dense<{{\[}}[1, 2, 3], [4, 9, 9]]> : vector<2x3xi16>
// CHECK-DAG: dense<65537> : vector<[2]xi32>
func.func @constants() -> (vector<2x3xi16>, vector<[2]xi32>) {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi16>
  %nines = arith.constant dense<9> : vector<2xi16>
  %0 = vector.insert_strided_slice %nines, %c {offsets = [1, 1], strides = [1]} : vector<2xi16> into vector<2x3xi16>
  %ones = arith.constant dense<1> : vector<[4]xi16>
  %1 = vector.bitcast %ones : vector<[4]xi16> to vector<[2]xi32>
  return %0, %1 : vector<2x3xi16>, vector<[2]xi32>
}

// The cast puts the two lanes of the source in other places than a broadcast would.
// CHECK-LABEL: @cast_of_broadcast
// CHECK-NEXT: vector.broadcast
// CHECK-NEXT: vector.shape_cast
func.func @cast_of_broadcast(%v: vector<2x1xi32>) -> vector<2x2x2xi32> {
  %0 = vector.broadcast %v : vector<2x1xi32> to vector<2x4xi32>
  %1 = vector.shape_cast %0 : vector<2x4xi32> to vector<2x2x2xi32>
  return %1 : vector<2x2x2xi32>
}

// Only a fixed dimension of size 1 can move without moving lanes.
// CHECK-LABEL: @unit_dims
// CHECK-NEXT: vector.shape_cast %arg0 : vector<1x[4]xi32> to vector<[4]xi32>
// CHECK-NEXT: vector.transpose %arg1
func.func @unit_dims(%a: vector<1x[4]xi32>, %b: vector<[1]x4xi32>) -> (vector<[4]xi32>, vector<[4]xi32>) {
  %0 = vector.transpose %a, [1, 0] : vector<1x[4]xi32> to vector<[4]x1xi32>
  %1 = vector.shape_cast %0 : vector<[4]x1xi32> to vector<[4]xi32>
  %2 = vector.transpose %b, [1, 0] : vector<[1]x4xi32> to vector<4x[1]xi32>
  %3 = vector.shape_cast %2 : vector<4x[1]xi32> to vector<[4]xi32>
  return %1, %3 : vector<[4]xi32>, vector<[4]xi32>
}

// CHECK-LABEL: @shuffles
// CHECK-NEXT: %[[ZIP:.*]] = vector.interleave %arg0, %arg1
// CHECK-NEXT: %[[X:.*]] = vector.extract %arg1[1]
// CHECK-NEXT: return %[[ZIP]], %[[X]]
func.func @shuffles(%a: vector<2xi32>, %b: vector<2xi32>) -> (vector<4xi32>, i32) {
  %0 = vector.shuffle %a, %b [0, 2, 1, 3] : vector<2xi32>, vector<2xi32>
  %1 = vector.shuffle %a, %b [3, -1, 0] : vector<2xi32>, vector<2xi32>
  %2 = vector.extract %1[0] : i32 from vector<3xi32>
  return %0, %2 : vector<4xi32>, i32
}
