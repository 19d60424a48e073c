// RUN: pyqopt %s | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | FileCheck %s

// CHECK-LABEL: @ops(
func.func @ops(%arg0: memref<?xf32>, %arg1: index, %arg2: i1) {
  // CHECK-NEXT: %0 = bufferization.alloc_tensor(%arg1) size_hint=%arg1 {memory_space = "any"} : tensor<?xf32>
  %0 = bufferization.alloc_tensor(%arg1) size_hint=%arg1 {memory_space = "any"} : tensor<?xf32>
  // CHECK-NEXT: %1 = bufferization.alloc_tensor() copy(%0) : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%0) : tensor<?xf32>
  // CHECK-NEXT: %2 = bufferization.to_tensor %arg0 restrict writable : memref<?xf32> to tensor<?xf32>
  %2 = bufferization.to_tensor %arg0 restrict writable : memref<?xf32> to tensor<?xf32>
  // CHECK-NEXT: %3 = bufferization.to_buffer %1 read_only : tensor<?xf32> to memref<?xf32>
  %3 = bufferization.to_buffer %1 read_only : tensor<?xf32> to memref<?xf32>
  // CHECK-NEXT: %4 = bufferization.clone %3 : memref<?xf32> to memref<?xf32>
  %4 = bufferization.clone %3 : memref<?xf32> to memref<?xf32>
  // CHECK-NEXT: %5 = bufferization.dealloc (%4 : memref<?xf32>) if (%arg2) retain (%3 : memref<?xf32>)
  %5 = bufferization.dealloc (%4 : memref<?xf32>) if (%arg2) retain (%3 : memref<?xf32>)
  // CHECK-NEXT: bufferization.materialize_in_destination %0 in writable %arg0 : (tensor<?xf32>, memref<?xf32>) -> ()
  bufferization.materialize_in_destination %0 in writable %arg0 : (tensor<?xf32>, memref<?xf32>) -> ()
  // CHECK-NEXT: bufferization.dealloc_tensor %0 : tensor<?xf32>
  bufferization.dealloc_tensor %0 : tensor<?xf32>
  return
}
