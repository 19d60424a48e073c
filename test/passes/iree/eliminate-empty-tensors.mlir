// RUN: pyqopt %s --iree-eliminate-empty-tensors --verify-semantics=strict | FileCheck %s

!out = !iree_tensor_ext.dispatch.tensor<writeonly:tensor<8xi32>>

// One empty tensor serves two stores, and each use gets its own destination.
// CHECK-LABEL: @two_results
// CHECK-DAG: %[[LOW:.+]] = iree_tensor_ext.dispatch.tensor.load %{{.+}}, offsets = [0]
// CHECK-DAG: %[[HIGH:.+]] = iree_tensor_ext.dispatch.tensor.load %{{.+}}, offsets = [4]
// CHECK: linalg.fill ins(%arg0 : i32) outs(%[[LOW]] :
// CHECK: linalg.fill ins(%arg1 : i32) outs(%[[HIGH]] :
func.func @two_results(%x: i32, %y: i32) {
  %out = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !out
  %empty = tensor.empty() : tensor<4xi32>
  %0 = linalg.fill ins(%x : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %1 = linalg.fill ins(%y : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  iree_tensor_ext.dispatch.tensor.store %0, %out, offsets = [0], sizes = [4], strides = [1] : tensor<4xi32> -> !out
  iree_tensor_ext.dispatch.tensor.store %1, %out, offsets = [4], sizes = [4], strides = [1] : tensor<4xi32> -> !out
  return
}

// CHECK-LABEL: @destination_style
// CHECK: tensor.insert %arg1
// CHECK: tensor.insert %arg1
// CHECK: linalg.generic
// CHECK: linalg.index 0
// CHECK: %[[EDGES:.+]] = linalg.generic
// CHECK: linalg.index 0
// CHECK: tensor.insert_slice %arg0 into %[[EDGES]][2]
func.func @destination_style(%in: tensor<?xindex>, %x: index) -> (tensor<2xindex>, tensor<3xindex>, tensor<?xindex>) {
  %listed = tensor.from_elements %x, %x : tensor<2xindex>
  %counted = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<3xindex>
  %padded = tensor.pad %in low[2] high[1] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex> to tensor<?xindex>
  return %listed, %counted, %padded : tensor<2xindex>, tensor<3xindex>, tensor<?xindex>
}
