// RUN: pyqopt %s | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | FileCheck %s

// CHECK-LABEL: @ops(
func.func @ops(%arg0: tensor<4x?xf32>, %arg1: index, %arg2: f32, %arg3: tensor<2x1xindex>) {
  // CHECK-NEXT: %0 = tensor.empty(%arg1) : tensor<?xf32>
  %0 = tensor.empty(%arg1) : tensor<?xf32>
  // CHECK-NEXT: %1 = tensor.bitcast %0 : tensor<?xf32> to tensor<?xi32>
  %1 = tensor.bitcast %0 : tensor<?xf32> to tensor<?xi32>
  // CHECK-NEXT: %cast = tensor.cast %0 : tensor<?xf32> to tensor<*xf32>
  %cast = tensor.cast %0 : tensor<?xf32> to tensor<*xf32>
  // CHECK-NEXT: %dim = tensor.dim %cast, %arg1 : tensor<*xf32>
  %dim = tensor.dim %cast, %arg1 : tensor<*xf32>
  // CHECK-NEXT: %rank = tensor.rank %cast : tensor<*xf32>
  %rank = tensor.rank %cast : tensor<*xf32>
  // CHECK-NEXT: %splat = tensor.splat %arg2[%arg1] : tensor<?xf32>
  %splat = tensor.splat %arg2[%arg1] : tensor<?xf32>
  // CHECK-NEXT: %from_elements = tensor.from_elements %dim, %rank : tensor<2xindex>
  %from_elements = tensor.from_elements %dim, %rank : tensor<2xindex>
  // CHECK-NEXT: %reshape = tensor.reshape %0(%from_elements) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %reshape = tensor.reshape %0(%from_elements) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  // CHECK-NEXT: %concat = tensor.concat dim(0) %0, %splat : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %concat = tensor.concat dim(0) %0, %splat : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  // CHECK-NEXT: %extracted = tensor.extract %0[%arg1] : tensor<?xf32>
  %extracted = tensor.extract %0[%arg1] : tensor<?xf32>
  // CHECK-NEXT: %inserted = tensor.insert %arg2 into %0[%arg1] : tensor<?xf32>
  %inserted = tensor.insert %arg2 into %0[%arg1] : tensor<?xf32>
  // CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[1, 0] [1, %arg1] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
  %extracted_slice = tensor.extract_slice %arg0[1, 0] [1, %arg1] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
  // CHECK-NEXT: %inserted_slice = tensor.insert_slice %0 into %arg0[1, 0] [1, %arg1] [1, 2] : tensor<?xf32> into tensor<4x?xf32>
  %inserted_slice = tensor.insert_slice %0 into %arg0[1, 0] [1, %arg1] [1, 2] : tensor<?xf32> into tensor<4x?xf32>
  // CHECK-NEXT: %collapsed = tensor.collapse_shape %arg0 {{..}}0, 1]] : tensor<4x?xf32> into tensor<?xf32>
  %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<4x?xf32> into tensor<?xf32>
  // CHECK-NEXT: %expanded = tensor.expand_shape %0 {{..}}0, 1]] output_shape [4, %arg1] : tensor<?xf32> into tensor<4x?xf32>
  %expanded = tensor.expand_shape %0 [[0, 1]] output_shape [4, %arg1] : tensor<?xf32> into tensor<4x?xf32>
  // CHECK-NEXT: %gather = tensor.gather %0[%arg3] gather_dims([0]) : (tensor<?xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  %gather = tensor.gather %0[%arg3] gather_dims([0]) : (tensor<?xf32>, tensor<2x1xindex>) -> tensor<2xf32>
  // CHECK-NEXT: %scatter = tensor.scatter %gather into %0[%arg3] scatter_dims([0]) unique : (tensor<2xf32>, tensor<?xf32>, tensor<2x1xindex>) -> tensor<?xf32>
  %scatter = tensor.scatter %gather into %0[%arg3] scatter_dims([0]) unique : (tensor<2xf32>, tensor<?xf32>, tensor<2x1xindex>) -> tensor<?xf32>
  return
}
