// RUN: pyqopt-run %s --function=integers | FileCheck %s --check-prefix=INTEGERS
// RUN: pyqopt-run %s --function=rows | FileCheck %s --check-prefix=ROWS
// RUN: pyqopt-run %s --function=lanes | FileCheck %s --check-prefix=LANES

// An i24 takes four bytes, of which a store writes three. Its constants stay packed.
// INTEGERS: result[0]: 8xi8=1 0 0 9 -2 -1 -1 9
func.func @integers() -> memref<8xi8> {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i8
  %x = arith.constant dense<[1, -2]> : tensor<2xi24>
  %bytes = memref.alloc() : memref<8xi8>
  linalg.fill ins(%nine : i8) outs(%bytes : memref<8xi8>)
  %view = memref.view %bytes[%c0][] : memref<8xi8> to memref<2xi24>
  bufferization.materialize_in_destination %x in writable %view : (tensor<2xi24>, memref<2xi24>) -> ()
  return %bytes : memref<8xi8>
}

// Each row of a vector is padded.
// ROWS: result[0]: 8xi8=1 2 3 9 4 5 6 9
func.func @rows() -> memref<8xi8> {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i8
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %bytes = memref.alloc() : memref<8xi8>
  linalg.fill ins(%nine : i8) outs(%bytes : memref<8xi8>)
  %view = memref.view %bytes[%c0][] : memref<8xi8> to memref<1xvector<2x3xi8>>
  memref.store %x, %view[%c0] : memref<1xvector<2x3xi8>>
  return %bytes : memref<8xi8>
}

// Narrow lanes share bytes.
// LANES: result[0]: i8=67
// LANES: result[1]: 2x2xi4=[1 2][3 4]
func.func @lanes() -> (i8, vector<2x2xi4>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %x = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi4>
  %bytes = memref.alloc() : memref<4xi8>
  %view = memref.view %bytes[%c0][] : memref<4xi8> to memref<2xvector<2x2xi4>>
  memref.store %x, %view[%c1] : memref<2xvector<2x2xi4>>
  %last = memref.load %bytes[%c3] : memref<4xi8>
  %back = memref.load %view[%c1] : memref<2xvector<2x2xi4>>
  return %last, %back : i8, vector<2x2xi4>
}
