// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @identities(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: "test.use"(%arg0, %c0_i8, %arg0, %c0_i8, %arg0, %c0_i8, %arg0, %arg0, %c-1_i8, %c0_i8, %arg0, %arg1) : (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) -> ()
// CHECK-NEXT: return
func.func @identities(%x: i8, %y: i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %all = arith.constant -1 : i8
  %0 = arith.addi %zero, %x : i8
  %1 = arith.subi %x, %x : i8
  %2 = arith.muli %x, %one : i8
  %3 = arith.muli %x, %zero : i8
  %4 = arith.divsi %x, %one : i8
  %5 = arith.remui %x, %one : i8
  %6 = arith.shli %x, %zero : i8
  %7 = arith.andi %x, %all : i8
  %8 = arith.ori %x, %all : i8
  %9 = arith.xori %x, %x : i8
  %10 = arith.maxui %x, %zero : i8
  %11 = arith.minsi %y, %y : i8
  "test.use"(%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11) : (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) -> ()
  return
}

// CHECK-LABEL: @constants(
// CHECK-NEXT: %c-5_i8 = arith.constant -5 : i8
// CHECK-NEXT: %c-14_i8 = arith.constant -14 : i8
// CHECK-NEXT: %c-3_i8 = arith.constant -3 : i8
// CHECK-NEXT: %c124_i8 = arith.constant 124 : i8
// CHECK-NEXT: %c-4_i8 = arith.constant -4 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c1_i8 = arith.constant 1 : i8
// CHECK-NEXT: %c-2_i8 = arith.constant -2 : i8
// CHECK-NEXT: %c62_i8 = arith.constant 62 : i8
// CHECK-NEXT: %c-7_i8 = arith.constant -7 : i8
// CHECK-NEXT: "test.use"(%c-5_i8, %c-14_i8, %c-3_i8, %c124_i8, %c-4_i8, %c-3_i8, %c-1_i8, %c1_i8, %c-2_i8, %c62_i8, %c-7_i8) : (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) -> ()
// CHECK-NEXT: return
func.func @constants() {
  %a = arith.constant -7 : i8
  %b = arith.constant 2 : i8
  %0 = arith.addi %a, %b : i8
  %1 = arith.muli %a, %b : i8
  %2 = arith.divsi %a, %b : i8
  %3 = arith.divui %a, %b : i8
  %4 = arith.floordivsi %a, %b : i8
  %5 = arith.ceildivsi %a, %b : i8
  %6 = arith.remsi %a, %b : i8
  %7 = arith.remui %a, %b : i8
  %8 = arith.shrsi %a, %b : i8
  %9 = arith.shrui %a, %b : i8
  %10 = arith.maxui %a, %b : i8
  "test.use"(%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10) : (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) -> ()
  return
}

// Division by zero, an overflowing quotient and a wide shift have no value to fold to.
// CHECK-LABEL: @undefined(
// CHECK-NEXT: %c-128_i8 = arith.constant -128 : i8
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c8_i8 = arith.constant 8 : i8
// CHECK-NEXT: %0 = arith.divui %c8_i8, %c0_i8 : i8
// CHECK-NEXT: %1 = arith.divsi %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT: %2 = arith.shli %c-1_i8, %c8_i8 : i8
// CHECK-NEXT: "test.use"(%0, %1, %2) : (i8, i8, i8) -> ()
// CHECK-NEXT: return
func.func @undefined() {
  %least = arith.constant -128 : i8
  %zero = arith.constant 0 : i8
  %all = arith.constant -1 : i8
  %eight = arith.constant 8 : i8
  %0 = arith.divui %eight, %zero : i8
  %1 = arith.divsi %least, %all : i8
  %2 = arith.shli %all, %eight : i8
  "test.use"(%0, %1, %2) : (i8, i8, i8) -> ()
  return
}

// CHECK-LABEL: @elements(
// CHECK-NEXT: %cst = arith.constant dense<[100, -56]> : tensor<2xi8>
// CHECK-NEXT: %cst_0 = arith.constant dense<-56> : tensor<2xi8>
// CHECK-NEXT: "test.use"(%cst, %cst_0) : (tensor<2xi8>, tensor<2xi8>) -> ()
// CHECK-NEXT: return
func.func @elements() {
  %a = arith.constant dense<[1, 2]> : tensor<2xi8>
  %b = arith.constant dense<100> : tensor<2xi8>
  %0 = arith.muli %a, %b : tensor<2xi8>
  %1 = arith.addi %b, %b : tensor<2xi8>
  "test.use"(%0, %1) : (tensor<2xi8>, tensor<2xi8>) -> ()
  return
}

