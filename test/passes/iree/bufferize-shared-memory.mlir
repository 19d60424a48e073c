// RUN: pyqopt %s --iree-eliminate-empty-tensors --iree-codegen-iree-comprehensive-bufferize --verify-semantics=strict | FileCheck %s

// Each function reverses memory into itself by two routes, and so needs a buffer in between.

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>
!both = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xi32>>
!input = !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xi32>>
#reverse = {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}

// CHECK-LABEL: @load_and_materialize
// CHECK: memref.alloc
func.func @load_and_materialize(%buffer: memref<4xi32>) {
  %x = iree_codegen.load_from_buffer %buffer : memref<4xi32> -> tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %y = linalg.generic #reverse ins(%x : tensor<4xi32>) outs(%empty : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<4xi32>
  bufferization.materialize_in_destination %y in restrict writable %buffer : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}

// CHECK-LABEL: @to_tensor_and_store
// CHECK: memref.alloc
func.func @to_tensor_and_store(%buffer: memref<4xi32>) {
  %x = bufferization.to_tensor %buffer restrict : memref<4xi32> to tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %y = linalg.generic #reverse ins(%x : tensor<4xi32>) outs(%empty : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<4xi32>
  iree_codegen.store_to_buffer %y, %buffer : tensor<4xi32> into memref<4xi32>
  return
}

// CHECK-LABEL: @overlapping_subspans
// CHECK: memref.alloc
func.func @overlapping_subspans() {
  %c0 = arith.constant 0 : index
  %offset = arith.constant 8 : index
  %source = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : !both
  %target = hal.interface.binding.subspan layout(#layout) binding(0) offset(%offset) : !both
  %x = iree_tensor_ext.dispatch.tensor.load %source, offsets = [0], sizes = [4], strides = [1] : !both -> tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %y = linalg.generic #reverse ins(%x : tensor<4xi32>) outs(%empty : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<4xi32>
  iree_tensor_ext.dispatch.tensor.store %y, %target, offsets = [0], sizes = [4], strides = [1] : tensor<4xi32> -> !both
  return
}

// CHECK-LABEL: @read_only_twin
// CHECK: memref.alloc
func.func @read_only_twin() {
  %c0 = arith.constant 0 : index
  %offset = arith.constant 0 : index
  %source = hal.interface.binding.subspan layout(#layout) binding(0) offset(%c0) : !input
  %target = hal.interface.binding.subspan layout(#layout) binding(0) offset(%offset) : !both
  %x = iree_tensor_ext.dispatch.tensor.load %source, offsets = [0], sizes = [4], strides = [1] : !input -> tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %y = linalg.generic #reverse ins(%x : tensor<4xi32>) outs(%empty : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<4xi32>
  iree_tensor_ext.dispatch.tensor.store %y, %target, offsets = [0], sizes = [4], strides = [1] : tensor<4xi32> -> !both
  return
}
