// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @comparisons(
// CHECK-NEXT: %c5_i8 = arith.constant 5 : i8
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.cmpi sgt, %arg0, %c5_i8 : i8
// CHECK-NEXT: %1 = arith.cmpi uge, %arg0, %arg1 : i8
// CHECK-NEXT: "test.use"(%true, %0, %1) : (i1, i1, i1) -> ()
// CHECK-NEXT: return
func.func @comparisons(%x: i8, %y: i8) {
  %five = arith.constant 5 : i8
  %true = arith.constant true
  %less = arith.cmpi ult, %x, %y : i8
  %0 = arith.cmpi sle, %x, %x : i8
  %1 = arith.cmpi slt, %five, %x : i8
  %2 = arith.xori %less, %true : i1
  "test.use"(%0, %1, %2) : (i1, i1, i1) -> ()
  return
}

// CHECK-LABEL: @float_comparisons(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT: %0 = arith.cmpi sle, %arg0, %c4_i8 : i8
// CHECK-NEXT: "test.use"(%0, %false, %true) : (i1, i1, i1) -> ()
// CHECK-NEXT: return
func.func @float_comparisons(%x: i8, %f: f32) {
  %bound = arith.constant 4.5 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %real = arith.sitofp %x : i8 to f32
  %0 = arith.cmpf olt, %real, %bound : f32
  %1 = arith.cmpf oeq, %real, %bound : f32
  %2 = arith.cmpf une, %f, %nan : f32
  "test.use"(%0, %1, %2) : (i1, i1, i1) -> ()
  return
}

// CHECK-LABEL: @selects(
// CHECK-NEXT: %0 = arith.select %arg0, %arg2, %arg1 : i8
// CHECK-NEXT: %1 = arith.extui %arg0 : i1 to i8
// CHECK-NEXT: "test.use"(%arg1, %arg1, %0, %arg2, %1) : (i8, i8, i8, i8, i8) -> ()
// CHECK-NEXT: return
func.func @selects(%c: i1, %x: i8, %y: i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %same = arith.cmpi eq, %x, %y : i8
  %0 = arith.select %true, %x, %y : i8
  %1 = arith.select %c, %x, %x : i8
  %2 = arith.select %not, %x, %y : i8
  %3 = arith.select %same, %x, %y : i8
  %4 = arith.select %c, %one, %zero : i8
  "test.use"(%0, %1, %2, %3, %4) : (i8, i8, i8, i8, i8) -> ()
  return
}
