// RUN: pyqopt %s --one-shot-bufferize=bufferize-function-boundaries --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @in_loop
// CHECK-NOT: memref.alloc
// CHECK: vector.mask %{{.*}} { vector.transfer_read %{{.*}} : memref
// CHECK: vector.mask %{{.*}} { vector.transfer_write %{{.*}}, memref<{{.*}}> } : vector<4xi1>{{$}}
func.func @in_loop(%t: tensor<6xf32>, %s: f32) -> tensor<6xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %r = scf.for %i = %c0 to %c6 step %c4 iter_args(%a = %t) -> tensor<6xf32> {
    %n = arith.subi %c6, %i : index
    %m = vector.create_mask %n : vector<4xi1>
    %v = vector.mask %m { vector.transfer_read %a[%i], %s {in_bounds = [true]} : tensor<6xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    %w = arith.addf %v, %v : vector<4xf32>
    %b = vector.mask %m { vector.transfer_write %w, %a[%i] {in_bounds = [true]} : vector<4xf32>, tensor<6xf32> } : vector<4xi1> -> tensor<6xf32>
    scf.yield %b : tensor<6xf32>
  }
  return %r : tensor<6xf32>
}

// The copy goes before the mask, and has the elements that the mask leaves alone.
// CHECK-LABEL: @out_of_place
// CHECK: %[[NEW:.*]] = memref.alloc
// CHECK: memref.copy %arg0, %[[NEW]]
// CHECK: vector.mask %arg2 { vector.transfer_write %arg1, %[[NEW]]
func.func @out_of_place(%t: tensor<4xf32>, %v: vector<4xf32>, %m: vector<4xi1>) -> (tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %0 = vector.mask %m { vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  return %t, %0 : tensor<4xf32>, tensor<4xf32>
}

// A masked read of the old tensor, and a later write to the mask's result, each force a copy.
// CHECK-LABEL: @later_uses
// CHECK-COUNT-2: memref.copy
func.func @later_uses(%t: tensor<4xf32>, %v: vector<4xf32>, %m: vector<4xi1>, %s: f32) -> (vector<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %0 = vector.mask %m { vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<4xf32> } : vector<4xi1> -> tensor<4xf32>
  %1 = tensor.insert %s into %0[%c0] : tensor<4xf32>
  %2 = vector.mask %m { vector.transfer_read %t[%c0], %s : tensor<4xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %2, %0, %1 : vector<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @only_yields
// CHECK: %[[V:.*]] = vector.mask %arg2 { vector.yield %arg1 : vector<4xf32> }
// CHECK: return %arg0, %[[V]]
func.func @only_yields(%t: tensor<4xf32>, %v: vector<4xf32>, %m: vector<4xi1>) -> (tensor<4xf32>, vector<4xf32>) {
  %0:2 = vector.mask %m { vector.yield %t, %v : tensor<4xf32>, vector<4xf32> } : vector<4xi1> -> (tensor<4xf32>, vector<4xf32>)
  return %0#0, %0#1 : tensor<4xf32>, vector<4xf32>
}

// CHECK-LABEL: @scatter
// CHECK: memref.copy %arg0, %[[NEW:.*]] :
// CHECK: vector.scatter %[[NEW]]{{.*}} vector<4xf32>{{$}}
// CHECK: vector.gather %arg0
func.func @scatter(%t: tensor<8xf32>, %v: vector<4xf32>, %m: vector<4xi1>) -> (tensor<8xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %at = arith.constant dense<[7, 0, 2, 3]> : vector<4xi32>
  %0 = vector.scatter %t[%c0][%at], %m, %v : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
  %1 = vector.gather %t[%c0][%at], %m, %v : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %0, %1 : tensor<8xf32>, vector<4xf32>
}
