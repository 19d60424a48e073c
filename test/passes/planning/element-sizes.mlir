// RUN: pyqopt %s --plan-memory | FileCheck %s

// Once lowered, each of these vectors takes 16 bytes and each i24 takes 4.
// CHECK: memref.alloca() {alignment = 16 : i64} : memref<44xi8>
func.func @padded_elements() {
  %a = memref.alloca() : memref<2xvector<3xf32>>
  %b = memref.alloca() : memref<3xi24>
  "test.use"(%a, %b) : (memref<2xvector<3xf32>>, memref<3xi24>) -> ()
  return
}