// CHECK-LABEL: @regrouping(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c10_i8 = arith.constant 10 : i8
// CHECK-NEXT: %c3_i8 = arith.constant 3 : i8
// CHECK-NEXT: %c7_i8 = arith.constant 7 : i8
// CHECK-NEXT: %0 = arith.addi %arg0, %c7_i8 : i8
// CHECK-NEXT: %1 = arith.addi %arg0, %c3_i8 : i8
// CHECK-NEXT: %2 = arith.muli %arg0, %c10_i8 : i8
// CHECK-NEXT: %3 = arith.subi %c0_i8, %arg1 : i8
// CHECK-NEXT: %4 = arith.subi %arg0, %arg1 : i8
// CHECK-NEXT: "test.use"(%0, %1, %2, %arg0, %3, %4) : (i8, i8, i8, i8, i8, i8) -> ()
// CHECK-NEXT: return
func.func @regrouping(%x: i8, %y: i8) {
  %two = arith.constant 2 : i8
  %five = arith.constant 5 : i8
  %all = arith.constant -1 : i8
  %sum = arith.addi %x, %two : i8
  %rest = arith.subi %two, %x : i8
  %twice = arith.muli %x, %two : i8
  %gap = arith.subi %x, %y : i8
  %minus = arith.muli %y, %all : i8
  %0 = arith.addi %sum, %five : i8
  %1 = arith.subi %five, %rest : i8
  %2 = arith.muli %twice, %five : i8
  %3 = arith.addi %gap, %y : i8
  %4 = arith.subi %gap, %x : i8
  %5 = arith.addi %x, %minus : i8
  "test.use"(%0, %1, %2, %3, %4, %5) : (i8, i8, i8, i8, i8, i8) -> ()
  return
}

// 100 + 100 wraps, so the merged sum can overflow where the two did not.
// CHECK-LABEL: @wrapped_constant(
// CHECK-NEXT: %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT: %0 = arith.addi %arg0, %c-56_i8 : i8
// CHECK-NEXT: "test.use"(%0) : (i8) -> ()
// CHECK-NEXT: return
func.func @wrapped_constant(%x: i8) {
  %c = arith.constant 100 : i8
  %sum = arith.addi %x, %c overflow<nsw> : i8
  %0 = arith.addi %sum, %c overflow<nsw> : i8
  "test.use"(%0) : (i8) -> ()
  return
}

// CHECK-LABEL: @extended(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %0 = arith.cmpi slt, %arg0, %c0_i8 : i8
// CHECK-NEXT: %1 = arith.extsi %0 : i1 to i8
// CHECK-NEXT: %2 = arith.addi %arg0, %arg1 : i8
// CHECK-NEXT: %3 = arith.ori %arg0, %1 : i8
// CHECK-NEXT: %4 = arith.ori %2, %arg1 : i8
// CHECK-NEXT: "test.use"(%3, %4) : (i8, i8) -> ()
// CHECK-NEXT: return
func.func @extended(%x: i8, %y: i8) {
  %one = arith.constant 1 : i8
  %low, %high = arith.mulsi_extended %x, %one : i8
  %sum, %carry = arith.addui_extended %x, %y : i8, i1
  %0 = arith.ori %low, %high : i8
  %1 = arith.ori %sum, %y : i8
  "test.use"(%0, %1) : (i8, i8) -> ()
  return
}

// No arith.extsi gives an index.
// CHECK-LABEL: @extended_index(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %low, %high = arith.mulsi_extended %arg0, %c1 : index
// CHECK-NEXT: %0 = arith.ori %low, %high : index
// CHECK-NEXT: "test.use"(%0) : (index) -> ()
// CHECK-NEXT: return
func.func @extended_index(%x: index) {
  %one = arith.constant 1 : index
  %low, %high = arith.mulsi_extended %x, %one : index
  %0 = arith.ori %low, %high : index
  "test.use"(%0) : (index) -> ()
  return
}

// CHECK-LABEL: @poison(
// CHECK-NEXT: %0 = ub.poison : i8
// CHECK-NEXT: "test.use"(%0) : (i8) -> ()
// CHECK-NEXT: return
func.func @poison(%x: i8, %y: i8) {
  %p = ub.poison : i8
  %0 = arith.addi %p, %p : i8
  "test.use"(%0) : (i8) -> ()
  return
}
