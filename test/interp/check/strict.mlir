// A strict check fails when it had no function to look at, or one that it cannot see into.
// RUN: not pyqopt %s --split-input-file --allow-unregistered-dialect --cse --verify-semantics=strict -o %t 2>&1 | FileCheck %s --check-prefixes=STRICT,CHECK
// RUN: pyqopt %s --split-input-file --allow-unregistered-dialect --cse --verify-semantics -o %t 2>&1 | FileCheck %s

// STRICT: error: no meaning was checked: there is no public function with a body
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
