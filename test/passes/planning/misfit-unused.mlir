// RUN: not pyqopt %s --plan-memory=limit=64 2>&1 | FileCheck %s

// CHECK: note: it needs 400 bytes, but the limit is 64
// CHECK-NEXT: note: never accessed, but too large by itself: 400 bytes for %large
func.func @unused() {
  %small = memref.alloca() : memref<4xf32>
  %large = memref.alloca() : memref<100xf32>
  return
}
