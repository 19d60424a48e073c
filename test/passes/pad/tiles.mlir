// RUN: pyqopt %s --iree-codegen-fuse-tensor-pad-with-consumer --iree-codegen-concretize-pad-result-shape | FileCheck %s

// CHECK-LABEL: @tile(
// CHECK-NOT: scf.if
// CHECK: %[[TILE:.*]] = tensor.extract_slice %arg0
// CHECK: tensor.pad %[[TILE]]
// CHECK: tensor<?x50xf32> to tensor<88x50xf32>
func.func @tile(%x: tensor<1200x400xf32>, %v: f32, %row: index) -> tensor<88x50xf32> {
  %a = tensor.pad %x low[0, 0] high[32, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<1200x400xf32> to tensor<1232x400xf32>
  %p = tensor.extract_slice %a[%row, 0] [88, 50] [1, 1] : tensor<1232x400xf32> to tensor<88x50xf32>
  return %p : tensor<88x50xf32>
}

// CHECK-LABEL: @only_padding(
// CHECK-NEXT: tensor.generate
func.func @only_padding(%x: tensor<4xf32>, %v: f32) -> tensor<2xf32> {
  %a = tensor.pad %x low[0] high[4] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<8xf32>
  %p = tensor.extract_slice %a[5] [2] [1] : tensor<8xf32> to tensor<2xf32>
  return %p : tensor<2xf32>
}

// CHECK-LABEL: @constant_total(
// CHECK: tensor.pad
// CHECK: tensor<?xf32> to tensor<8xf32>
func.func @constant_total(%x: tensor<?xf32>, %v: f32, %n: index) -> tensor<?xf32> {
  %rest = affine.apply affine_map<(d0) -> (7 - d0)>(%n)
  %s = tensor.extract_slice %x[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %p = tensor.pad %s low[1] high[%rest] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %p : tensor<?xf32>
}
