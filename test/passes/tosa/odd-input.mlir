// Shapes that the verifier lets through, and that disagree.
// RUN: pyqopt %s --tosa-infer-shapes --tosa-to-linalg-named --split-input-file --verify-diagnostics -o /dev/null
// RUN: not pyqopt %s --tosa-infer-shapes --split-input-file 2>&1 | FileCheck %s

func.func @inner_sizes(%a: tensor<1x2x3xf32>, %b: tensor<1x4x5xf32>) -> tensor<1x2x5xf32> {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  // expected-error @below {{failed to legalize operation 'tosa.matmul'}}
  %0 = tosa.matmul %a, %b, %z, %z : (tensor<1x2x3xf32>, tensor<1x4x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x5xf32>
  return %0 : tensor<1x2x5xf32>
}

// -----

func.func @too_long(%x: tensor<9223372036854775807xi8>) {
  // expected-error @below {{has operands that give the shape 18446744073709551614}}
  %0 = tosa.concat %x, %x {axis = 0 : i32} : (tensor<9223372036854775807xi8>, tensor<9223372036854775807xi8>) -> tensor<?xi8>
  return
}

// -----

func.func @other_bias(%x: tensor<1x1x1x1xf32>, %w: tensor<2x1x1x1xf32>, %b: tensor<5xf32>, %z: tensor<1xf32>) {
  // expected-error @below {{bias channels expected to be equal to output channels}}
  %0 = tosa.conv2d %x, %w, %b, %z, %z {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x1x1x1xf32>, tensor<2x1x1x1xf32>, tensor<5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x?x?x?xf32>
  return
}

// -----

// CHECK: error: 'tosa.matmul' op operand #2 must be
// CHECK-NOT: left the IR invalid
func.func @long_zero_point(%x: tensor<1x1x1xf32>, %z: tensor<4xf32>) {
  %0 = tosa.cast %z : (tensor<4xf32>) -> tensor<*xf32>
  // expected-error @below {{operand #2 must be}}
  %1 = tosa.matmul %x, %x, %0, %0 : (tensor<1x1x1xf32>, tensor<1x1x1xf32>, tensor<*xf32>, tensor<*xf32>) -> tensor<1x1x1xf32>
  return
}

// -----

func.func @sums_of_one_bit(%a: tensor<1x5x3xi8>, %b: tensor<1x3x6xi8>) -> tensor<1x5x6xi1> {
  %zp = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @below {{failed to legalize operation 'tosa.matmul'}}
  %r = tosa.matmul %a, %b, %zp, %zp : (tensor<1x5x3xi8>, tensor<1x3x6xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x5x6xi1>
  return %r : tensor<1x5x6xi1>
}
