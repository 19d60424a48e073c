// RUN: pyqopt %s --split-input-file --verify-diagnostics

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{mismatch in number of loop-carried values}}
  %r:2 = scf.for %a = %i to %i step %i iter_args(%b = %x) -> (i32, i32) {}
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{0-th region iter_arg and 0-th yielded value have different type}}
  %r = scf.for %a = %i to %i step %i iter_args(%b = %x) -> i32 { scf.yield %c : i1 }
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{expected induction variable to be same type as bounds}}
  "scf.for"(%i, %i, %i) ({ scf.yield }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{must have an else block if defining values}}
  %r = scf.if %c -> i32 { scf.yield %x : i32 }
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{region branch point has 0 operands, but region successor needs 1 inputs}}
  // expected-note @below {{region branch point}}
  %r = scf.if %c -> i32 { scf.yield %x : i32 } else {}
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{successor operand type #0 'i32' should match successor input type #0 'i1'}}
  // expected-note @below {{region branch point}}
  scf.while : () -> () { scf.condition(%c) %x : i32 } do { ^bb0(%b: i1): scf.yield }
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{expects the 'before' region to terminate with 'scf.condition'}}
  // expected-note @below {{terminator here}}
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{has duplicate case value: 2}}
  scf.index_switch %i case 2 { scf.yield } case 2 { scf.yield } default {}
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{region needs to have at least one block}}
  scf.execute_region {}
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{expected 2 operands}}
  scf.parallel (%a, %b) = (%i) to (%i) step (%i) {}
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{to be the same as number of reductions: 0}}
  %r = scf.parallel (%a) = (%i) to (%i) step (%i) init (%x) -> i32 {}
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{expected 1 upper bound values, got 2}}
  scf.forall (%a) in (2, 3) {}
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{mapping attribute size must match op rank}}
  scf.forall (%a) in (2) {} {mapping = [1, 2]}
  return
}

// -----

func.func @f(%i: index, %c: i1, %x: i32, %t: tensor<4xf32>) {
  // expected-error @below {{may only insert into an output block argument}}
  scf.forall (%a) in (2) { scf.forall.in_parallel { tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32> } }
  return
}
