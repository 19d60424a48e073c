// RUN: pyqopt %s --iree-codegen-hoist-statically-bound-allocations | FileCheck %s --check-prefixes=CHECK,UNBOUNDED
// RUN: pyqopt %s --iree-codegen-hoist-statically-bound-allocations="vscale-min=1 vscale-max=16" | FileCheck %s --check-prefixes=CHECK,BOUNDED
// RUN: not pyqopt %s --iree-codegen-hoist-statically-bound-allocations="vscale-min=4 vscale-max=2" 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: expected 0 <= 'vscale-min' <= 'vscale-max'

// CHECK-LABEL: @workgroups_and_threads
// CHECK-DAG: memref.alloc() : memref<1xf32, #gpu.address_space<workgroup>>
// CHECK-DAG: memref.alloca() : memref<2xf32>
// CHECK-DAG: memref.alloca() : memref<3xf32, #gpu.address_space<private>>
// CHECK: scf.forall
// CHECK: scf.forall
// CHECK-NEXT: memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
func.func @workgroups_and_threads(%v: f32) {
  scf.forall (%group) in (4) {
    %0 = memref.alloc() : memref<1xf32, #gpu.address_space<workgroup>>
    %1 = memref.alloca() : memref<2xf32>
    linalg.fill ins(%v : f32) outs(%0 : memref<1xf32, #gpu.address_space<workgroup>>)
    linalg.fill ins(%v : f32) outs(%1 : memref<2xf32>)
    scf.forall (%thread) in (64) {
      %2 = memref.alloca() : memref<3xf32, #gpu.address_space<private>>
      %3 = memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
      linalg.fill ins(%v : f32) outs(%2 : memref<3xf32, #gpu.address_space<private>>)
      linalg.fill ins(%v : f32) outs(%3 : memref<4xf32, #gpu.address_space<workgroup>>)
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

// CHECK-LABEL: @scalable
// BOUNDED: memref.alloca() : memref<64xf32>
// CHECK: scf.for
// UNBOUNDED: memref.alloca(%{{.*}}) : memref<?xf32>
func.func @scalable(%v: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %vscale = vector.vscale
  %step = arith.muli %vscale, %c4 : index
  scf.for %i = %c0 to %n step %step {
    %0 = memref.alloca(%step) : memref<?xf32>
    linalg.fill ins(%v : f32) outs(%0 : memref<?xf32>)
  }
  return
}
