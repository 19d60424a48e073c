// RUN: pyqopt %s --gpu-bufferize | FileCheck %s

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer, ReadOnly>]>
!binding = memref<4xf32, #hal.descriptor_type<storage_buffer>>

// A copy of a binding goes to the memory of those who make it.
// CHECK-LABEL: @copies_of_a_binding
// CHECK: scf.forall
// CHECK-NEXT: memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
// CHECK: scf.forall
// CHECK-NEXT: memref.alloc() : memref<4xf32, #gpu.address_space<private>>
func.func @copies_of_a_binding(%v: f32, %i: index, %out: memref<2x4xf32>) {
  %in = hal.interface.binding.subspan layout(#layout) binding(0) flags(ReadOnly) : !binding
  %x = iree_codegen.load_from_buffer %in : !binding -> tensor<4xf32>
  scf.forall (%group) in (2) {
    %y = tensor.insert %v into %x[%group] : tensor<4xf32>
    scf.forall (%thread) in (4) {
      %z = tensor.insert %v into %x[%thread] : tensor<4xf32>
      %a = tensor.extract %y[%i] : tensor<4xf32>
      %b = tensor.extract %z[%i] : tensor<4xf32>
      %sum = arith.addf %a, %b : f32
      memref.store %sum, %out[%group, %thread] : memref<2x4xf32>
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}

// Each thread has its own private scratch, but they would race for a shared one.
// CHECK-LABEL: @scratch
// CHECK: %[[OWN:.+]] = memref.alloc() : memref<4xf32, #gpu.address_space<private>>
// CHECK: scf.forall
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[OWN]] :
// CHECK-NEXT: memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
func.func @scratch(%v: f32, %out: memref<4xf32>) {
  %own = bufferization.alloc_tensor() {memory_space = #gpu.address_space<private>} : tensor<4xf32>
  %shared = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : tensor<4xf32>
  scf.forall (%thread) in (4) {
    %0 = linalg.fill ins(%v : f32) outs(%own : tensor<4xf32>) -> tensor<4xf32>
    %1 = linalg.fill ins(%v : f32) outs(%shared : tensor<4xf32>) -> tensor<4xf32>
    %a = tensor.extract %0[%thread] : tensor<4xf32>
    %b = tensor.extract %1[%thread] : tensor<4xf32>
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %out[%thread] : memref<4xf32>
  } {mapping = [#gpu.thread<x>]}
  return
}
