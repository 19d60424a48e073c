// The loop may give %x back unchanged, so the sum must not be left in %x.
// RUN: pyqopt %s --quidditch-l1-pipeline=assert-compiled | pyqopt-run - --input=4xi32=3 | FileCheck %s
// CHECK: result[0]: 4xi32=6 6 6 6
// CHECK: result[1]: 4xi32=3 3 3 3
!t = tensor<4xi32>
func.func @kernel(%x: !t) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %same = scf.for %i = %c0 to %c0 step %c1 iter_args(%old = %x) -> !t {
    %new = linalg.mul ins(%old, %old : !t, !t) outs(%old : !t) -> !t
    scf.yield %new : !t
  }
  %sum = linalg.add ins(%same, %same : !t, !t) outs(%x : !t) -> !t
  return %sum, %same : !t, !t
}
