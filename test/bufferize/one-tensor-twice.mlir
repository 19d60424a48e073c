// Each function puts 5 in one tensor and 9 in another that started as the same, and gives the 5.
// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops" -o %t
// RUN: pyqopt-run %t --function=for_inits --input=5 --input=9 | FileCheck %s
// RUN: pyqopt-run %t --function=init_and_capture --input=5 --input=9 | FileCheck %s
// RUN: pyqopt-run %t --function=while_inits --input=5 --input=9 | FileCheck %s
// RUN: pyqopt-run %t --function=call_operands --input=5 --input=9 | FileCheck %s
// RUN: pyqopt-run %t --function=results --input=5 --input=9 --input=1 | FileCheck %s
// CHECK: result[0]: i32=5{{$}}

func.func @for_inits(%five: i32, %nine: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = tensor.from_elements %nine : tensor<i32>
  %r:3 = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %t, %b = %t, %seen = %nine) -> (tensor<i32>, tensor<i32>, i32) {
    %x = linalg.fill ins(%five : i32) outs(%a : tensor<i32>) -> tensor<i32>
    %y = linalg.fill ins(%nine : i32) outs(%b : tensor<i32>) -> tensor<i32>
    %v = tensor.extract %x[] : tensor<i32>
    scf.yield %x, %y, %v : tensor<i32>, tensor<i32>, i32
  }
  return %r#2 : i32
}

func.func @init_and_capture(%five: i32, %nine: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : tensor<i32>
  %r:2 = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %e, %seen = %nine) -> (tensor<i32>, i32) {
    %x = tensor.insert %five into %a[] : tensor<i32>
    %y = tensor.insert %nine into %e[] : tensor<i32>
    %v = tensor.extract %x[] : tensor<i32>
    scf.yield %x, %v : tensor<i32>, i32
  }
  return %r#1 : i32
}

func.func @while_inits(%five: i32, %nine: i32) -> i32 {
  %false = arith.constant false
  %e = tensor.empty() : tensor<i32>
  %r:3 = scf.while (%a = %e, %b = %e) : (tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>, i32) {
    %x = tensor.insert %five into %a[] : tensor<i32>
    %y = tensor.insert %nine into %b[] : tensor<i32>
    %v = tensor.extract %x[] : tensor<i32>
    scf.condition(%false) %x, %y, %v : tensor<i32>, tensor<i32>, i32
  } do {
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %v: i32):
    scf.yield %a, %b : tensor<i32>, tensor<i32>
  }
  return %r#2 : i32
}

func.func private @two_scratches(%a: tensor<i32>, %b: tensor<i32>, %five: i32, %nine: i32) -> i32 {
  %x = linalg.fill ins(%five : i32) outs(%a : tensor<i32>) -> tensor<i32>
  %y = linalg.fill ins(%nine : i32) outs(%b : tensor<i32>) -> tensor<i32>
  %v = tensor.extract %x[] : tensor<i32>
  return %v : i32
}

func.func @call_operands(%five: i32, %nine: i32) -> i32 {
  %t = tensor.from_elements %nine : tensor<i32>
  %v = call @two_scratches(%t, %t, %five, %nine) : (tensor<i32>, tensor<i32>, i32, i32) -> i32
  return %v : i32
}

func.func private @twice(%t: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  return %t, %t : tensor<i32>, tensor<i32>
}

// Each op gives the untouched tensor of the one before twice, and one of the two is overwritten.
func.func @results(%five: i32, %nine: i32, %n: index) -> (i32, i32, i32, i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c = arith.cmpi ne, %five, %nine : i32
  %t = tensor.from_elements %five : tensor<i32>
  %a:2 = scf.if %c -> (tensor<i32>, tensor<i32>) {
    scf.yield %t, %t : tensor<i32>, tensor<i32>
  } else {
    scf.yield %t, %t : tensor<i32>, tensor<i32>
  }
  %wa = tensor.insert %nine into %a#1[] : tensor<i32>
  %va = tensor.extract %wa[] : tensor<i32>
  %b:2 = scf.execute_region -> (tensor<i32>, tensor<i32>) {
    scf.yield %a#0, %a#0 : tensor<i32>, tensor<i32>
  }
  %wb = tensor.insert %nine into %b#1[] : tensor<i32>
  %vb = tensor.extract %wb[] : tensor<i32>
  %s:2 = scf.index_switch %n -> tensor<i32>, tensor<i32>
  default { scf.yield %b#0, %b#0 : tensor<i32>, tensor<i32> }
  %ws = tensor.insert %nine into %s#1[] : tensor<i32>
  %vs = tensor.extract %ws[] : tensor<i32>
  %l:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %s#0, %y = %s#0) -> (tensor<i32>, tensor<i32>) {
    scf.yield %x, %x : tensor<i32>, tensor<i32>
  }
  %wl = tensor.insert %nine into %l#1[] : tensor<i32>
  %vl = tensor.extract %wl[] : tensor<i32>
  %f:2 = call @twice(%l#0) : (tensor<i32>) -> (tensor<i32>, tensor<i32>)
  %wf = tensor.insert %nine into %f#1[] : tensor<i32>
  %vf = tensor.extract %wf[] : tensor<i32>
  cf.br ^end(%f#0, %f#0 : tensor<i32>, tensor<i32>)
^end(%p: tensor<i32>, %q: tensor<i32>):
  %wq = tensor.insert %nine into %q[] : tensor<i32>
  %vq = tensor.extract %wq[] : tensor<i32>
  %v = tensor.extract %p[] : tensor<i32>
  return %v, %va, %vb, %vs, %vl, %vf, %vq : i32, i32, i32, i32, i32, i32, i32
}
