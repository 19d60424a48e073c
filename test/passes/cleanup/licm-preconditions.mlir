// RUN: pyqopt %s --loop-invariant-code-motion | FileCheck %s

// CHECK-LABEL: @unproved_in_a_loop_that_may_not_run
// CHECK-NEXT: arith.constant
// CHECK-NEXT: arith.constant
// CHECK-NEXT: scf.for
func.func @unproved_in_a_loop_that_may_not_run(
    %n: index, %k: index, %t: tensor<?xf32>, %u: tensor<?xf32>, %two: tensor<2xf32>,
    %m: memref<?xf32>, %rows: memref<?x?xf32, strided<[?, 1]>>, %bytes: memref<8xi8>,
    %v: vector<2xf32>, %shape: tensor<1xindex>, %f: f32, %tiles: tensor<?x2xf32>,
    %square: tensor<?x?xf32>, %other: tensor<?x?xf32>, %where: tensor<2x1xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %0 = affine.apply affine_map<()[a, b] -> (a mod b)>()[%n, %k]
    %1 = affine.min affine_map<()[a, b] -> (4, a floordiv b)>()[%n, %k]
    %2:2 = affine.delinearize_index %n into (4, %k) : index, index
    %3 = affine.linearize_index [%n, %n] by (4, %k) : index
    affine.if affine_set<()[a, b] : (a floordiv b >= 0)>()[%n, %k] {}
    affine.for %j = 0 to affine_map<()[a, b] -> (a ceildiv b)>()[%n, %k] {}
    %4 = tensor.extract_slice %t[0] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %5 = tensor.insert_slice %two into %t[%k] [2] [1] : tensor<2xf32> into tensor<?xf32>
    %6 = tensor.insert_slice %t into %two[0] [%c1] [1] : tensor<?xf32> into tensor<2xf32>
    %7 = tensor.extract %t[%c0] : tensor<?xf32>
    %8 = tensor.insert %f into %two[%k] : tensor<2xf32>
    %9 = tensor.cast %t : tensor<?xf32> to tensor<2xf32>
    %10 = tensor.empty(%k) : tensor<?xf32>
    %11 = tensor.splat %f[%k] : tensor<?xf32>
    %12 = tensor.generate %k { ^bb0(%j: index): tensor.yield %f : f32 } : tensor<?xf32>
    %13 = tensor.pad %t low[%k] high[0] { ^bb0(%j: index): tensor.yield %f : f32 } : tensor<?xf32> to tensor<?xf32>
    %14 = tensor.expand_shape %t [[0, 1]] output_shape [%k, 2] : tensor<?xf32> into tensor<?x2xf32>
    %15 = tensor.reshape %two(%shape) : (tensor<2xf32>, tensor<1xindex>) -> tensor<?xf32>
    %16 = tensor.concat dim(0) %square, %other : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
    %17 = tensor.gather %two[%where] gather_dims([0]) : (tensor<2xf32>, tensor<2x1xindex>) -> tensor<2x1xf32>
    %18 = arith.addf %t, %u : tensor<?xf32>
    %19 = linalg.negf ins(%t : tensor<?xf32>) outs(%u : tensor<?xf32>) -> tensor<?xf32>
    %20 = linalg.pack %t padding_value(%f : f32) inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<?xf32> -> tensor<?x2xf32>
    %21 = vector.transfer_read %t[%c0], %f {in_bounds = [true]} : tensor<?xf32>, vector<2xf32>
    %22 = vector.transfer_write %v, %two[%k] : vector<2xf32>, tensor<2xf32>
    %23 = vector.extract %v[%k] : f32 from vector<2xf32>
    %24 = memref.subview %m[%k] [2] [1] : memref<?xf32> to memref<2xf32, strided<[1], offset: ?>>
    %25 = memref.cast %m : memref<?xf32> to memref<2xf32>
    %26 = memref.cast %rows : memref<?x?xf32, strided<[?, 1]>> to memref<?x?xf32>
    %27 = memref.collapse_shape %rows [[0, 1]] : memref<?x?xf32, strided<[?, 1]>> into memref<?xf32, strided<[?]>>
    %28 = memref.view %bytes[%c1][] : memref<8xi8> to memref<2xf32>
    %29 = memref.reinterpret_cast %m to offset: [0], sizes: [%k], strides: [1] : memref<?xf32> to memref<?xf32>
    %30 = memref.assume_alignment %m, 64 : memref<?xf32>
    %31 = util.assume.int %k<umin = 1> : index
  }
  return
}

