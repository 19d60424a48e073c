// RUN: pyqopt %s --split-input-file --make-shapes-static --verify-diagnostics | FileCheck %s
// RUN: not pyqopt %s --split-input-file --make-shapes-static=shapes=2x5 2>&1 | FileCheck %s --check-prefix=GIVEN

// CHECK: @batch(%arg0: tensor<1x4xf32>) -> tensor<1x4xf32>
// GIVEN: error: @batch has 'tensor<?x4xf32>' as argument 0, which cannot be 2x5; pass shapes=Nx4
// expected-remark @+1 {{argument 0 of @batch gets a batch size of 1}}
func.func @batch(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  return %x : tensor<?x4xf32>
}

// -----

// GIVEN: error: @sequence takes 2 arguments, but 1 shapes are given
// expected-error @+1 {{more than the batch size is dynamic; pass shapes=NxNx4,_, with a size for each N}}
func.func @sequence(%x: tensor<?x?x4xf32>, %s: f32) {
  return
}

// -----

// expected-remark @+1 {{batch size of 1}}
func.func @assertion(%x: tensor<?x5xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?x5xf32>
  %enough = arith.cmpi ugt, %n, %c1 : index
  // expected-error @+1 {{cannot run when @assertion takes 'tensor<1x5xf32>': it fails: needs two rows}}
  cf.assert %enough, "needs two rows"
  return
}

// -----

// expected-remark @+1 {{batch size of 1}}
func.func @product(%x: tensor<?x5xf32>, %w: tensor<3x4xf32>, %y: tensor<4x5xf32>) -> tensor<4x5xf32> {
  %empty = tensor.empty() : tensor<4x3xf32>
  %t = linalg.transpose ins(%w : tensor<3x4xf32>) outs(%empty : tensor<4x3xf32>) permutation = [1, 0]
  // expected-error @+1 {{cannot run when @product takes}}
  %r = linalg.matmul ins(%t, %x : tensor<4x3xf32>, tensor<?x5xf32>) outs(%y : tensor<4x5xf32>) -> tensor<4x5xf32>
  return %r : tensor<4x5xf32>
}

// -----

// expected-remark @+1 {{batch size of 1}}
func.func @reshape(%x: tensor<?x5xf32>) -> tensor<?x?xf32> {
  %shape = arith.constant dense<[5, 2]> : tensor<2xi64>
  // expected-error @+1 {{a 'tensor<1x5xf32>' cannot take the shape [5, 2]}}
  %r = tensor.reshape %x(%shape) : (tensor<?x5xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// -----

func.func @from_data(%n: index) -> tensor<?xf32> {
  // expected-warning @+1 {{stays dynamic}}
  %r = tensor.empty(%n) : tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// expected-remark @+1 {{batch size of 1}}
func.func @slice(%x: tensor<?x5xf32>) -> tensor<2x5xf32> {
  // expected-error @+1 {{slice along dimension 0 runs out-of-bounds}}
  %r = tensor.extract_slice %x[0, 0] [2, 5] [1, 1] : tensor<?x5xf32> to tensor<2x5xf32>
  return %r : tensor<2x5xf32>
}

// -----

// expected-remark @+1 {{batch size of 1}}
func.func @element(%x: tensor<?x5xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  // expected-error @+1 {{offset 0 is out-of-bounds}}
  %r = tensor.extract %x[%c1, %c1] : tensor<?x5xf32>
  return %r : f32
}

// -----

// expected-remark @+1 {{batch size of 1}}
func.func @stated_result(%x: tensor<?xf32>) -> tensor<5xf32> {
  // expected-error @+1 {{cannot run when @stated_result takes 'tensor<1xf32>'}}
  %r = tosa.abs %x : (tensor<?xf32>) -> tensor<5xf32>
  return %r : tensor<5xf32>
}
