// RUN: pyqopt %s --split-input-file --verify-diagnostics=only-expected

func.func @f() {
  // expected-error @below {{operand #0 does not dominate this use}}
  "test.use"(%0) : (i8) -> ()
  %0 = arith.constant 1 : i8
  return
}

// -----

func.func @f(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  %0 = arith.constant 1 : i8
  cf.br ^b
^b:
  // expected-error @below {{operand #0 does not dominate this use}}
  "test.use"(%0) : (i8) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{operand #0 does not dominate this use}}
  %0 = scf.execute_region -> i8 { scf.yield %0 : i8 }
  return
}

// -----

%0 = arith.constant 1 : i8
// expected-error @below {{using value defined outside the region}}
func.func @f() -> i8 { return %0 : i8 }

// -----

func.func @f() {
  // expected-error @below {{block with no terminator}}
  %0 = arith.constant 1 : i8
}

// -----

func.func @f() {
  // expected-error @below {{must be the last operation in the parent block}}
  return
  return
}

// -----

func.func @f() {
  // expected-error @below {{operation with block successors must terminate its parent block}}
  "test.branch"()[^a] : () -> ()
  return
^a:
  return
}

// -----

// expected-error @below {{entry block of region may not have predecessors}}
func.func @f() {
^entry:
  cf.br ^entry
}

// -----

func.func private @f()
  // expected-error @below {{redefinition of symbol named 'f'}}
  func.func private @f()

// -----

func.func @f() {
  // expected-error @below {{symbol's parent must have the SymbolTable trait}}
  func.func private @g()
  return
}

// -----

// expected-error @below {{expects parent op 'func.func'}}
func.return

// -----

// expected-error @below {{requires attribute 'value'}}
%0 = "arith.constant"() : () -> i8

// -----

// expected-error @below {{expected 2 operands, but found 0}}
%0 = "arith.addi"() : () -> i8

// -----

// expected-error @below {{does not match with the total size}}
%0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 1, 0>}> : () -> memref<f32>
