// RUN: pyqopt %s | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

func.func @kernel() {
  // CHECK: %thread_id_x = gpu.thread_id x upper_bound 32
  // GENERIC: <{dimension = #gpu<dim x>, upper_bound = 32 : index}>
  %t = gpu.thread_id x upper_bound 32
  // CHECK: %block_id_z = gpu.block_id z
  // GENERIC: <{dimension = #gpu.dim<z>}>
  %b = "gpu.block_id"() <{dimension = #gpu.dim<z>}> : () -> index
  // CHECK: gpu.barrier memfence [#gpu.address_space<workgroup>]
  // GENERIC: <{address_spaces = [#gpu.address_space<workgroup>]}>
  gpu.barrier memfence [#gpu.address_space< workgroup >]
  return
}
