// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @integer_chains(
// CHECK-NEXT: %0 = arith.extui %arg0 : i8 to i64
// CHECK-NEXT: %1 = arith.trunci %arg0 : i8 to i4
// CHECK-NEXT: %2 = arith.extui %arg0 : i8 to i16
// CHECK-NEXT: %3 = arith.index_castui %arg0 : i8 to index
// CHECK-NEXT: "test.use"(%0, %arg0, %1, %2, %3) : (i64, i8, i4, i16, index) -> ()
// CHECK-NEXT: return
func.func @integer_chains(%x: i8) {
  %wide = arith.extui %x : i8 to i32
  %0 = arith.extsi %wide : i32 to i64
  %1 = arith.trunci %wide : i32 to i8
  %2 = arith.trunci %wide : i32 to i4
  %3 = arith.trunci %wide : i32 to i16
  %4 = arith.index_castui %wide : i32 to index
  "test.use"(%0, %1, %2, %3, %4) : (i64, i8, i4, i16, index) -> ()
  return
}

// Only an exact truncation and an integer within range fold.
// CHECK-LABEL: @constants(
// CHECK-NEXT: %c1056964608_i32 = arith.constant 1056964608 : i32
// CHECK-NEXT: %c300_i16 = arith.constant 300 : i16
// CHECK-NEXT: %cst = arith.constant 1.000000e-01 : f32
// CHECK-NEXT: %cst_0 = arith.constant 3.000000e+02 : f32
// CHECK-NEXT: %cst_1 = arith.constant 5.000000e-01 : f16
// CHECK-NEXT: %0 = arith.truncf %cst : f32 to f16
// CHECK-NEXT: %1 = arith.fptosi %cst_0 : f32 to i8
// CHECK-NEXT: "test.use"(%cst_1, %0, %c300_i16, %1, %c1056964608_i32) : (f16, f16, i16, i8, i32) -> ()
// CHECK-NEXT: return
func.func @constants() {
  %half = arith.constant 0.5 : f32
  %tenth = arith.constant 0.1 : f32
  %big = arith.constant 300.0 : f32
  %0 = arith.truncf %half : f32 to f16
  %1 = arith.truncf %tenth : f32 to f16
  %2 = arith.fptosi %big : f32 to i16
  %3 = arith.fptosi %big : f32 to i8
  %4 = arith.bitcast %half : f32 to i32
  "test.use"(%0, %1, %2, %3, %4) : (f16, f16, i16, i8, i32) -> ()
  return
}

// The high bits are gone after the first cast.
// CHECK-LABEL: @lossy_round_trip(
// CHECK-NEXT: %0 = arith.index_cast %arg0 : index to i8
// CHECK-NEXT: %1 = arith.index_cast %0 : i8 to index
// CHECK-NEXT: "test.use"(%1) : (index) -> ()
// CHECK-NEXT: return
func.func @lossy_round_trip(%x: index) {
  %narrow = arith.index_cast %x : index to i8
  %0 = arith.index_cast %narrow : i8 to index
  "test.use"(%0) : (index) -> ()
  return
}

// CHECK-LABEL: @float_round_trip(
// CHECK-NEXT: "test.use"(%arg0) : (f16) -> ()
// CHECK-NEXT: return
func.func @float_round_trip(%x: f16) {
  %wide = arith.extf %x : f16 to f32
  %0 = arith.truncf %wide : f32 to f16
  "test.use"(%0) : (f16) -> ()
  return
}
