// RUN: pyqopt %s --split-input-file --verify-diagnostics=only-expected

// expected-error @below {{symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @below {{expected non-empty function body}}
func.func @f() {}

// -----

// expected-error @below {{arguments may only have dialect attributes}}
func.func private @f(i1 {plain})

// -----

// expected-error @below {{entry block must have 1 arguments}}
func.func @f(i1) { return }

// -----

// expected-error @below {{has 0 operands, but enclosing function (@f) returns 1}}
func.func @f() -> i1 { return }

// -----

// expected-error @below {{type of return operand 0 ('i8') doesn't match}}
func.func @f(%x: i8) -> i1 { return %x : i8 }

// -----

func.func @f() {
  // expected-error @below {{'g' does not reference a valid function}}
  call @g() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{incorrect number of results for callee}}
  %0 = call @f() : () -> i1
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to function with mismatched type}}
  %0 = constant @f : () -> i1
  return
}

// -----

// expected-error @below {{can only contain attributes with dialect-prefixed names}}
module attributes {plain} {}
