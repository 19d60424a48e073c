// RUN: pyqopt %s --eliminate-empty-tensors | FileCheck %s
// RUN: pyqopt %s --pass-pipeline="builtin.module(func.func(iree-eliminate-empty-tensors))" | FileCheck %s

// CHECK-LABEL: @conditional
// CHECK: %[[EMPTY:.*]] = tensor.empty
// CHECK: outs(%[[EMPTY]] :
func.func @conditional(%m: memref<2xf32>, %f: f32, %c: i1) {
  %e = tensor.empty() : tensor<2xf32>
  %w = linalg.fill ins(%f : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  scf.if %c {
    bufferization.materialize_in_destination %w in restrict writable %m : (tensor<2xf32>, memref<2xf32>) -> ()
  }
  return
}

// CHECK-LABEL: @in_a_later_block
// CHECK: %[[EMPTY:.*]] = tensor.empty
// CHECK: outs(%[[EMPTY]] :
func.func @in_a_later_block(%m: memref<2xf32>, %f: f32, %c: i1) {
  %e = tensor.empty() : tensor<2xf32>
  %w = linalg.fill ins(%f : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  cf.cond_br %c, ^store, ^end
^store:
  bufferization.materialize_in_destination %w in restrict writable %m : (tensor<2xf32>, memref<2xf32>) -> ()
  cf.br ^end
^end:
  return
}

// CHECK-LABEL: @stored_to_meanwhile
// CHECK: %[[EMPTY:.*]] = tensor.empty
// CHECK: outs(%[[EMPTY]] :
func.func @stored_to_meanwhile(%m: memref<f32>, %f: f32, %g: f32) {
  %view = memref.cast %m : memref<f32> to memref<f32, strided<[], offset: ?>>
  %e = tensor.empty() : tensor<f32>
  %w = linalg.fill ins(%f : f32) outs(%e : tensor<f32>) -> tensor<f32>
  memref.store %g, %view[] : memref<f32, strided<[], offset: ?>>
  bufferization.materialize_in_destination %w in restrict writable %m : (tensor<f32>, memref<f32>) -> ()
  return
}

// CHECK-LABEL: @read_by_the_computation
// CHECK: %[[EMPTY:.*]] = tensor.empty
// CHECK: outs(%[[EMPTY]] :
func.func @read_by_the_computation(%m: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %e = tensor.empty() : tensor<2xf32>
  %w = linalg.map outs(%e : tensor<2xf32>) (%old: f32) {
    %first = memref.load %m[%c0] : memref<2xf32>
    %twice = arith.addf %first, %first : f32
    linalg.yield %twice : f32
  }
  bufferization.materialize_in_destination %w in restrict writable %m : (tensor<2xf32>, memref<2xf32>) -> ()
  return
}

// CHECK-LABEL: @updated_afterwards
// CHECK: %[[EMPTY:.*]] = tensor.empty
// CHECK: outs(%[[EMPTY]] :
func.func @updated_afterwards(%m: memref<f32>, %f: f32, %g: f32) -> tensor<f32> {
  %e = tensor.empty() : tensor<f32>
  %w = linalg.fill ins(%f : f32) outs(%e : tensor<f32>) -> tensor<f32>
  bufferization.materialize_in_destination %w in restrict writable %m : (tensor<f32>, memref<f32>) -> ()
  %r = tensor.insert %g into %w[] : tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: @old_contents_as_a_tensor
// CHECK: %[[EMPTY:.*]] = tensor.empty
// CHECK: outs(%[[EMPTY]] :
func.func @old_contents_as_a_tensor(%m: memref<f32>, %f: f32) -> f32 {
  %old = bufferization.to_tensor %m restrict : memref<f32> to tensor<f32>
  %e = tensor.empty() : tensor<f32>
  %w = linalg.fill ins(%f : f32) outs(%e : tensor<f32>) -> tensor<f32>
  %x = tensor.extract %old[] : tensor<f32>
  bufferization.materialize_in_destination %w in restrict writable %m : (tensor<f32>, memref<f32>) -> ()
  return %x : f32
}

// CHECK-LABEL: @two_outputs
// CHECK-DAG: to_tensor %arg0 restrict writable :
// CHECK-DAG: to_tensor %arg1 restrict writable :
func.func @two_outputs(%m: memref<f32>, %n: memref<f32>, %f: f32) {
  %e = tensor.empty() : tensor<f32>
  %v = linalg.fill ins(%f : f32) outs(%e : tensor<f32>) -> tensor<f32>
  %w = linalg.negf ins(%v : tensor<f32>) outs(%e : tensor<f32>) -> tensor<f32>
  bufferization.materialize_in_destination %v in restrict writable %m : (tensor<f32>, memref<f32>) -> ()
  bufferization.materialize_in_destination %w in restrict writable %n : (tensor<f32>, memref<f32>) -> ()
  return
}

// CHECK-LABEL: @guarded_insertion
// CHECK: %[[EMPTY:.*]] = tensor.empty
// CHECK: outs(%[[EMPTY]] :
func.func @guarded_insertion(%t: tensor<4xf32>, %at: index, %fits: i1, %f: f32) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<2xf32>
  %w = linalg.fill ins(%f : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %r = scf.if %fits -> tensor<4xf32> {
    %u = tensor.insert_slice %w into %t[%at] [2] [1] : tensor<2xf32> into tensor<4xf32>
    scf.yield %u : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @guarded_computation
// CHECK: scf.if
// CHECK-NEXT: tensor.extract_slice
func.func @guarded_computation(%t: tensor<4xf32>, %at: index, %fits: i1, %f: f32) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<2xf32>
  %r = scf.if %fits -> tensor<4xf32> {
    %w = linalg.fill ins(%f : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
    %u = tensor.insert_slice %w into %t[%at] [2] [1] : tensor<2xf32> into tensor<4xf32>
    scf.yield %u : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @tensor_of_a_buffer
// CHECK: %[[EMPTY:.*]] = tensor.empty
// CHECK: outs(%[[EMPTY]] :
func.func @tensor_of_a_buffer(%m: memref<f32>, %backup: memref<f32>, %f: f32) -> tensor<f32> {
  %t = bufferization.to_tensor %m restrict writable : memref<f32> to tensor<f32>
  %e = tensor.empty() : tensor<f32>
  %w = linalg.fill ins(%f : f32) outs(%e : tensor<f32>) -> tensor<f32>
  memref.copy %m, %backup : memref<f32> to memref<f32>
  %r = bufferization.materialize_in_destination %w in %t : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
