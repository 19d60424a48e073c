// RUN: pyqopt-run %s --function=views --statistics 2>&1 | FileCheck %s --check-prefix=VIEWS
// VIEWS: result[0]: 4xi8=0 0 -128 63
// VIEWS-NEXT: result[1]: i1=0
// VIEWS-NEXT: allocations: 2
// VIEWS-NEXT: peak bytes: 12
// VIEWS-NEXT: bytes copied: 4
func.func @views() -> (memref<4xi8>, i1) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1.0 : f32
  %bytes = memref.alloc() : memref<8xi8>
  %floats = memref.view %bytes[%c0][] : memref<8xi8> to memref<2xf32>
  %tail = memref.view %bytes[%c4][] : memref<8xi8> to memref<4xi8>
  linalg.fill ins(%one : f32) outs(%floats : memref<2xf32>)
  %copy = bufferization.clone %tail : memref<4xi8> to memref<4xi8>
  %p = memref.extract_aligned_pointer_as_index %bytes : memref<8xi8> -> index
  %q = memref.extract_aligned_pointer_as_index %copy : memref<4xi8> -> index
  %same = arith.cmpi eq, %p, %q : index
  return %copy, %same : memref<4xi8>, i1
}

// RUN: pyqopt-run %s --function=layouts --input=0,1,2,3,4,5,6,7,8,9,10,11 | FileCheck %s --check-prefix=LAYOUTS
// LAYOUTS: result[0]: 2x2xi32=[5 9][7 11]
// LAYOUTS-NEXT: result[1]: index=5
// LAYOUTS-NEXT: result[2]: index=2
func.func @layouts(%m: memref<12xi32>) -> (memref<2x2xi32, strided<[2, 4], offset: 5>>, index, index) {
  %e = memref.expand_shape %m [[0, 1]] output_shape [3, 4] : memref<12xi32> into memref<3x4xi32>
  %s = memref.subview %e[1, 1] [2, 2] [1, 2] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 2], offset: 5>>
  %t = memref.transpose %s (i, j) -> (j, i) : memref<2x2xi32, strided<[4, 2], offset: 5>> to memref<2x2xi32, strided<[2, 4], offset: 5>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %t : memref<2x2xi32, strided<[2, 4], offset: 5>> -> memref<i32>, index, index, index, index, index
  return %t, %offset, %strides#0 : memref<2x2xi32, strided<[2, 4], offset: 5>>, index, index
}

// Each iteration reads what the one before wrote.
// RUN: pyqopt-run %s --function=overlapping --input=7,0,0,0 | FileCheck %s --check-prefix=OVERLAP
// OVERLAP: argument[0]: 4xi32=7 7 7 7
func.func @overlapping(%m: memref<4xi32>) {
  %head = memref.subview %m[0] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1]>>
  %tail = memref.subview %m[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
  linalg.copy ins(%head : memref<3xi32, strided<[1]>>) outs(%tail : memref<3xi32, strided<[1], offset: 1>>)
  return
}

// RUN: pyqopt-run %s --function=ownership --check-leaks --input=3,4 | FileCheck %s --check-prefix=OWNED
// OWNED: result[0]: 2xi32=3 4
// OWNED-NEXT: result[1]: i1=1
func.func @ownership(%t: tensor<2xi32>) -> (memref<2xi32>, i1) {
  %true = arith.constant true
  %a = memref.alloc() : memref<2xi32>
  %b = memref.alloc() : memref<2xi32>
  bufferization.materialize_in_destination %t in writable %b : (tensor<2xi32>, memref<2xi32>) -> ()
  %owned = bufferization.dealloc (%a, %a, %b : memref<2xi32>, memref<2xi32>, memref<2xi32>) if (%true, %true, %true) retain (%b : memref<2xi32>)
  return %b, %owned : memref<2xi32>, i1
}

// RUN: pyqopt-run %s --function=vectors --input=1,2,3,4,5,6 | FileCheck %s --check-prefix=VECTORS
// VECTORS: ( ( 2, 5 ), ( 3, 6 ), ( 9, 9 ) )
// VECTORS-NEXT: result[0]: i32=7
// VECTORS-NEXT: argument[0]: 2x3xi32=[1 2 3][4 2 5]
func.func @vectors(%m: memref<2x3xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %v = vector.transfer_read %m[%c0, %c1], %nine {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x3xi32>, vector<3x2xi32>
  vector.print %v : vector<3x2xi32>
  %flat = vector.shape_cast %v : vector<3x2xi32> to vector<6xi32>
  vector.transfer_write %flat, %m[%c1, %c1] : vector<6xi32>, memref<2x3xi32>
  %row = vector.load %m[%c1, %c1] : memref<2x3xi32>, vector<2xi32>
  %sum = vector.reduction <add>, %row : vector<2xi32> into i32
  return %sum : i32
}

// RUN: pyqopt-run %s --function=kernel --constant=8 --input=4xf32=1,2,3,4 | FileCheck %s --check-prefix=KERNEL
// KERNEL: binding[1]: 2xf32=-3 -4
func.func @kernel() {
  %offset = hal.interface.constant.load[0] : index
  %in = hal.interface.binding.subspan set(0) binding(0) type(storage_buffer) offset(%offset) : !flow.dispatch.tensor<readonly:tensor<2xf32>>
  %out = hal.interface.binding.subspan set(0) binding(1) type(storage_buffer) : !flow.dispatch.tensor<writeonly:tensor<2xf32>>
  %x = flow.dispatch.tensor.load %in, offsets = [0], sizes = [2], strides = [1] : !flow.dispatch.tensor<readonly:tensor<2xf32>> -> tensor<2xf32>
  %y = arith.negf %x : tensor<2xf32>
  flow.dispatch.tensor.store %y, %out, offsets = [0], sizes = [2], strides = [1] : tensor<2xf32> -> !flow.dispatch.tensor<writeonly:tensor<2xf32>>
  return
}
