// RUN: pyqopt %s --inline | FileCheck %s
// RUN: pyqopt %s --inline=default-pipeline= --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=RAW
// RUN: pyqopt %s --inline=inlining-threshold=0 | FileCheck %s --check-prefix=NONE

// CHECK-NOT: @double
func.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32 loc("callee")
  return %y : i32
}

// CHECK-LABEL: @folds_through_the_call
// CHECK-NEXT: arith.constant 6
// RAW: arith.addi {{.*}} loc(callsite("callee" at "caller"))
// NONE: call @double
func.func @folds_through_the_call() -> i32 {
  %c3 = arith.constant 3 : i32
  %r = call @double(%c3) : (i32) -> i32 loc("caller")
  return %r : i32
}

func.func private @two_exits(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  %v = "test.a"() : () -> i32
  return %v : i32
^b:
  return %x : i32
}

// CHECK-LABEL: @several_blocks
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK: ^bb2(%[[R:[0-9]+]]: i32):
// CHECK-NEXT: scf.if
// CHECK-NEXT: func.call @two_exits
// CHECK: return %[[R]]
func.func @several_blocks(%c: i1, %x: i32, %d: i1) -> i32 {
  %r = call @two_exits(%c, %x) : (i1, i32) -> i32
  scf.if %d { func.call @two_exits(%c, %x) : (i1, i32) -> i32 }
  return %r : i32
}

func.func private @recursive() {
  call @recursive() : () -> ()
  return
}
func.func private @opaque() attributes {no_inline} { return }
func.func @plain() { return }

// CHECK-LABEL: @calls_that_stay
// CHECK-NEXT: call @recursive
// CHECK-NEXT: call @opaque
// CHECK-NEXT: call @plain() {no_inline}
// CHECK-NEXT: return
func.func @calls_that_stay() {
  call @recursive() : () -> ()
  call @opaque() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @plain() : () -> ()
  return
}

func.func private @uses_stack() {
  %m = memref.alloca() : memref<64xf32>
  "test.use"(%m) : (memref<64xf32>) -> ()
  return
}
func.func private @needs_symbol(%n: index) {
  affine.for %i = 0 to %n { "test.use"(%i) : (index) -> () }
  return
}

// CHECK-LABEL: @in_a_loop
// CHECK-NEXT: memref.alloca
// CHECK: scf.for
// CHECK-NEXT: func.call @uses_stack
// CHECK-NEXT: func.call @needs_symbol
// CHECK-NEXT: affine.for %{{.*}} = 0 to %arg0
func.func @in_a_loop(%n: index, %k: index) {
  call @uses_stack() : () -> ()
  scf.for %i = %k to %n step %k {
    func.call @uses_stack() : () -> ()
    func.call @needs_symbol(%i) : (index) -> ()
    func.call @needs_symbol(%n) : (index) -> ()
  }
  return
}
