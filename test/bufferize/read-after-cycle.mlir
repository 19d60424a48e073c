// A write inside a cycle of branches must spare a tensor that is read after the cycle, whichever
// successor leaves it.
// RUN: pyqopt %s --one-shot-bufferize -o %t
// RUN: pyqopt-run %t --function=exit_second --input=5 | FileCheck %s
// RUN: pyqopt-run %t --function=exit_first --input=5 | FileCheck %s

// CHECK: result[0]: i32=5{{$}}
func.func @exit_second(%x: i32) -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %nine = arith.constant 9 : i32
  %old = tensor.from_elements %x : tensor<i32>
  cf.br ^header(%true : i1)
^header(%again: i1):
  cf.cond_br %again, ^body, ^exit
^body:
  %new = linalg.fill ins(%nine : i32) outs(%old : tensor<i32>) -> tensor<i32>
  cf.br ^header(%false : i1)
^exit:
  %value = tensor.extract %old[] : tensor<i32>
  return %value : i32
}

func.func @exit_first(%x: i32) -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  %nine = arith.constant 9 : i32
  %old = tensor.from_elements %x : tensor<i32>
  cf.br ^header(%false : i1)
^header(%done: i1):
  cf.cond_br %done, ^exit, ^body
^body:
  %new = linalg.fill ins(%nine : i32) outs(%old : tensor<i32>) -> tensor<i32>
  cf.br ^header(%true : i1)
^exit:
  %value = tensor.extract %old[] : tensor<i32>
  return %value : i32
}
