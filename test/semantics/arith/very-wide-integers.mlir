// An integer with too many digits for decimal is written in hexadecimal, and is read back.
// RUN: pyqopt %s --canonicalize | pyqopt - -o %t
// RUN: pyqopt-run %t --input=0 | FileCheck %s

// CHECK: result[0]: 2xi80000=0x1{{0+ -0xf+$}}
// CHECK: result[1]: i80000=1{{$}}
func.func @f(%flag: i80000) -> (tensor<2xi80000>, i80000) {
  %one = arith.constant 1 : i80000
  %amount = arith.constant 70000 : i80000
  %power = arith.shli %one, %amount : i80000
  %negative = arith.subi %one, %power : i80000
  %both = tensor.from_elements %power, %negative : tensor<2xi80000>
  %sum = arith.addi %flag, %power : i80000
  cf.switch %flag : i80000, [default: ^end(%sum : i80000), -1: ^end(%flag : i80000)]
^end(%chosen: i80000):
  %back = arith.shrui %chosen, %amount : i80000
  return %both, %back : tensor<2xi80000>, i80000
}
