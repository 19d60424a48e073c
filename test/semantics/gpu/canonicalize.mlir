// RUN: pyqopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @fences_add_up
// CHECK-NEXT: gpu.barrier memfence [#gpu.address_space<workgroup>, #gpu.address_space<global>]
// CHECK-NEXT: return
func.func @fences_add_up() {
  gpu.barrier memfence [#gpu.address_space<workgroup>]
  gpu.barrier memfence [#gpu.address_space<global>]
  return
}

// CHECK-LABEL: @plain_barrier_fences_everything
// CHECK-NEXT: gpu.barrier{{$}}
// CHECK-NEXT: return
func.func @plain_barrier_fences_everything() {
  gpu.barrier
  gpu.barrier memfence []
  return
}
