// RUN: pyqopt %s --split-input-file --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @renamed
// CHECK-NEXT: tensor.empty(%arg0) : tensor<?x4xf32>
// CHECK-NEXT: tensor.empty(%arg0) : tensor<4x?xf32>
// CHECK-NEXT: arith.maximumf %arg1, %arg1 : f32
// CHECK-NEXT: arith.minimumf %arg1, %arg1 : f32
// CHECK-NEXT: math.absf %arg1 : f32
// CHECK-NEXT: bufferization.materialize_in_destination %arg2 in writable %arg3 :
// CHECK-NEXT: memref.atomic_rmw maximumf
// CHECK-NEXT: bufferization.alloc_tensor(%arg0) : tensor<?xf32>
func.func @renamed(%i: index, %f: f32, %t: tensor<?xf32>, %m: memref<?xf32>) {
  %0 = linalg.init_tensor [%i, 4] : tensor<?x4xf32>
  %1 = "linalg.init_tensor"(%i) {static_sizes = [4, -1]} : (index) -> tensor<4x?xf32>
  %2 = arith.maxf %f, %f : f32
  %3 = "arith.minf"(%f, %f) : (f32, f32) -> f32
  %4 = math.abs %f : f32
  memref.tensor_store %t, %m : memref<?xf32>
  %5 = memref.atomic_rmw maxf %f, %m[%i] : (f32, memref<?xf32>) -> f32
  %6 = "bufferization.alloc_tensor"(%i)
    {bufferization.escape = [true], operand_segment_sizes = dense<[1, 0]> : vector<2xi32>}
    : (index) -> tensor<?xf32>
  return
}

// -----

