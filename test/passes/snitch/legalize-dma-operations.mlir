// RUN: pyqopt %s --quidditch-snitch-legalize-dma-operations --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @one_element
// CHECK: dma.start_transfer from %{{.*}} : memref<1xf32, strided<[1]>> to %{{.*}} : memref<1xf32, strided<[1]>>
func.func @one_element(%a: memref<1x1xf32>, %b: memref<1x1xf32>) {
  %0 = dma.start_transfer from %a : memref<1x1xf32> to %b : memref<1x1xf32>
  return
}

// -----

// CHECK-LABEL: @nothing_contiguous
// CHECK:      %[[ALL:.*]] = scf.for %{{.*}} = %c0 to %c2 step %c1 iter_args
// CHECK-NEXT: scf.for %{{.*}} = %c0 to %c3 step %c1 iter_args(%[[SO_FAR:[a-z0-9]*]] =
// CHECK:      %[[NEW:.*]] = dma.start_transfer from %{{.*}} : memref<4x1xf32,
// CHECK-NEXT: dma.combine_tokens %[[NEW]], %[[SO_FAR]]
// CHECK:      dma.wait_for_transfer %[[ALL]]
func.func @nothing_contiguous(%a: memref<2x3x4xf32>, %b: memref<2x3x4xf32, strided<[1, 2, 6]>>) {
  %0 = dma.start_transfer from %a : memref<2x3x4xf32> to %b : memref<2x3x4xf32, strided<[1, 2, 6]>>
  dma.wait_for_transfer %0
  return
}

// -----

func.func @not_strided(%a: memref<4xf32>, %b: memref<4xf32, affine_map<(d0) -> (d0 mod 3)>>) {
  // expected-error @below {{failed to legalize operation 'dma.start_transfer'}}
  %0 = dma.start_transfer from %a : memref<4xf32> to %b : memref<4xf32, affine_map<(d0) -> (d0 mod 3)>>
  return
}
