// RUN: pyqopt %s --drop-equivalent-buffer-results=modify-public-functions --verify-semantics=strict 2>&1 | FileCheck %s
// RUN: not pyqopt %s --cse --verify-semantics -o %t.missing/out.mlir 2>&1 | FileCheck %s --check-prefix=UNWRITTEN

// CHECK: @returns_arguments(%arg0: memref<4xf32>, %arg1: f32, %arg2: index) {
// CHECK: verify-semantics: 1 function checked, 0 skipped

// UNWRITTEN: error: cannot write
// UNWRITTEN-NEXT: verify-semantics: 1 function checked, 0 skipped
func.func @returns_arguments(%m: memref<4xf32>, %f: f32, %i: index) -> (f32, memref<4xf32>, index) {
  return %f, %m, %i : f32, memref<4xf32>, index
}