// CHECK-LABEL: @vectors
// CHECK-NEXT: vector.reduction <maximumf>, %arg0
// CHECK-NEXT: vector.reduction <minimumf>, %arg0
// CHECK-NEXT: vector.extract %arg1[1] : vector<4xf32> from vector<2x4xf32>
// CHECK-NEXT: vector.extract %arg1[1, 3] : f32 from vector<2x4xf32>
// CHECK-NEXT: %[[INDEX:.*]] = arith.index_castui %arg2 : i32 to index
// CHECK-NEXT: %[[X:.*]] = vector.extract %arg0[%[[INDEX]]] : f32 from vector<4xf32>
// CHECK-NEXT: vector.insert %[[X]], %arg0 [%arg3] : f32 into vector<4xf32>
// CHECK-NEXT: vector.broadcast %[[X]] : f32 to vector<4xf32>
// CHECK-NEXT: vector.transfer_read %arg4[%arg3], %[[X]] : memref<?xf32>, vector<4xf32>
func.func @vectors(%v: vector<4xf32>, %w: vector<2x4xf32>, %n: i32, %i: index, %m: memref<?xf32>) {
  %0 = vector.reduction <maxf>, %v : vector<4xf32> into f32
  %1 = "vector.reduction"(%v) {kind = #vector.kind<minf>} : (vector<4xf32>) -> f32
  %2 = vector.extract %w[1] : vector<2x4xf32>
  %3 = "vector.extract"(%w) {position = [1, 3]} : (vector<2x4xf32>) -> f32
  %4 = vector.extractelement %v[%n : i32] : vector<4xf32>
  %5 = vector.insertelement %4, %v[%i : index] : vector<4xf32>
  %6 = vector.splat %4 : vector<4xf32>
  %7 = "vector.transfer_read"(%m, %i, %4) {
    operand_segment_sizes = dense<[1, 1, 1, 0]> : vector<4xi32>,
    permutation_map = affine_map<(i) -> (i)>
  } : (memref<?xf32>, index, f32) -> vector<4xf32>
  return
}

// -----

// -1 marks a dynamic size, but is a plain number among strides.
// CHECK-LABEL: @shapes
// CHECK-NEXT: tensor.extract_slice %arg0[%arg1] [%arg1] [-1]
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0 : index
// CHECK-NEXT: %[[SIZE:.*]] = tensor.dim %arg0, %[[ZERO]]
// CHECK-NEXT: %[[SIX:.*]] = arith.constant 6 : index
// CHECK-NEXT: %[[PART:.*]] = arith.divui %[[SIZE]], %[[SIX]]
// CHECK-NEXT: tensor.expand_shape %arg0 {{.*}} output_shape [2, %[[PART]], 3]
// CHECK-NEXT: memref.expand_shape %arg2 {{.*}} output_shape [2, 2]
func.func @shapes(%t: tensor<?xf32>, %i: index, %m: memref<4xf32>) {
  %0 = "tensor.extract_slice"(%t, %i, %i) {
    operand_segment_sizes = dense<[1, 1, 1, 0]> : vector<4xi32>,
    static_offsets = [-9223372036854775808], static_sizes = [-1], static_strides = [-1]
  } : (tensor<?xf32>, index, index) -> tensor<?xf32>
  %1 = tensor.expand_shape %t [[0, 1, 2]] : tensor<?xf32> into tensor<2x?x3xf32>
  %2 = "memref.expand_shape"(%m) {reassociation = [[0, 1]]} : (memref<4xf32>) -> memref<2x2xf32>
  return
}

// -----

// The slice is still taken from the original tensor, which no thread changes.
// CHECK-LABEL: @threads
// CHECK-NEXT: scf.forall (%[[I:.*]]) in (%arg0) shared_outs(%[[OUT:.*]] = %arg1) -> (tensor<?xf32>)
// CHECK-NEXT: %[[SLICE:.*]] = tensor.extract_slice %arg1[0]
// CHECK-NEXT: scf.forall.in_parallel
// CHECK-NEXT: tensor.parallel_insert_slice %[[SLICE]] into %[[OUT]][%[[I]]]
func.func @threads(%n: index, %t: tensor<?xf32>) {
  %0 = scf.foreach_thread (%i) in (%n) -> (tensor<?xf32>) {
    %s = tensor.extract_slice %t[0] [1] [1] : tensor<?xf32> to tensor<1xf32>
    scf.foreach_thread.perform_concurrently {
      tensor.parallel_insert_slice %s into %t[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @loops
// CHECK: %[[NEGATED:.*]] = arith.negf
// CHECK-NEXT: scf.reduce(%arg1, %[[NEGATED]] : f32, f32) {
// CHECK: arith.addf
// CHECK: }, {
// CHECK: arith.mulf
// CHECK-NOT: scf.yield
// CHECK: affine.for %{{.*}} = 0 to %arg0 step 2 iter_args(%{{.*}} = %arg1)
func.func @loops(%n: index, %f: f32) {
  %0:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f, %f) -> (f32, f32) {
    scf.reduce(%f) : f32 {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
    %g = arith.negf %f : f32
    scf.reduce(%g) : f32 {
    ^bb0(%a: f32, %b: f32):
      %product = arith.mulf %a, %b : f32
      scf.reduce.return %product : f32
    }
    scf.yield
  }
  %1 = "affine.for"(%n, %f) ({
  ^bb0(%i: index, %x: f32):
    "affine.yield"(%x) : (f32) -> ()
  }) {lower_bound = affine_map<() -> (0)>, step = 2 : index, upper_bound = affine_map<()[n] -> (n)>}
    : (index, f32) -> f32
  return
}

// -----

// CHECK-LABEL: @structured
// CHECK-NEXT: linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(
// CHECK-NEXT: linalg.generic {{.*}} iterator_types = ["parallel", "parallel"]}
func.func @structured(%a: memref<4x4xi8>, %c: memref<4x4xi32>) {
  linalg.matmul_unsigned ins(%a, %a : memref<4x4xi8>, memref<4x4xi8>) outs(%c : memref<4x4xi32>)
  "linalg.generic"(%c) ({
  ^bb0(%x: i32):
    "linalg.yield"(%x) : (i32) -> ()
  }) {
    indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"],
    operand_segment_sizes = dense<[0, 1]> : vector<2xi32>
  } : (memref<4x4xi32>) -> ()
  return
}
