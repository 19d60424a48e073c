// RUN: pyqopt %s --cse --canonicalize --fold-memref-alias-ops | FileCheck %s

// An op under a mask is not the same as its twin outside.
// CHECK-LABEL: @twin
// CHECK: vector.reduction
// CHECK: vector.mask %arg1 { vector.reduction
func.func @twin(%v: vector<4xf32>, %m: vector<4xi1>) -> (f32, f32) {
  %0 = vector.reduction <add>, %v : vector<4xf32> into f32
  %1 = vector.mask %m { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %0, %1 : f32, f32
}

// The lanes that the mask leaves out get the padding, and keep the first write.
// CHECK-LABEL: @after_write
// CHECK: %[[T:.*]] = vector.transfer_write %arg0
// CHECK: vector.mask %arg2 { vector.transfer_read %[[T]]
// CHECK: vector.mask %arg2 { vector.transfer_write %{{.*}}, %[[T]]
func.func @after_write(%v: vector<4xf32>, %t: tensor<?xf32>, %m: vector<4xi1>, %i: index, %s: f32, %w: vector<4xf32>) -> (vector<4xf32>, tensor<?xf32>) {
  %0 = vector.transfer_write %v, %t[%i] {in_bounds = [true]} : vector<4xf32>, tensor<?xf32>
  %1 = vector.mask %m { vector.transfer_read %0[%i], %s {in_bounds = [true]} : tensor<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %2 = vector.mask %m { vector.transfer_write %w, %0[%i] {in_bounds = [true]} : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  return %1, %2 : vector<4xf32>, tensor<?xf32>
}

// No second op is put into the region.
// CHECK-LABEL: @alone
// CHECK-COUNT-2: vector.mask %arg2 { vector.transfer_write
func.func @alone(%v: vector<4xf32>, %t: tensor<8xf32>, %m: vector<4xi1>, %i: index, %b: memref<16xf32>) -> tensor<?xf32> {
  %cast = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = vector.mask %m { vector.transfer_write %v, %cast[%i] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  %view = memref.subview %b[2] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 2>>
  vector.mask %m { vector.transfer_write %v, %view[%i] {in_bounds = [true]} : vector<4xf32>, memref<8xf32, strided<[1], offset: 2>> } : vector<4xi1>
  return %0 : tensor<?xf32>
}
