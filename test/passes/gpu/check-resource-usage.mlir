// RUN: pyqopt %s --iree-codegen-gpu-check-resource-usage --split-input-file --verify-diagnostics

func.func @just_fits() {
  %a = memref.alloc() : memref<8192xf32, #gpu.address_space<workgroup>>
  %b = memref.alloc() : memref<65536xi4, #gpu.address_space<workgroup>>
  %c = memref.alloc() : memref<8192xf32, #gpu.address_space<private>>
  return
}

// -----

#gpu = #iree_gpu.target<arch = "small", wgp = <max_workgroup_memory_bytes = 100>>
#target = #hal.executable.target<"rocm", "rocm-hsaco-fb", {iree_codegen.target_info = #gpu}>
// expected-error @+1 {{function 'small_target' uses 115 bytes of shared memory; exceeded the limit of 100 bytes}}
func.func @small_target() attributes {hal.executable.target = #target} {
  %aligned = memref.alloc() {alignment = 64} : memref<3xi8, #gpu.address_space<workgroup>>
  %vectors = memref.alloc() : memref<2xvector<4xf32>, #gpu.address_space<workgroup>>
  %complex = memref.alloc() : memref<complex<f64>, #gpu.address_space<workgroup>>
  %bits = memref.alloc() : memref<3xi1, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @dynamic(%n: index) {
  // expected-error @+1 {{has unsupported dynamic shared memory allocations}}
  %a = memref.alloc(%n) : memref<?xf32, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @absurd() {
  // expected-error @+1 {{shared memory allocation size overflows 64 bits}}
  %a = memref.alloc() : memref<4294967296x4294967296xi8, #gpu.address_space<workgroup>>
  return
}
