// RUN: pyqopt %s --strip-model-wrapping --split-input-file --verify-diagnostics | FileCheck %s

util.global private mutable @state = dense<0.0> : tensor<2xf32>
util.func public @step(%x: tensor<2xf32>) -> tensor<2xf32> {
  %old = util.global.load @state : tensor<2xf32>
  // expected-error @+1 {{cannot be stripped: it changes @state}}
  util.global.store %x, @state : tensor<2xf32>
  util.return %old : tensor<2xf32>
}

// -----

ml_program.global public mutable @knob(dense<1> : tensor<i64>) : tensor<i64>
func.func @public_state() -> tensor<i64> {
  // expected-error @+1 {{@knob is mutable and not private}}
  %0 = ml_program.global_load @knob : tensor<i64>
  return %0 : tensor<i64>
}

// -----

util.global private @w = #flow.parameter.named<"model"::"w"> : tensor<2xf32>
util.func public @external_weights() -> tensor<2xf32> {
  // expected-error @+1 {{the value of @w is not in the file}}
  %0 = util.global.load @w : tensor<2xf32>
  util.return %0 : tensor<2xf32>
}

// -----

util.func public @in_place(%view: !hal.buffer_view, %x: tensor<2xf32>) {
  // expected-error @+1 {{the model writes to a buffer of its caller}}
  %0 = hal.tensor.alias %x : tensor<2xf32> to %view : !hal.buffer_view
  util.return
}

// -----

util.func public @two_types(%view: !hal.buffer_view) -> (tensor<2xf32>, tensor<2xi32>) {
  %0 = hal.tensor.import %view : !hal.buffer_view -> tensor<2xf32>
  // expected-error @+1 {{as another type}}
  %1 = hal.tensor.import %view : !hal.buffer_view -> tensor<2xi32>
  util.return %0, %1 : tensor<2xf32>, tensor<2xi32>
}

// -----

util.func public @chosen_view(%c: i1, %a: !hal.buffer_view, %b: !hal.buffer_view) -> !hal.buffer_view {
  // expected-error @+1 {{it works on a '!hal.buffer_view'}}
  %0 = arith.select %c, %a, %b : !hal.buffer_view
  util.return %0 : !hal.buffer_view
}

// -----

// CHECK: func.func @unread(%arg0: tensor<2xf32>) -> tensor<2xf32>
// expected-warning @+1 {{argument 0 of @unread is dropped}}
util.func public @unread(%a: !hal.buffer_view, %b: !hal.buffer_view) -> tensor<2xf32> {
  %0 = hal.tensor.import %b : !hal.buffer_view -> tensor<2xf32>
  util.return %0 : tensor<2xf32>
}

// -----

// expected-error @+1 {{it does work before the model runs}}
util.initializer {
  cf.br ^check
^check:
  %false = arith.constant false
  cf.assert %false, "no device"
  util.return
}

// -----

// CHECK: func.func @hinted
// CHECK-NEXT: return %arg0
util.func public @hinted(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = util.optimization_barrier %x : tensor<2xf32>
  util.return %0 : tensor<2xf32>
}

// -----

func.func @short_rows(%x: tensor<4x3xf32>, %rows: tensor<2x1xi32>, %init: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{a row of its indices must have 2 entries}}
  %0 = iree_linalg_ext.gather dimension_map = [0, 1] ins(%x, %rows : tensor<4x3xf32>, tensor<2x1xi32>) outs(%init : tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

util.global private @count = 42 : ui32
func.func @main() -> ui32 {
  // expected-error @below {{no constant can have the type 'ui32' of @count}}
  %n = util.global.load @count : ui32
  return %n : ui32
}
