// RUN: pyqopt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics --quidditch-l1-pipeline=assert-compiled
// RUN: pyqopt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics --quidditch-l1-pipeline='assert-compiled start-at=specialize-dma-code'
// RUN: pyqopt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics --quidditch-lower-l1-allocations=assert-compiled
// RUN: pyqopt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics --pass-pipeline='builtin.module(func.func(quidditch-lower-l1-allocations{assert-compiled}))'

// Other chunks have functions, so this one may do without.
module {
  func.func private @declared(tensor<4xf32>)
}

// -----

func.func @fine() {
  return
}
// expected-error @below {{can see only into 'func.func'}}
"other.func"() <{function_type = () -> (), sym_name = "hidden"}> ({
  "other.return"() : () -> ()
}) : () -> ()

// -----

func.func @fine() {
  return
}
// expected-error @below {{an earlier run gave up on this kernel}}
func.func private @too_large() attributes {quidditch_snitch.xdsl_compilation_failed}