// CHECK-LABEL: @proved
// CHECK: scf.for
// CHECK-NEXT: }
func.func @proved(%n: index, %k: index, %t: tensor<?xf32>, %four: tensor<4xf32>, %f: f32,
                  %m: memref<4xf32>, %bytes: memref<9xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %n step %c1 {
    %size = tensor.dim %t, %c0 : tensor<?xf32>
    %positive = arith.maxsi %k, %c1 : index
    %at = arith.remui %k, %c3 : index
    %half = affine.apply affine_map<()[a] -> (a floordiv 2)>()[%size]
    %0 = affine.apply affine_map<()[a, b] -> (a mod b)>()[%n, %positive]
    %1:2 = affine.delinearize_index %n into (4, 8) : index, index
    %2 = tensor.extract_slice %four[%at] [2] [1] : tensor<4xf32> to tensor<2xf32>
    %3 = tensor.insert_slice %2 into %four[%at] [2] [1] : tensor<2xf32> into tensor<4xf32>
    %4 = tensor.extract_slice %t[0] [%half] [1] : tensor<?xf32> to tensor<?xf32>
    %5 = tensor.extract %four[%at] : tensor<4xf32>
    %6 = tensor.empty(%size) : tensor<?xf32>
    %7 = linalg.negf ins(%t : tensor<?xf32>) outs(%6 : tensor<?xf32>) -> tensor<?xf32>
    %8 = arith.addf %t, %7 : tensor<?xf32>
    %9 = tensor.cast %four : tensor<4xf32> to tensor<?xf32>
    %10 = tensor.pad %t low[%at] high[1] { ^bb0(%j: index): tensor.yield %f : f32 } : tensor<?xf32> to tensor<?xf32>
    %11 = tensor.expand_shape %t [[0, 1]] output_shape [%size, 1] : tensor<?xf32> into tensor<?x1xf32>
    %12 = vector.transfer_read %t[%at], %f : tensor<?xf32>, vector<2xf32>
    %13 = memref.subview %m[%at] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: ?>>
    %14 = memref.cast %m : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>
    %15 = memref.view %bytes[%c1][] : memref<9xi8> to memref<2xf32>
  }
  return
}

// CHECK-LABEL: @loops_that_run
// CHECK: tensor.extract_slice
// CHECK-NEXT: scf.for
// CHECK: tensor.extract_slice
// CHECK-NEXT: affine.for
// CHECK: affine.apply
// CHECK-NEXT: scf.while
// CHECK: } do {
// CHECK-NEXT: affine.apply
func.func @loops_that_run(%k: index, %t: tensor<?xf32>, %go: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.maxsi %k, %c1 : index
  scf.for %i = %c0 to %n step %c1 {
    %0 = tensor.extract_slice %t[%k] [2] [1] : tensor<?xf32> to tensor<2xf32>
  }
  affine.for %i = 0 to 4 {
    %0 = tensor.extract_slice %t[%k] [2] [1] : tensor<?xf32> to tensor<2xf32>
  }
  scf.while : () -> () {
    %0 = affine.apply affine_map<()[a] -> (8 floordiv a)>()[%k]
    scf.condition(%go)
  } do {
    %0 = affine.apply affine_map<()[a] -> (8 floordiv a)>()[%k]
    scf.yield
  }
  return
}

// CHECK-LABEL: @behind_an_assertion
// CHECK: cf.assert
// CHECK-NEXT: tensor.extract_slice
func.func @behind_an_assertion(%k: index, %t: tensor<?xf32>, %fits: i1) {
  affine.for %i = 0 to 4 {
    cf.assert %fits, "out of bounds"
    %0 = tensor.extract_slice %t[%k] [2] [1] : tensor<?xf32> to tensor<2xf32>
  }
  return
}

// CHECK-LABEL: @control_by_poison
// CHECK: scf.for
// CHECK-NEXT: scf.if
// CHECK: tensor.extract
func.func @control_by_poison(%n: index, %k: index, %t: tensor<4xf32>) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    %shifted = arith.shli %c1, %k : index
    %is_less = arith.cmpi ult, %shifted, %n : index
    scf.if %is_less {}
    %bit = arith.andi %shifted, %c1 : index
    %0 = tensor.extract %t[%bit] : tensor<4xf32>
  }
  return
}

// CHECK-LABEL: @buffer_that_is_written
// CHECK-NEXT: affine.for
// CHECK-NEXT: bufferization.to_buffer
func.func @buffer_that_is_written(%t: tensor<f32>, %f: f32) {
  affine.for %i = 0 to 4 {
    %m = bufferization.to_buffer %t : tensor<f32> to memref<f32>
    memref.store %f, %m[] : memref<f32>
  }
  return
}
