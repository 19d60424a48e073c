// RUN: not pyqopt %s --quidditch-lower-l1-allocations='l1-memory-bytes=47 assert-compiled' --memory-report=%t.json 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// RUN: pyqopt %s --quidditch-lower-l1-allocations=l1-memory-bytes=47 --verify-diagnostics | FileCheck %s --check-prefix=GIVEN-UP
// RUN: not pyqopt %s --plan-memory='space=l1 limit=47' 2>&1 | FileCheck %s --check-prefix=GENERIC
// RUN: pyqopt %s --memory-report -o %t 2>&1 | FileCheck %s --check-prefix=ESTIMATE

// CHECK: error: kernel does not fit into L1 memory and cannot be compiled
// CHECK: note: it needs 48 bytes, but the limit is 47 (1 over)
// CHECK: misfit.mlir:30:12: note: live at the peak: 16 bytes for %small : memref<4xf32>
// CHECK: misfit.mlir:31:12: note: live at the peak: 32 bytes for %large : memref<8xf32>
// CHECK-NOT: %late

// JSON: "bytes_used": 48
// JSON: "fits": false

// GIVEN-UP: func.func private @kernel(f32, index, memref<4xf32>) attributes {quidditch_snitch.xdsl_compilation_failed}

// GENERIC: error: buffers do not fit into the limit for memory space 'L1'
// GENERIC: note: it needs 48 bytes

// ESTIMATE: kernel in L1: 48 bytes used
// ESTIMATE: %late
// ESTIMATE: note: no pass planned memory

!small = memref<4xf32, #quidditch_snitch.l1_encoding>
!large = memref<8xf32, #quidditch_snitch.l1_encoding>

// expected-warning @below {{kernel does not fit into L1 memory and cannot be compiled}}
func.func @kernel(%x: f32, %i: index, %given: !small) {
  %small = memref.alloca() : !small
  %large = memref.alloca() : !large
  %late = memref.alloca() : !small
  memref.store %x, %small[%i] : !small
  memref.store %x, %large[%i] : !large
  memref.store %x, %small[%i] : !small
  memref.store %x, %late[%i] : !small
  return
}
