// RUN: pyqopt %s --cse | FileCheck %s

// CHECK-LABEL: @operands_and_attributes
// CHECK: return %0, %0, %1, %2, %3
func.func @operands_and_attributes(%a: i32, %b: i32) -> (i32, i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.addi %a, %b overflow<nsw> : i32
  %3 = arith.subi %a, %b : i32
  %4 = arith.subi %b, %a : i32
  return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @signed_zeros
// CHECK: return %cst, %cst_0
func.func @signed_zeros() -> (f32, f32) {
  %0 = arith.constant 0.0 : f32
  %1 = arith.constant -0.0 : f32
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @loads
// CHECK: return %0, %0, %1, %2
func.func @loads(%m: memref<f32>, %other: memref<f32>, %c: i1) -> (f32, f32, f32, f32) {
  %0 = memref.load %m[] : memref<f32>
  %1 = memref.load %m[] : memref<f32>
  scf.if %c { memref.store %1, %other[] : memref<f32> }
  %2 = memref.load %m[] : memref<f32>
  "test.anything"() : () -> ()
  %3 = memref.load %m[] : memref<f32>
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// A later iteration reads what an earlier one stored.
// CHECK-LABEL: @load_in_loop
// CHECK: scf.for
// CHECK-NEXT: memref.load
func.func @load_in_loop(%m: memref<f32>, %n: index, %k: index) {
  %0 = memref.load %m[] : memref<f32>
  scf.for %i = %k to %n step %k {
    %1 = memref.load %m[] : memref<f32>
    %2 = arith.addf %0, %1 : f32
    memref.store %2, %m[] : memref<f32>
  }
  return
}

// CHECK-LABEL: @bodies
// CHECK: return %0, %1, %0, %1
func.func @bodies(%n: index, %x: i32) -> (i32, i32, i32, i32) {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> i32 {
    %v = arith.subi %a, %x : i32
    scf.yield %v : i32
  }
  %1 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> i32 {
    %v = arith.subi %x, %a : i32
    scf.yield %v : i32
  }
  %2 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> i32 {
    %v = arith.subi %a, %x : i32
    scf.yield %v : i32
  }
  %3 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> i32 {
    %v = arith.subi %x, %a : i32
    scf.yield %v : i32
  }
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @dominance
// CHECK: ^bb1:
// CHECK-NEXT: arith.muli %0, %0
// CHECK: ^bb2:
// CHECK-NEXT: arith.muli %0, %0
func.func @dominance(%c: i1, %x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  cf.cond_br %c, ^a, ^b
^a:
  %1 = arith.addi %x, %x : i32
  %2 = arith.muli %0, %1 : i32
  "test.use"(%2) : (i32) -> ()
  cf.br ^b
^b:
  %3 = arith.muli %0, %0 : i32
  return %3 : i32
}

// Each index is that of the op directly around it.
// CHECK-LABEL: @nested_indices
// CHECK: linalg.index 0
// CHECK: linalg.index 0
func.func @nested_indices(%m: memref<4xindex>, %n: memref<4xindex>) {
  linalg.map outs(%m : memref<4xindex>) (%old: index) {
    %i = linalg.index 0 : index
    linalg.map outs(%n : memref<4xindex>) (%inner: index) {
      %j = linalg.index 0 : index
      linalg.yield %j : index
    }
    linalg.yield %i : index
  }
  return
}
