// RUN: pyqopt %s --verify-roundtrip | pyqopt | FileCheck %s

// CHECK-DAG: #executable_target_static = #hal.executable.target<"quidditch", "static", {compute_cores = 8 : i32}>
// CHECK-DAG: #pipeline_layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>
#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>

// CHECK-LABEL: hal.executable private @kernels {
// CHECK-NEXT: hal.executable.variant public @snitch target(#executable_target_static) {
// CHECK-NEXT: hal.executable.condition(%arg0: !hal.device) -> i1 {
// CHECK:      hal.executable.export public @present ordinal(0) layout(#pipeline_layout) count(%arg0: !hal.device) -> (index, index, index) {
// CHECK:      hal.executable.export public @old ordinal(1) layout(#pipeline_layout) attributes {tag} {
// CHECK-NEXT: ^bb0(%arg0: !hal.device):
hal.executable private @kernels {
  hal.executable.variant @snitch target(#hal.executable.target<"quidditch", "static", {compute_cores = 8 : i32}>) {
    hal.executable.condition(%device: !hal.device) -> i1 {
      %true = arith.constant true
      hal.return %true : i1
    }
    hal.executable.export @present ordinal(0) layout(#layout) count(%device: !hal.device) -> (index, index, index) {
      %c1 = arith.constant 1 : index
      hal.return %c1, %c1, %c1 : index, index, index
    }
    hal.executable.export @old ordinal(1) layout(#layout) attributes {tag} {
    ^bb0(%device: !hal.device):
      %c1 = arith.constant 1 : index
      hal.return %c1, %c1, %c1 : index, index, index
    }
  }
}

// CHECK-LABEL: func @old_syntax
// CHECK-NEXT: %0 = hal.interface.constant.load[2] : index
// CHECK-NEXT: %1 = hal.interface.binding.subspan set(0) binding(1) type(storage_buffer) alignment(64) offset(%0) flags(ReadOnly) : !flow.dispatch.tensor<readonly:tensor<8xf64>>
// CHECK-NEXT: flow.dispatch.tensor.load %1, offsets = [%0], sizes = [4], strides = [1] : !flow.dispatch.tensor<readonly:tensor<8xf64>> -> tensor<4xf64>
func.func @old_syntax() {
  %0 = hal.interface.constant.load[2] : index
  %1 = hal.interface.binding.subspan set(0) binding(1) type(storage_buffer) alignment(64) offset(%0) flags(ReadOnly) : !flow.dispatch.tensor<readonly:tensor<8xf64>>
  %2 = flow.dispatch.tensor.load %1, offsets = [%0], sizes = [4], strides = [1] : !flow.dispatch.tensor<readonly:tensor<8xf64>> -> tensor<4xf64>
  return
}

// CHECK-LABEL: func @present_syntax
// CHECK-NEXT: %0 = hal.interface.constant.load layout(#pipeline_layout) ordinal(0) : index
// CHECK-NEXT: %1 = util.assume.int %0[<umin = 1, umax = 8>, <udiv = 2>] : index
// CHECK-NEXT: %workgroup_id_y = hal.interface.workgroup.id[1] upper_bound 4 : index
// CHECK-NEXT: binding(0) flags("ReadOnly|Indirect") : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf64>>{%1}
// CHECK-NEXT: iree_tensor_ext.dispatch.tensor.store %arg0, %2, offsets = [0], sizes = [4], strides = [1] : tensor<4xf64> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf64>>{%1}
func.func @present_syntax(%t: tensor<4xf64>) {
  %0 = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %1 = util.assume.int %0[<umax=8, umin=1>, <udiv=2>] : index
  %y = hal.interface.workgroup.id[1] upper_bound 4 : index
  %2 = hal.interface.binding.subspan layout(#layout) binding(0) flags("Indirect|ReadOnly") : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf64>>{%1}
  iree_tensor_ext.dispatch.tensor.store %t, %2, offsets = [0], sizes = [4], strides = [1] : tensor<4xf64> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf64>>{%1}
  return
}
