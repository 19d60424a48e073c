// RUN: pyqopt %s --split-input-file --canonicalize --verify-semantics -o %t 2>&1 | FileCheck %s
// RUN: not pyqopt %s --split-input-file --canonicalize --verify-semantics=strict -o %t 2>&1 | FileCheck %s --check-prefixes=STRICT,CHECK
// RUN: echo "}" | not pyqopt --verify-semantics 2>&1 | FileCheck %s --check-prefix=FAILED
// RUN: not pyqopt %s --verify-semantics --compute-cores=0 2>&1 | FileCheck %s --check-prefix=CORES

// STRICT: error: the meaning of @external could not be checked: 'func.call' op calls @sink, which has no body
// STRICT: error: the meaning of @never_defined could not be checked
// CHECK: verify-semantics: 2 functions checked, 3 skipped
// CHECK-SAME: (@external: 'func.call' op calls @sink, which has no body;
// CHECK-SAME: @never_defined: 'arith.divsi' op has undefined behaviour: division by zero;
// CHECK-SAME: @nothing_to_see: its outputs are empty or undefined)
// CHECK-NOT: verify-semantics

// FAILED: error:
// FAILED: verify-semantics: 0 functions checked, 0 skipped

// CORES: error: --compute-cores takes a positive integer, not '0'

func.func @twice(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  %r = arith.addi %same, %x : i32
  return %r : i32
}

func.func private @sink(i32)
func.func @external(%x: i32) {
  call @sink(%x) : (i32) -> ()
  return
}

// -----

func.func @first(%t: tensor<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %r = tensor.extract %t[%c0] : tensor<?xf32>
  return %r : f32
}

func.func @never_defined(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.divsi %x, %zero : i32
  return %r : i32
}

func.func @nothing_to_see() -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  return %e : tensor<4xf32>
}
