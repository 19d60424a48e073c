// RUN: pyqopt %s --one-shot-bufferize=bufferize-function-boundaries --split-input-file --verify-diagnostics
// RUN: not pyqopt %s --one-shot-bufferize=bufferize-function-boundaries --split-input-file 2>&1 | FileCheck %s
// RUN: not pyqopt %s --one-shot-bufferize=print-conflicts 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: not pyqopt %s --one-shot-bufferize=analysis-heuristic=sideways 2>&1 | FileCheck %s --check-prefix=HEURISTIC

// OPTION: Invalid option: 'print-conflicts' requires 'test-analysis-only'
// HEURISTIC: bottom-up, top-down

// CHECK: error: Yield operand #0
// CHECK: note: the chain breaks here, since operand #1 of 'tensor.insert' cannot stay in place
// CHECK: note: the later read of %x, through operand #0 of 'tensor.extract'
// CHECK: note: with 'allow-return-allocs-from-loops'
func.func @broken_chain(%t: tensor<4xf32>, %n: index, %f: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%x = %t) -> tensor<4xf32> {
    %w = tensor.insert %f into %x[%i] : tensor<4xf32>
    %old = tensor.extract %x[%i] : tensor<4xf32>
    %y = tensor.insert %old into %w[%n] : tensor<4xf32>
    // expected-error @below {{Yield operand #0 is not equivalent to the corresponding iter bbArg}}
    scf.yield %y : tensor<4xf32>
  }
  return
}

// -----

// CHECK: error: Condition arg #0
// CHECK: note: the yielded buffer starts here: 'tensor.splat' makes a new tensor
func.func @new_buffer(%t: tensor<4xf32>, %c: i1, %f: f32) {
  %r = scf.while (%x = %t) : (tensor<4xf32>) -> tensor<4xf32> {
    %s = tensor.splat %f : tensor<4xf32>
    // expected-error @below {{Condition arg #0 is not equivalent to the corresponding iter bbArg}}
    scf.condition(%c) %s : tensor<4xf32>
  } do {
  ^bb0(%y: tensor<4xf32>):
    scf.yield %y : tensor<4xf32>
  }
  return
}

// -----

func.func @no_rule(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{op was not bufferized}}
  %r = arith.addf %t, %t : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @no_restrict(%m: memref<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{to_tensor ops without `restrict` are not supported by One-Shot Analysis}}
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}

// -----

func.func @forced_conflict(%t: tensor<4xf32>, %dest: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{not bufferizable under the given constraints: cannot avoid RaW conflict}}
  %r = bufferization.materialize_in_destination %t in %dest : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %dest : tensor<4xf32>
}

// -----

func.func @forced_write_to_constant(%t: tensor<4xf32>) {
  %k = arith.constant dense<1.0> : tensor<4xf32>
  // expected-error @below {{not bufferizable under the given constraints: would write to read-only buffer}}
  %r = bufferization.materialize_in_destination %t in %k : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @two_spaces(%t: tensor<4xf32>, %c: i1) -> tensor<4xf32> {
  %other = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
  // expected-error @below {{inconsistent memory space on true/false operands}}
  // expected-error @below {{failed to bufferize op}}
  %r = arith.select %c, %t, %other : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// expected-error @below {{could not infer buffer type of block argument}}
// expected-error @below {{failed to bufferize op}}
func.func @cycle_that_nothing_enters() {
  return
^again(%t: tensor<4xf32>):
  cf.br ^again(%t : tensor<4xf32>)
}
