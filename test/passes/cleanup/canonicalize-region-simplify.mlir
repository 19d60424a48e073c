// RUN: pyqopt %s --canonicalize | FileCheck %s --check-prefixes=CHECK,NORMAL
// RUN: pyqopt %s --canonicalize=region-simplify=aggressive | FileCheck %s --check-prefixes=CHECK,MERGED
// RUN: pyqopt %s --canonicalize=region-simplify=true | FileCheck %s --check-prefixes=CHECK,MERGED
// RUN: pyqopt %s --canonicalize=region-simplify=disabled | FileCheck %s --check-prefix=OFF

// CHECK-LABEL: @counter_that_only_feeds_itself
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: "test.go"
// OFF: arith.addi
func.func @counter_that_only_feeds_itself(%x: i32) {
  cf.br ^loop(%x : i32)
^loop(%i: i32):
  %next = arith.addi %i, %x : i32
  %c = "test.go"() : () -> i1
  cf.cond_br %c, ^loop(%next : i32), ^exit
^exit:
  return
}

// CHECK-LABEL: @unknown_branch_keeps_arguments
// CHECK: ^bb1(%{{.*}}: i32)
func.func @unknown_branch_keeps_arguments(%x: i32) {
  "test.jump"(%x)[^next] : (i32) -> ()
^next(%unused: i32):
  return
}

// CHECK-LABEL: @dead_cycle_in_graph_region
// CHECK-NOT: math.exp
// CHECK: "test.end"
func.func @dead_cycle_in_graph_region() {
  "test.graph"() ({
    %a = math.exp %b : f32
    %b = math.exp %a : f32
    "test.end"() : () -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @twin_blocks
// NORMAL: "test.use"(%arg1)
// NORMAL: "test.use"(%arg2)
// MERGED-NEXT: %0 = arith.select %arg0, %arg1, %arg2
// MERGED-NEXT: "test.use"(%0)
// MERGED-NEXT: return
func.func @twin_blocks(%c: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^a, ^b
^a:
  "test.use"(%x) : (i32) -> ()
  return
^b:
  "test.use"(%y) : (i32) -> ()
  return
}

// CHECK-LABEL: @fixed_argument
// NORMAL: "test.use"(%0)
// MERGED: "test.use"(%arg1)
func.func @fixed_argument(%c: i1, %x: i32) {
  cf.cond_br %c, ^a, ^join(%x : i32)
^a:
  "test.a"() : () -> ()
  cf.br ^join(%x : i32)
^join(%v: i32):
  "test.use"(%v) : (i32) -> ()
  return
}

// A branch of the llvm dialect cannot pass the index in which the blocks differ.
// CHECK-LABEL: @not_passable
// CHECK: llvm.cond_br %arg0, ^bb1, ^bb2
func.func @not_passable(%c: i1, %a: index, %b: index) -> index {
  llvm.cond_br %c, ^bb1, ^bb2
^bb1:
  return %a : index
^bb2:
  return %b : index
}
