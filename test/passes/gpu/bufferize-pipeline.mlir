// RUN: pyqopt %s --gpu-bufferize-pipeline --split-input-file --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @tiled_convolution
// CHECK: %[[SHARED:.+]] = memref.alloc() : memref<1x4x4x2xf32, #gpu.address_space<workgroup>>
// CHECK: scf.forall
// CHECK:   %[[SUM:.+]] = memref.alloc() : memref<1x2x2x2xf32, #gpu.address_space<private>>
// CHECK:   linalg.fill {{.*}} outs(%[[SUM]] :
// CHECK:   linalg.conv_2d_nhwc_hwcf {{.*}} outs(%[[SUM]] :
// CHECK:   %[[TILE:.+]] = memref.subview %[[SHARED]]
// CHECK-NEXT: memref.copy %[[SUM]], %[[TILE]]
// CHECK-NEXT: mapping = [#gpu.thread<y>, #gpu.thread<x>]
func.func @tiled_convolution(%image: tensor<1x6x6x3xf32>, %filter: tensor<3x3x3x2xf32>) -> tensor<1x4x4x2xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x4x4x2xf32>
  %result = scf.forall (%y, %x) = (0, 0) to (4, 4) step (2, 2) shared_outs(%out = %empty) -> tensor<1x4x4x2xf32> {
    %window = tensor.extract_slice %image[0, %y, %x, 0] [1, 4, 4, 3] [1, 1, 1, 1] : tensor<1x6x6x3xf32> to tensor<1x4x4x3xf32>
    %room = tensor.empty() : tensor<1x2x2x2xf32>
    %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
    %tile = linalg.conv_2d_nhwc_hwcf ins(%window, %filter : tensor<1x4x4x3xf32>, tensor<3x3x3x2xf32>) outs(%zeros : tensor<1x2x2x2xf32>) -> tensor<1x2x2x2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[0, %y, %x, 0] [1, 2, 2, 2] [1, 1, 1, 1] : tensor<1x2x2x2xf32> into tensor<1x4x4x2xf32>
    }
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  return %result : tensor<1x4x4x2xf32>
}

// -----

// An elementwise tile goes straight to shared memory, which the whole workgroup then copies out.
// CHECK-LABEL: @staged
// CHECK: %[[SHARED:.+]] = memref.alloc() : memref<8xf32, #gpu.address_space<workgroup>>
// CHECK-NOT: memref.alloc
// CHECK: linalg.exp
// CHECK-NEXT: mapping
// CHECK: gpu.barrier
// CHECK-NEXT: memref.copy
// CHECK-NEXT: gpu.barrier
func.func @staged(%in: tensor<8xf32>) {
  %binding = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) : !flow.dispatch.tensor<writeonly:tensor<4xf32>>
  %empty = tensor.empty() : tensor<8xf32>
  %all = scf.forall (%i) = (0) to (8) step (2) shared_outs(%out = %empty) -> tensor<8xf32> {
    %part = tensor.extract_slice %in[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %room = tensor.empty() : tensor<2xf32>
    %tile = linalg.exp ins(%part : tensor<2xf32>) outs(%room : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  } {mapping = [#gpu.thread<x>]}
  %even = tensor.extract_slice %all[0] [4] [2] : tensor<8xf32> to tensor<4xf32>
  flow.dispatch.tensor.store %even, %binding, offsets = [0], sizes = [4], strides = [1] : tensor<4xf32> -> !flow.dispatch.tensor<writeonly:tensor<4xf32>>
  return
}

// -----

// A pad gets its buffer through an empty tensor, and so has a memory space.
// CHECK-LABEL: @padded
// CHECK: memref.alloc() : memref<6xf32, #gpu.address_space<private>>
func.func @padded(%in: tensor<4xf32>, %edge: f32) -> tensor<6xf32> {
  %padded = tensor.pad %in low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %edge : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %padded : tensor<6xf32>
}
