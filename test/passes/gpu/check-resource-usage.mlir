// RUN: pyqopt %s --iree-codegen-gpu-check-resource-usage --split-input-file --verify-diagnostics

func.func @just_fits() {
  %a = memref.alloc() : memref<8192xf32, #gpu.address_space<workgroup>>
  %b = memref.alloc() : memref<32768xi4, #gpu.address_space<workgroup>>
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

// -----

#shared = #gpu.address_space<workgroup>
memref.global "private" @table : memref<20000xi8, #shared>
func.func private @callee() {
  %table = memref.get_global @table : memref<20000xi8, #shared>
  %a = memref.alloca() : memref<20000xi8, #shared>
  return
}
// expected-error @+1 {{uses 70000 bytes of shared memory}}
func.func @everything_counts_once(%n: index) {
  %size = affine.min affine_map<(d0) -> (d0, 30000)>(%n)
  %table = memref.get_global @table : memref<20000xi8, #shared>
  scf.forall (%block) in (%n) {
    %a = memref.alloc(%size) : memref<?xi8, #shared>
    func.call @callee() : () -> ()
    func.call @callee() : () -> ()
  } {mapping = [#gpu.block<x>]}
  return
}

// -----

func.func @on_tensors() {
  // expected-error @+1 {{its tensor has no buffer yet}}
  %t = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : tensor<4xf32>
  return
}

// -----

// expected-error @+1 {{the pass can see only into 'func.func'}}
"gpu.func"() <{function_type = () -> ()}> ({
  "gpu.return"() : () -> ()
}) {sym_name = "kernel"} : () -> ()

// -----

func.func @recursion_adds_nothing() {
  %a = memref.alloc() : memref<65536xi8, #gpu.address_space<workgroup>>
  call @recursion_adds_nothing() : () -> ()
  return
}

// -----

// expected-error @below {{uses 65537 bytes of shared memory}}
func.func @narrow_elements_take_a_byte() {
  %a = memref.alloc() : memref<65537xi4, #gpu.address_space<workgroup>>
  return
}
