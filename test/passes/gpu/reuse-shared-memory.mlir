// RUN: pyqopt %s --iree-codegen-gpu-reuse-shared-memory-allocs --canonicalize --verify-semantics=strict | FileCheck %s

!bytes = memref<3xi8, #gpu.address_space<workgroup>>
!floats = memref<2xf32, #gpu.address_space<workgroup>>

// The floats start at a multiple of their size, and one dealloc stands for all.
// CHECK-LABEL: @two_groups
// CHECK-DAG: %[[C0:.+]] = arith.constant 0 : index
// CHECK-DAG: %[[C4:.+]] = arith.constant 4 : index
// CHECK: %[[ALL:.+]] = memref.alloc() : memref<12xi8,
// CHECK-NEXT: memref.view %[[ALL]][%[[C0]]]
// CHECK-NEXT: memref.view %[[ALL]][%[[C4]]]
// CHECK-NEXT: %[[LATE:.+]] = memref.view %[[ALL]][%[[C0]]]
// CHECK-NOT: gpu.barrier
// CHECK: memref.load
// CHECK-NEXT: memref.load
// CHECK-NEXT: gpu.barrier memfence [#gpu.address_space<workgroup>]
// CHECK-NEXT: linalg.fill {{.*}} outs(%[[LATE]] :
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.dealloc %[[ALL]]
// CHECK-NEXT: return
func.func @two_groups(%byte: i8, %x: f32) -> (i8, f32) {
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !bytes
  %b = memref.alloc() : !floats
  %c = memref.alloc() : !floats
  linalg.fill ins(%byte : i8) outs(%a : !bytes)
  linalg.fill ins(%x : f32) outs(%b : !floats)
  %0 = memref.load %a[%c1] : !bytes
  %1 = memref.load %b[%c1] : !floats
  linalg.fill ins(%1 : f32) outs(%c : !floats)
  %2 = memref.load %c[%c1] : !floats
  memref.dealloc %a : !bytes
  memref.dealloc %b : !floats
  memref.dealloc %c : !floats
  return %0, %2 : i8, f32
}

// The next iteration takes the memory back, so each group has a barrier.
// CHECK-LABEL: @in_loop
// CHECK: memref.alloc() : memref<8xi8,
// CHECK: gpu.barrier
// CHECK-NEXT: memref.copy
// CHECK-NEXT: memref.copy
// CHECK-NEXT: gpu.barrier
func.func @in_loop(%io: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %a = memref.alloc() : !floats
    %b = memref.alloc() : !floats
    memref.copy %io, %a : memref<2xf32> to !floats
    memref.copy %a, %io : !floats to memref<2xf32>
    memref.copy %io, %b : memref<2xf32> to !floats
    memref.copy %b, %io : !floats to memref<2xf32>
  }
  return
}

// CHECK-LABEL: @returned
// CHECK-NOT: memref.view
func.func @returned(%x: f32, %y: f32) -> !floats {
  %a = memref.alloc() : !floats
  %b = memref.alloc() : !floats
  linalg.fill ins(%x : f32) outs(%a : !floats)
  linalg.fill ins(%y : f32) outs(%b : !floats)
  return %a : !floats
}
