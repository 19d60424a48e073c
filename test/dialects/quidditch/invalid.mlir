// RUN: pyqopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{tile sizes must not be negative}}
  "test.op"() {a = #quidditch_snitch.lowering_config<l1_tiles = [-1]>} : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be a permutation}}
  "test.op"() {a = #quidditch_snitch.lowering_config<l1_tiles = [1, 1], l1_tiles_interchange = [1, 1]>} : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{duplicate key 'l1_tiles'}}
  "test.op"() {a = #quidditch_snitch.lowering_config<l1_tiles = [1], l1_tiles = [1]>} : () -> ()
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @below {{type of arguments and inputs must match}}
  quidditch_snitch.memref.microkernel(%n) : index {}
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[?]>>) {
  // expected-error @below {{do not support functions with signature}}
  quidditch_snitch.call_microkernel "k"(%m) : memref<4xf32, strided<[?]>>[{ "ret" }]
  return
}

// -----

func.func @f() {
  // expected-error @below {{one-dimensional i8 MemRef of a static size}}
  %0 = quidditch_snitch.l1_memory_view -> memref<?xi8>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @below {{must have at least one stage}}
  quidditch_snitch.pipeline %n to %n step %n
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @below {{first block argument of every stage must be of type 'index'}}
  quidditch_snitch.pipeline %n to %n step %n {}
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @below {{bufferized pipeline cannot have any iterables}}
  %0 = quidditch_snitch.pipeline %n to %n step %n inits(%n) -> index {
  ^bb0(%i: index, %a: index):
    quidditch_snitch.pipeline_yield %a : index
  }
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @below {{arguments of stage #1 must have the types of what stage #0 yields}}
  quidditch_snitch.pipeline %n to %n step %n {
  ^bb0(%i: index):
  }, {
  ^bb0(%i: index, %a: f32):
  }
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @below {{expected padding number for every dimension}}
  %0:2 = dma.start_tensor_copy of %t to 1 pad with zero by [1, 1] : tensor<4xf32> -> tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @below {{expected a result like 'tensor<5xf32>'}}
  %0:2 = dma.start_tensor_copy of %t to 1 pad with zero by [1] : tensor<4xf32> -> tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @below {{same element type}}
  %0:2 = dma.start_tensor_copy of %t to 1 pad with zero by [1] : tensor<4xf32> -> tensor<5xf64>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %n: index) {
  // expected-error @below {{expected 0 dynamic padding values}}
  %0:2 = "dma.start_tensor_copy"(%t, %n) <{memory_space = 1}> : (tensor<4xf32>, index) -> (tensor<4xf32>, !dma.token)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error @below {{same shape}}
  %0 = dma.start_transfer from %a : memref<4xf32> to %b : memref<5xf32>
  return
}

// -----

func.func @f(%a: memref<f32>) {
  // expected-error @below {{rank 1 or more}}
  %0 = dma.start_zero_mem_transfer %a : memref<f32>
  return
}
