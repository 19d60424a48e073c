// A strict check fails on a function that it cannot see into, but not on a chunk without one.
// RUN: not pyqopt %s --split-input-file --allow-unregistered-dialect --cse --verify-semantics=strict -o %t 2>&1 | FileCheck %s --check-prefixes=STRICT,CHECK
// RUN: pyqopt %s --split-input-file --allow-unregistered-dialect --cse --verify-semantics -o %t 2>&1 | FileCheck %s

// STRICT-NOT: no public function
func.func private @unused() {
  return
}

// -----

func.func @seen(%x: i32) -> i32 {
  return %x : i32
}

// STRICT: strict.mlir:17:1: error: the meaning of @unseen could not be checked
"other.func"() <{function_type = (i32) -> i32, sym_name = "unseen"}> ({
^bb0(%x: i32):
  "other.return"(%x) : (i32) -> ()
}) : () -> ()

// CHECK: verify-semantics: 1 function checked, 1 skipped (@unseen: 'other.func' is a kind of function that cannot be run)
