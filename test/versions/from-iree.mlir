// RUN: pyqopt %s --split-input-file --mlir-print-local-scope | FileCheck %s
// RUN: pyqopt %s --split-input-file --mlir-print-op-generic \
// RUN:   | pyqopt --split-input-file --mlir-print-local-scope | FileCheck %s
// RUN: pyqopt %s --split-input-file --canonicalize | FileCheck %s --check-prefix=FOLD

// CHECK: module @m attributes {a.b, sym_visibility = "private"}
// CHECK-NEXT: memref.global @g : memref<2xf32> = uninitialized {alignment = 64 : i64, x}
// CHECK-LABEL: @clauses
// CHECK-NEXT: memref.alloc(%arg0) {alignment = 64 : i64, x} : memref<?xf32>
// CHECK-NEXT: memref.load %alloc[%arg0] {alignment = 4 : i64, nontemporal = true} :
// CHECK-NEXT: vector.load %alloc[%arg0] {nontemporal = true} :
// CHECK-NEXT: bufferization.alloc_tensor() {memory_space = 1 : i64} :
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(
// CHECK-NEXT: linalg.elementwise <sin> ins(
// CHECK-NEXT: call @clauses(%arg0, %arg1) {no_inline} :
// CHECK-NEXT: arith.extui %arg1 : i32 to i64
module @m <sym_visibility = "private"> attributes {a.b} {
  memref.global @g : memref<2xf32> = uninitialized alignment = 64 {x}
  func.func @clauses(%i: index, %n: i32) {
    %m = memref.alloc(%i) alignment = 64 {x} : memref<?xf32>
    %0 = memref.load %m[%i] alignment(4) nontemporal(true) invariant(true) : memref<?xf32>
    %1 = vector.load %m[%i] nontemporal = true : memref<?xf32>, vector<4xf32>
    %2 = bufferization.alloc_tensor() <{memory_space = 1 : i64}> : tensor<4xf32>
    linalg.elementwise <tanh> ins(%m : memref<?xf32>) outs(%m : memref<?xf32>)
    linalg.elementwise <sin> ins(%m : memref<?xf32>) outs(%m : memref<?xf32>)
    call @clauses(%i, %n) <no_inline> : (index, i32) -> ()
    %3 = arith.extui %n nneg : i32 to i64
    return
  }
}

// -----

// What MLIR 22 cannot say is kept, and passes do not take it for the plain op.
// CHECK-LABEL: @kept
// CHECK: arith.addf %{{.*}}, %{{.*}} upward : f32
// CHECK-NEXT: arith.maximumnumf
// CHECK-NEXT: gpu.barrier scope <subgroup>
// CHECK-NEXT: gpu.barrier{{$}}
// CHECK-NEXT: "scf.parallel"(%arg0, %arg0, %arg0) <{{.*}}unsignedCmp}>
// FOLD-LABEL: @kept
// FOLD: arith.addf %{{.*}}, %{{.*}} upward : f32
// FOLD: unsignedCmp
func.func @kept(%i: index) -> f32 {
  %one = arith.constant 1.0 : f32
  %tiny = arith.constant 1.0e-20 : f32
  %0 = arith.addf %one, %tiny upward : f32
  %1 = arith.maximumnumf %0, %one : f32
  gpu.barrier scope <subgroup>
  "gpu.barrier"() <{scope = #gpu.barrier_scope<workgroup>}> : () -> ()
  scf.parallel unsigned (%k) = (%i) to (%i) step (%i) {
    scf.reduce
  }
  return %1 : f32
}

// -----

// CHECK: hal.executable.variant public @v target(#hal.executable.target<"llvm-cpu", "elf", {cpu = "generic"}>)
// CHECK: hal.interface.constant.load layout(#hal.pipeline.layout<constants = 1, bindings = []>) ordinal(0)
// CHECK: iree_tensor_ext.dispatch.workload.ordinal
hal.executable public @e {
  hal.executable.variant public @v target(<"llvm-cpu", "elf", {cpu = "generic"}>) {
    builtin.module {
      func.func @kernel() {
        %0 = hal.interface.constant.load layout(<constants = 1, bindings = []>) ordinal(0) : index
        %1 = iree_tensor_ext.dispatch.workload.ordinal %0, 0 : index
        return
      }
    }
  }
}
