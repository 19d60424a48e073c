// A named op stays in generic form if the parser could not make its body.
// RUN: pyqopt %s | pyqopt | FileCheck %s

// CHECK: "linalg.add"(%arg0, %arg0, %arg0)
// CHECK: arith.addi
func.func @on_indices(%m: memref<4xindex>) {
  "linalg.add"(%m, %m, %m) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%a: index, %b: index, %out: index):
    %sum = arith.addi %a, %b : index
    linalg.yield %sum : index
  }) : (memref<4xindex>, memref<4xindex>, memref<4xindex>) -> ()
  return
}
