// RUN: pyqopt %s --quidditch-remove-trivial-loops | FileCheck %s

#layout = #hal.pipeline.layout<bindings = []>
hal.executable @kernels {
  hal.executable.variant @snitch target(#hal.executable.target<"", "", {compute_cores = 8 : i32}>) {
    hal.executable.export @by_workgroup layout(#layout) count(%device: !hal.device) -> (index, index, index) {
      %c4 = arith.constant 4 : index
      hal.return %c4, %c4, %c4 : index, index, index
    }
    builtin.module {
      // CHECK-LABEL: func @by_core
      // CHECK:      %[[FIRST:.*]] = affine.apply
      // CHECK-NEXT: "test.all_cores"(%[[FIRST]])
      // CHECK-NEXT: scf.for
      // CHECK-NEXT: "test.one_core_idles"
      // CHECK:      scf.for
      // CHECK-NEXT: "test.one_core_runs_twice"
      func.func @by_core() {
        %c35 = arith.constant 35 : index
        %c40 = arith.constant 40 : index
        %c41 = arith.constant 41 : index
        %core = quidditch_snitch.compute_core_index
        %first = affine.apply affine_map<()[s0] -> (s0 * 5)>()[%core]
        scf.for %i = %first to %c40 step %c40 {
          "test.all_cores"(%i) : (index) -> ()
        }
        scf.for %i = %first to %c35 step %c40 {
          "test.one_core_idles"(%i) : (index) -> ()
        }
        scf.for %i = %first to %c41 step %c40 {
          "test.one_core_runs_twice"(%i) : (index) -> ()
        }
        return
      }

      // CHECK-LABEL: func @by_workgroup
      // CHECK-NOT: scf.for
      // CHECK: "test.use"(%workgroup_id_x)
      func.func @by_workgroup() {
        %c4 = arith.constant 4 : index
        %id = hal.interface.workgroup.id[0] : index
        %count = hal.interface.workgroup.count[0] : index
        scf.for %i = %id to %c4 step %count {
          "test.use"(%i) : (index) -> ()
        }
        return
      }
    }
  }
}
