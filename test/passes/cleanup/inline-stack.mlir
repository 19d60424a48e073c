// RUN: pyqopt %s --inline | FileCheck %s

func.func @scratch(%x: f32) -> f32 {
  %a = memref.alloca() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  %y = memref.load %a[] : memref<f32>
  return %y : f32
}

// CHECK-LABEL: @in_a_linalg_body
// CHECK: func.call {callee = @scratch}
func.func @in_a_linalg_body(%t: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.map ins(%t : tensor<8xf32>) outs(%t : tensor<8xf32>) (%x: f32, %old: f32) {
    %y = func.call @scratch(%x) : (f32) -> f32
    linalg.yield %y : f32
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @in_an_unknown_region
// CHECK: call @scratch
func.func @in_an_unknown_region(%x: f32, %c: i1) {
  "test.loop"() ({
    scf.if %c { %y = func.call @scratch(%x) : (f32) -> f32 }
    "test.end"() : () -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @in_a_recursion
// CHECK: call @scratch
func.func @in_a_recursion(%x: f32, %c: i1) {
  %y = call @scratch(%x) : (f32) -> f32
  scf.if %c { func.call @in_a_recursion(%y, %c) : (f32, i1) -> () }
  return
}

// CHECK-LABEL: @in_a_scope
// CHECK: memref.alloca_scope
// CHECK-NEXT: memref.alloca(
func.func @in_a_scope(%x: f32) {
  affine.for %i = 0 to 8 {
    memref.alloca_scope {
      %y = func.call @scratch(%x) : (f32) -> f32
      vector.print %y : f32
    }
    vector.print %x : f32
  }
  return
}
