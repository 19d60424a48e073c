// RUN: pyqopt %s --split-input-file | FileCheck %s --check-prefixes=CHECK,AS22
// RUN: pyqopt %s --split-input-file --mlir-version=19 --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefixes=CHECK,AS19

// In MLIR 22, 6 is for integers, so both ops have the old numbers.
// CHECK-LABEL: @types_tell
// CHECK-NEXT: memref.atomic_rmw minimumf
// CHECK-NEXT: memref.atomic_rmw maximumf
func.func @types_tell(%f: f32, %m: memref<f32>) {
  %0 = "memref.atomic_rmw"(%f, %m) <{kind = 6}> : (f32, memref<f32>) -> f32
  %1 = "memref.atomic_rmw"(%f, %m) <{kind = 3}> : (f32, memref<f32>) -> f32
  return
}

// -----

// CHECK-LABEL: @another_op_tells
// CHECK: memref.atomic_rmw maximumf
func.func @another_op_tells(%f: f32, %t: tensor<f32>) {
  %m = "bufferization.to_memref"(%t) : (tensor<f32>) -> memref<f32>
  %0 = "memref.atomic_rmw"(%f, %m) <{kind = 3}> : (f32, memref<f32>) -> f32
  return
}

// -----

// CHECK-LABEL: @nothing_tells
// AS22-NEXT: memref.atomic_rmw assign
// AS19-NEXT: memref.atomic_rmw maximumf
func.func @nothing_tells(%f: f32, %m: memref<f32>) {
  // expected-warning @+1 {{'kind' is read as MLIR 19 numbers it (maximumf)}}
  %0 = "memref.atomic_rmw"(%f, %m) <{kind = 3}> : (f32, memref<f32>) -> f32
  return
}

// -----

// CHECK-LABEL: @words_stay
// CHECK: memref.atomic_rmw assign
func.func @words_stay(%f: f32, %t: tensor<f32>) {
  %m = bufferization.to_memref %t : memref<f32>
  %0 = memref.atomic_rmw assign %f, %m[] : (f32, memref<f32>) -> f32
  return
}
