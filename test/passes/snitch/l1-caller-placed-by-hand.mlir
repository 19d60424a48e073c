// A callee's buffer keeps clear of the view that its caller has filled.
// RUN: pyqopt %s --quidditch-lower-l1-allocations | pyqopt-run - | FileCheck %s
// CHECK: result[0]: i32=1

!cell = memref<i32, #quidditch_snitch.l1_encoding>
func.func private @inner() {
  %nine = arith.constant 9 : i32
  %a = memref.alloca() : !cell
  memref.store %nine, %a[] : !cell
  return
}
func.func private @middle() {
  call @inner() : () -> ()
  return
}
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %l1 = quidditch_snitch.l1_memory_view -> memref<112640xi8>
  %a = memref.view %l1[%c0][] : memref<112640xi8> to memref<i32>
  memref.store %one, %a[] : memref<i32>
  call @middle() : () -> ()
  %x = memref.load %a[] : memref<i32>
  return %x : i32
}
