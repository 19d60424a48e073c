// Programs in which a careless analysis overwrites a tensor that is still needed.
// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops" --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @write_in_one_arm
// CHECK: ^bb1:
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: memref.copy %arg0
func.func @write_in_one_arm(%t: tensor<4xf32>, %c: i1, %f: f32) -> (tensor<4xf32>, f32) {
  %c0 = arith.constant 0 : index
  cf.cond_br %c, ^write, ^merge(%f : f32)
^write:
  %w = tensor.insert %f into %t[%c0] : tensor<4xf32>
  %v = tensor.extract %w[%c0] : tensor<4xf32>
  cf.br ^merge(%v : f32)
^merge(%x: f32):
  return %t, %x : tensor<4xf32>, f32
}

// CHECK-LABEL: @loop_of_blocks
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @loop_of_blocks(%t: tensor<4xf32>, %f: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  cf.br ^body(%t, %c0 : tensor<4xf32>, index)
^body(%a: tensor<4xf32>, %i: index):
  %w = tensor.insert %f into %a[%i] : tensor<4xf32>
  %next = arith.addi %i, %c1 : index
  %again = arith.cmpi ult, %next, %c3 : index
  cf.cond_br %again, ^body(%w, %next : tensor<4xf32>, index), ^done
^done:
  return %w : tensor<4xf32>
}

// CHECK-LABEL: @nested_write_in_loop_of_blocks
// CHECK: scf.execute_region
// CHECK-NEXT: memref.alloc
func.func @nested_write_in_loop_of_blocks(%f: f32, %g: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.splat %g : tensor<2xf32>
  cf.br ^body(%c0 : index)
^body(%i: index):
  %old = tensor.extract %t[%c0] : tensor<2xf32>
  scf.execute_region {
    %w = linalg.fill ins(%f : f32) outs(%t : tensor<2xf32>) -> tensor<2xf32>
    scf.yield
  }
  %again = arith.cmpi eq, %i, %c0 : index
  cf.cond_br %again, ^body(%c1 : index), ^done
^done:
  return %old : f32
}

func.func private @constant() -> tensor<2xf32> {
  %k = arith.constant dense<1.0> : tensor<2xf32>
  return %k : tensor<2xf32>
}

// CHECK-LABEL: @write_to_returned_constant
// CHECK: memref.alloc
func.func @write_to_returned_constant(%f: f32) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %k = call @constant() : () -> tensor<2xf32>
  %w = tensor.insert %f into %k[%c0] : tensor<2xf32>
  return %w : tensor<2xf32>
}

func.func private @twice(%f: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %t = tensor.splat %f : tensor<2xf32>
  return %t, %t : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @write_to_one_of_two_results
// CHECK: memref.alloc
func.func @write_to_one_of_two_results(%f: f32, %g: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %c0 = arith.constant 0 : index
  %a, %b = call @twice(%f) : (f32) -> (tensor<2xf32>, tensor<2xf32>)
  %w = tensor.insert %g into %a[%c0] : tensor<2xf32>
  return %w, %b : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @write_to_switch_result
// CHECK: memref.alloc
func.func @write_to_switch_result(%t: tensor<2xf32>, %i: index, %f: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %c0 = arith.constant 0 : index
  %s = scf.index_switch %i -> tensor<2xf32>
  default {
    scf.yield %t : tensor<2xf32>
  }
  %w = tensor.insert %f into %s[%c0] : tensor<2xf32>
  return %w, %t : tensor<2xf32>, tensor<2xf32>
}

// Each iteration starts again from %t, so none may leave its tile there.
// CHECK-LABEL: @moving_tile_of_captured_tensor
// CHECK: memref.subview
// CHECK-NEXT: memref.alloc
func.func @moving_tile_of_captured_tensor(%t: tensor<2xf32>, %f: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %f) -> f32 {
    %s = tensor.extract_slice %t[%i] [1] [1] : tensor<2xf32> to tensor<1xf32>
    %w = linalg.fill ins(%f : f32) outs(%s : tensor<1xf32>) -> tensor<1xf32>
    %u = tensor.insert_slice %w into %t[%i] [1] [1] : tensor<1xf32> into tensor<2xf32>
    %v = tensor.extract %u[%c0] : tensor<2xf32>
    scf.yield %v : f32
  }
  return %r : f32
}

// CHECK-LABEL: @one_buffer_yielded_twice
// CHECK: linalg.map
// CHECK: memref.copy
// CHECK: scf.yield
func.func @one_buffer_yielded_twice(%t: tensor<2xf32>, %u: tensor<2xf32>, %f: f32, %g: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a, %b = scf.for %i = %c0 to %c1 step %c1 iter_args(%x = %t, %y = %u) -> (tensor<2xf32>, tensor<2xf32>) {
    %s = tensor.splat %f : tensor<2xf32>
    scf.yield %s, %s : tensor<2xf32>, tensor<2xf32>
  }
  %w = tensor.insert %g into %a[%c0] : tensor<2xf32>
  return %w, %b : tensor<2xf32>, tensor<2xf32>
}

// The body never reads the init, but only the diagonal is written.
// CHECK-LABEL: @partly_written_init
// CHECK: memref.copy %arg0
func.func @partly_written_init(%t: tensor<2x2xf32>, %f: f32) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} outs(%t : tensor<2x2xf32>) {
  ^bb0(%x: f32):
    linalg.yield %f : f32
  } -> tensor<2x2xf32>
  return %r, %t : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: @one_row_written
// CHECK: memref.copy %arg0
func.func @one_row_written(%t: tensor<2x2xf32>, %f: f32) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %v = vector.broadcast %f : f32 to vector<2xf32>
  %r = vector.transfer_write %v, %t[%c0, %c0] : vector<2xf32>, tensor<2x2xf32>
  return %r, %t : tensor<2x2xf32>, tensor<2x2xf32>
}
