// RUN: pyqopt %s --canonicalize=cse-between-iterations=true | FileCheck %s
// RUN: pyqopt %s -p 'builtin.module(canonicalize{cse-between-iterations=false    max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true})' | FileCheck %s --check-prefix=APART

// CHECK: %[[ZERO:.+]] = arith.constant 0 : i32
// CHECK-NEXT: return %[[ZERO]]
// APART: arith.xori
func.func @equal_operands(%a: i32, %b: i32) -> i32 {
  %0 = arith.muli %a, %b : i32
  %1 = arith.muli %a, %b : i32
  %2 = arith.xori %0, %1 : i32
  return %2 : i32
}
