// RUN: pyqopt %s --split-input-file --verify-diagnostics=only-expected

func.func @f() {
  // expected-error @below {{branch has 0 operands for successor #0, but target block has 1}}
  cf.br ^a
^a(%x: i8):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{type mismatch for bb argument #0 of successor #0}}
  cf.br ^a(%c : i1)
^a(%x: i8):
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{number of branch weights}}
  cf.cond_br %c weights([1]), ^a, ^a
^a:
  return
}
