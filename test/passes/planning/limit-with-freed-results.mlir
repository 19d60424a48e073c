// A buffer that a callee returns counts until its caller frees it.
// RUN: pyqopt %s --plan-memory=limit=100 --verify-diagnostics

!m = memref<60xi8>
func.func private @make() -> !m {
  %a = memref.alloc() : !m
  return %a : !m
}
func.func private @forward() -> !m {
  %a = call @make() : () -> !m
  return %a : !m
}
func.func private @leak(%x: !m) -> !m {
  %a = call @make() : () -> !m
  return %x : !m
}

func.func @one_after_the_other(%n: index) {
  %a = call @make() : () -> !m
  memref.dealloc %a : !m
  affine.for %i = 0 to %n {
    %b = func.call @forward() : () -> !m
    memref.dealloc %b : !m
  }
  return
}

// expected-error @below {{buffers do not fit}}
func.func @both_at_once() {
  %a = call @make() : () -> !m
  %b = call @make() : () -> !m
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  return
}

// expected-error @below {{buffers do not fit}}
func.func @side_by_side() {
  scf.forall (%i) in (2) {
    %a = func.call @make() : () -> !m
    memref.dealloc %a : !m
  }
  return
}

func.func @frees_another_buffer(%n: index, %x: !m) {
  affine.for %i = 0 to %n {
    // expected-error @below {{may run it any number of times}}
    %a = func.call @leak(%x) : (!m) -> !m
    memref.dealloc %a : !m
  }
  return
}
