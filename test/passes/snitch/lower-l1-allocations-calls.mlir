// RUN: pyqopt %s --allow-unregistered-dialect --quidditch-lower-l1-allocations --split-input-file --verify-diagnostics | FileCheck %s

!buffer = memref<4xf32, #quidditch_snitch.l1_encoding>
func.func private @transitive() {
  // expected-error @below {{several threads may run its function}}
  %a = memref.alloca() : !buffer
  return
}
func.func private @between() {
  call @transitive() : () -> ()
  call @between() : () -> ()
  return
}
func.func private @by_address(%i: index) {
  // expected-error @below {{several threads may run its function}}
  %a = memref.alloca() : !buffer
  return
}
func.func private @apply(%f: (index) -> ()) {
  scf.forall (%i) in (8) {
    func.call_indirect %f(%i) : (index) -> ()
  }
  return
}
func.func private @callback(%x: f32) {
  // expected-error @below {{several threads may run its function}}
  %a = memref.alloca() : !buffer
  return
}
func.func private @launched() {
  // expected-error @below {{several threads may run its function}}
  %a = memref.alloca() : !buffer
  return
}
func.func private @on_each_core() {
  // expected-error @below {{several threads may run its function}}
  %a = memref.alloca() : !buffer
  return
}
func.func private @spawn((f32) -> ())
func.func @main(%n: index) {
  "test.region"() ({
    func.call @between() : () -> ()
    "test.end"() : () -> ()
  }) : () -> ()
  %f = func.constant @by_address : (index) -> ()
  call @apply(%f) : ((index) -> ()) -> ()
  %g = func.constant @callback : (f32) -> ()
  call @spawn(%g) : ((f32) -> ()) -> ()
  "test.launch"() {kernel = @launched} : () -> ()
  %core = quidditch_snitch.compute_core_index
  scf.for %i = %core to %n step %n {
    func.call @on_each_core() : () -> ()
  }
  return
}

// -----

!buffer = memref<4xf32, #quidditch_snitch.l1_encoding>
func.func private @make() -> !buffer {
  // expected-error @below {{it may outlive its function}}
  %a = memref.alloca() : !buffer
  return %a : !buffer
}
func.func @two_results() {
  %a = call @make() : () -> !buffer
  %b = call @make() : () -> !buffer
  return
}

// -----

func.func @on_tensors() {
  // expected-error @below {{its tensor has no buffer yet}}
  %t = tensor.empty() : tensor<4xf32>
  return
}

// -----

// expected-error @below {{the pass can see only into 'func.func'}}
"other.func"() <{function_type = () -> (), sym_name = "main"}> ({
  "other.return"() : () -> ()
}) : () -> ()

// -----

!buffer = memref<?xf32, #quidditch_snitch.l1_encoding>
func.func private @fill(%m: !buffer, %x: f32) {
  linalg.fill ins(%x : f32) outs(%m : !buffer)
  return
}
// CHECK-LABEL: @bounded_and_lent_in_a_loop
// CHECK: memref.view %{{.*}}[%c0][%{{.*}}] : memref<112640xi8> to memref<?xf32>
func.func @bounded_and_lent_in_a_loop(%x: f32) {
  affine.for %i = 0 to 8 {
    %a = memref.alloca(%i) : !buffer
    func.call @fill(%a, %x) : (!buffer, f32) -> ()
  }
  return
}

// The callee is placed by now, and its largest buffer takes 28 bytes.
// CHECK-LABEL: @above_a_bounded_buffer
// CHECK: memref.view %{{.*}}[%c28]
func.func @above_a_bounded_buffer(%x: f32) {
  %a = memref.alloca() : memref<f32, #quidditch_snitch.l1_encoding>
  memref.store %x, %a[] : memref<f32, #quidditch_snitch.l1_encoding>
  call @bounded_and_lent_in_a_loop(%x) : (f32) -> ()
  memref.store %x, %a[] : memref<f32, #quidditch_snitch.l1_encoding>
  return
}
