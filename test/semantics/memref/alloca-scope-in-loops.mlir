// A loop frees no stack memory once it is lowered, so only a scope keeps the stack from growing.
// RUN: pyqopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @parallel_loop
// CHECK: memref.alloca_scope
// CHECK-NEXT: memref.alloca(
func.func @parallel_loop() {
  affine.parallel (%i) = (0) to (64) {
    memref.alloca_scope {
      %a = memref.alloca() : memref<4xf32>
      "test.use"(%a) : (memref<4xf32>) -> ()
    }
  }
  return
}

// CHECK-LABEL: @branch_in_loop
// CHECK: scf.if
// CHECK-NEXT: memref.alloca_scope
// CHECK-NEXT: memref.alloca(
func.func @branch_in_loop(%c: i1) {
  affine.for %i = 0 to 64 {
    scf.if %c {
      memref.alloca_scope {
        %a = memref.alloca() : memref<4xf32>
        "test.use"(%a) : (memref<4xf32>) -> ()
      }
    }
  }
  "test.after"() : () -> ()
  return
}

// CHECK-LABEL: @loop_in_scope
// CHECK: memref.alloca_scope
// CHECK-NEXT: affine.for
func.func @loop_in_scope(%m: memref<4xf32>) {
  affine.for %i = 0 to 64 {
    memref.alloca_scope {
      affine.for %j = 0 to 2 {
        %a = memref.alloca() : memref<4xf32>
        memref.copy %m, %a : memref<4xf32> to memref<4xf32>
      }
    }
    "test.after"() : () -> ()
  }
  return
}

// CHECK-LABEL: @made_once
// CHECK-NEXT: memref.alloca(
// CHECK-NEXT: affine.for
// CHECK-NEXT: memref.copy
func.func @made_once(%m: memref<4xf32>) {
  affine.for %i = 0 to 64 {
    memref.alloca_scope {
      %a = memref.alloca() : memref<4xf32>
      memref.copy %m, %a : memref<4xf32> to memref<4xf32>
    }
  }
  return
}

// CHECK-LABEL: @guarded_size
// CHECK-NEXT: scf.if
func.func @guarded_size(%is_small: i1, %n: index) {
  scf.if %is_small {
    memref.alloca_scope {
      %a = memref.alloca(%n) : memref<?xf32>
      "test.use"(%a) : (memref<?xf32>) -> ()
    }
  }
  return
}

// CHECK-LABEL: @region_that_threads_may_run
// CHECK-NEXT: "test.threads"
func.func @region_that_threads_may_run() {
  "test.threads"() ({
    memref.alloca_scope {
      %a = memref.alloca() : memref<4xf32>
      "test.use"(%a) : (memref<4xf32>) -> ()
    }
    "test.end"() : () -> ()
  }) : () -> ()
  return
}
