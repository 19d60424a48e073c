// RUN: pyqopt %s --split-input-file --verify-diagnostics --verify-roundtrip

// RUN: not pyqopt %S/Inputs/unmet.mlir --split-input-file --verify-diagnostics 2>&1 | FileCheck %s --check-prefix=UNMET
// UNMET: unmet.mlir:1:4: error: expected error "not this one" was not produced
// UNMET: unmet.mlir:4:25: error: unexpected error: 'func.return' op has 0 operands
// UNMET: unmet.mlir:6:4: error: 'error' diagnostic emitted when expecting a 'warning'

// RUN: pyqopt %S/Inputs/chunks.mlir --split-input-file --verify-diagnostics=only-expected

// RUN: not pyqopt %S/Inputs/chunks.mlir --split-input-file --output-split-marker="// next" > %t.out 2> %t.err
// RUN: FileCheck %s --check-prefix=OUT < %t.out
// OUT: @first
// OUT: // next
// OUT-NEXT: // next
// OUT: @third
// RUN: FileCheck %s --check-prefix=ERR --strict-whitespace < %t.err
// ERR: chunks.mlir:3:29: error: custom op 'arith.adi' is unknown; did you mean 'arith.addi'?
// ERR-NEXT:        func.func @second() { %x = arith.adi %a, %a : i32 }
// ERR-NEXT:                                   ^
// ERR-NEXT: note: {{.*}}--mlir-print-op-generic

// expected-note@below {{see existing symbol}}
func.func private @twice()
func.func private @twice()
// expected-error@above {{redefinition of symbol}}

// -----

func.func @f() -> i32 {
  return
  // expected-error-re@-1 {{has {{[0-9]+}} operands, but enclosing function (@f)}}
}

// -----

// expected-error@unknown {{has 0 operands}}
func.func @f() -> i32 {
  return loc(unknown)
}
