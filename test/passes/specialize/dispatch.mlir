// RUN: pyqopt %s --split-sym-dim --split-input-file | FileCheck %s
// RUN: pyqopt %s --split-sym-dim=out-of-range=assert --split-input-file | FileCheck %s --check-prefix=ASSERT

// CHECK-LABEL: func.func @scale(
// CHECK-SAME:    %[[X:.*]]: tensor<?x2xf32>) -> tensor<?x2xf32> {
// CHECK:         %[[W:.*]] = arith.constant dense<{{.*}}> : tensor<2x2xf32>
// CHECK:         %[[WIDE:.*]] = scf.if
// CHECK-NEXT:      %[[EXACT:.*]] = tensor.cast %[[X]] : tensor<?x2xf32> to tensor<1x2xf32>
// CHECK-NEXT:      call @scale_b0_n1(%[[EXACT]], %[[W]])
// CHECK:           scf.if
// CHECK:             %[[PADDED:.*]] = tensor.pad %[[X]] low[0, 0] high[%{{.*}}, 0]
// CHECK:             } : tensor<?x2xf32> to tensor<4x2xf32>
// CHECK-NEXT:        call @scale_b0_n4_0(%[[PADDED]], %[[W]])
// CHECK-NEXT:        tensor.cast %{{.*}} : tensor<4x2xf32> to tensor<?x2xf32>
// CHECK:           } else {
// CHECK-NEXT:        tensor.empty(%{{.*}}) : tensor<?x2xf32>
// CHECK-NEXT:        linalg.fill
// CHECK-NEXT:        linalg.matmul ins(%[[X]], %[[W]] :
// CHECK:         } {sym.dispatch}
// CHECK-NEXT:    %[[CUT:.*]] = tensor.extract_slice %[[WIDE]][0, 0] [%{{.*}}, 2] [1, 1]
// CHECK-NEXT:    return %[[CUT]]
// CHECK:       func.func private @scale_b0_n1({{.*}} attributes {sym.clone = {n = 1 : i64}}
// CHECK:       func.func private @scale_b0_n4_0(%{{.*}}: tensor<4x2xf32>, %{{.*}}: tensor<2x2xf32>) -> tensor<4x2xf32>
// CHECK-NEXT:    arith.constant 0.0
// CHECK-NEXT:    tensor.empty() : tensor<4x2xf32>
// CHECK:       func.func private @scale_b0_n4()

// ASSERT-LABEL: func.func @scale(
// ASSERT:         cf.assert %{{.*}}, "{{.*}}expected n in 1..4"
// ASSERT:         scf.if
// ASSERT:           call @scale_b0_n1(
// ASSERT-NOT:     scf.if
// ASSERT:           call @scale_b0_n4_0(
// ASSERT-NOT:     linalg.matmul
// ASSERT:         } {sym.dispatch}
func.func @scale(%x: tensor<?x2xf32> {sym.shape = ["n", "_"]}) -> tensor<?x2xf32>
    attributes {sym.dims = {n = {min = 1, max = 4}}} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %n = tensor.dim %x, %c0 : tensor<?x2xf32>
  %e = tensor.empty(%n) : tensor<?x2xf32>
  %z = linalg.fill ins(%zero : f32) outs(%e : tensor<?x2xf32>) -> tensor<?x2xf32>
  %r = linalg.matmul ins(%x, %w : tensor<?x2xf32>, tensor<2x2xf32>) outs(%z : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}
func.func private @scale_b0_n4()

// -----

// Symbols go in name order, the last varying fastest. A mask covers only the inexact ones, whose
// true values follow the inputs.
// CHECK-LABEL: func.func @sum(
// CHECK:       func.func private @sum_b0_a2_b3(%{{[a-z0-9]*}}: tensor<3x2xf32>) -> tensor<f32>
// CHECK-NOT:     sym.mask
// CHECK:       func.func private @sum_b0_a2_b8(%{{[a-z0-9]*}}: tensor<8x2xf32>, %[[B:[a-z0-9]*]]: index)
// CHECK:         {sym.mask}
// CHECK:           %[[I:.*]] = linalg.index 0
// CHECK-NEXT:      %[[REAL:.*]] = arith.cmpi ult, %[[I]], %[[B]]
// CHECK-NEXT:      arith.select %[[REAL]]
// CHECK:       func.func private @sum_b0_a4_b3(
// CHECK:       func.func private @sum_b0_a4_b8(%{{[a-z0-9]*}}: tensor<8x4xf32>, %{{[a-z0-9]*}}: index, %{{[a-z0-9]*}}: index)
// CHECK:           arith.andi
func.func @sum(%x: tensor<?x?xf32> {sym.shape = ["b", "a"]}) -> tensor<f32>
    attributes {sym.dims = {a = {min = 2, max = 4}, b = {min = 3, max = 8}}} {
  %z = arith.constant dense<0.0> : tensor<f32>
  %exp = linalg.exp ins(%x : tensor<?x?xf32>) outs(%x : tensor<?x?xf32>) -> tensor<?x?xf32>
  %r = linalg.reduce { arith.addf } ins(%exp : tensor<?x?xf32>) outs(%z : tensor<f32>) dimensions = [0, 1]
  return %r : tensor<f32>
}

// -----

// The size of a computed tensor is read off the argument. A gather stops being `unique` where its
// indices are padded.
// CHECK-LABEL: func.func @rows(
// CHECK-SAME:    %[[IDS:[a-z0-9]*]]: tensor<?x1xindex>)
// CHECK:         %[[N:.*]] = tensor.dim %[[IDS]]
// CHECK:         return %{{.*}}, %[[N]]
// CHECK:       func.func private @rows_b0_n1(
// CHECK:         gather_dims([0]) unique :
// CHECK:       func.func private @rows_b0_n4(
// CHECK:         gather_dims([0]) :
func.func @rows(%table: tensor<9xf32>, %ids: tensor<?x1xindex> {sym.shape = ["n", "_"]}) -> (tensor<?xf32>, index)
    attributes {sym.dims = {n = {min = 1, max = 4}}} {
  %c0 = arith.constant 0 : index
  %g = tensor.gather %table[%ids] gather_dims([0]) unique : (tensor<9xf32>, tensor<?x1xindex>) -> tensor<?xf32>
  %r = linalg.exp ins(%g : tensor<?xf32>) outs(%g : tensor<?xf32>) -> tensor<?xf32>
  %n = tensor.dim %r, %c0 : tensor<?xf32>
  return %r, %n : tensor<?xf32>, index
}

// -----

// With one bucket and an assertion, nothing is left to choose.
// CHECK-LABEL: func.func @fixed(
// CHECK:         scf.if
// ASSERT-LABEL: func.func @fixed(
// ASSERT:         cf.assert
// ASSERT-NEXT:    tensor.cast
// ASSERT-NEXT:    call @fixed_b0_n3(%{{.*}}) {sym.dispatch}
func.func @fixed(%x: tensor<?xf32> {sym.shape = ["n"]}) -> tensor<?xf32>
    attributes {sym.dims = {n = {min = 3, max = 3}}} {
  %r = linalg.exp ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
