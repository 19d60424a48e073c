// A function that Quidditch gave up on is read from its log, and planned afresh.
// RUN: pyqopt %S/Inputs/half-placed.log --from-log --memory-report --verify-semantics=strict -o /dev/null \
// RUN:   --quidditch-lower-l1-allocations='l1-memory-bytes=100 assert-compiled' 2>&1 | FileCheck %s
// CHECK: 64 bytes used
// CHECK: half-placed.log:12:8
// CHECK: half-placed.log:16:8

// RUN: not pyqopt %S/Inputs/half-placed.log --from-log \
// RUN:   --quidditch-lower-l1-allocations='l1-memory-bytes=63 assert-compiled' 2>&1 | FileCheck %s --check-prefix=TIGHT
// TIGHT: half-placed.log:6:1: error: kernel does not fit

// RUN: pyqopt %S/Inputs/half-placed.log --from-log 2>&1 | FileCheck %s --check-prefix=READ
// READ:         half-placed.log:6:1: warning: Quidditch was still placing
// READ:         func.func @scale
// READ-NEXT:    %[[A:.*]] = memref.alloca()
// READ-NEXT:    memref.cast %[[A]]

// Without the verifier, invalid IR is printed in generic form, or left for a pass to mend.
// RUN: sed -n '6,20p' %S/Inputs/half-placed.log > %t.mlir
// RUN: not pyqopt %t.mlir 2>&1 | FileCheck %s --check-prefix=INVALID
// RUN: not pyqopt %t.mlir --mlir-very-unsafe-disable-verifier-on-parsing --cse 2>&1 | FileCheck %s --check-prefix=INVALID
// INVALID: error: 'memref.cast' op
// RUN: pyqopt %t.mlir --mlir-very-unsafe-disable-verifier-on-parsing | FileCheck %s --check-prefix=GENERIC
// GENERIC: "memref.view"
// RUN: pyqopt %t.mlir --mlir-very-unsafe-disable-verifier-on-parsing --quidditch-lower-l1-allocations | FileCheck %s --check-prefix=MENDED
// MENDED:         l1_memory_view -> memref<112640xi8>
// MENDED-NOT:     l1_memory_view
// MENDED-COUNT-2: arith.constant 0 : index
// MENDED-NOT:     memref.alloca
