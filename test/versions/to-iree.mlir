// RUN: pyqopt %s --mlir-version=iree --mlir-print-local-scope --split-input-file \
// RUN:   --mlir-print-elementsattrs-with-hex-if-larger=2 --verify-diagnostics | FileCheck %s

// CHECK: module @m <sym_visibility = "private">
// CHECK-NEXT: memref.global @g : memref<2xf32> = uninitialized alignment = 64
// CHECK: memref.alloc() alignment = 64 {x} : memref<4xf32>
// CHECK-NEXT: memref.load %alloc[%arg0] nontemporal(true) :
// CHECK-NEXT: vector.load %alloc[%arg0] alignment = 8 :
// CHECK-NEXT: vector.extract_strided_slice %1 offsets = [1], sizes = [2], strides = [1] :
// CHECK-NEXT: bufferization.alloc_tensor() <{memory_space = #gpu.address_space<workgroup>}> :
// CHECK-NEXT: linalg.elementwise <max_signed> ins(
// CHECK-NEXT: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>,
// CHECK-NEXT: = memref.assume_alignment %alloc, 16
// CHECK-NEXT: dense<"0x010001"> : tensor<3xi1>
// CHECK-NEXT: amdgpu.mfma 16x16x4 %0 * %0 + %1 : f32
// CHECK-NEXT: amdgpu.sched_barrier allow = non_mem_non_sideeffect|salu
// CHECK-NEXT: rocdl.sched.barrier valu|salu
!t = tensor<4x4xf32>
module @m attributes {sym_visibility = "private"} {
  memref.global @g : memref<2xf32> = uninitialized {alignment = 64}
  func.func @f(%i: index) {
    %m = memref.alloc() {alignment = 64, x} : memref<4xf32>
    %x = memref.load %m[%i] {nontemporal = true} : memref<4xf32>
    %v = vector.load %m[%i] {alignment = 8} : memref<4xf32>, vector<4xf32>
    %s = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
    %t = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : !t
    %a = linalg.max ins(%t, %t : !t, !t) outs(%t : !t) -> !t
    %b = linalg.matmul_transpose_a ins(%t, %t : !t, !t) outs(%t : !t) -> !t
    memref.assume_alignment %m, 16 : memref<4xf32>
    %c = arith.constant dense<[true, false, true]> : tensor<3xi1>
    %d = amdgpu.mfma 16x16x4 %x * %x + %v blgp = none : f32, f32, vector<4xf32>
    amdgpu.sched_barrier allow = <non_mem_non_sideffect|salu>
    rocdl.sched.barrier 6
    return
  }
}

// -----

func.func @index_op(%i: index) -> index {
  // expected-error @+1 {{'index.add' op has no form that IREE reads}}
  %0 = index.add %i, %i
  return %0 : index
}
