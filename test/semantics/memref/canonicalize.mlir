// RUN: pyqopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @constants_reach_the_load
// CHECK: %alloc = memref.alloc() : memref<6x8xf32>
// CHECK: %subview = memref.subview %alloc[2, 0] [1, 8] [1, 1] : memref<6x8xf32> to memref<8xf32, strided<[1], offset: 16>>
// CHECK: memref.load %subview[%arg0]
// CHECK: return %{{.*}}, %c6
func.func @constants_reach_the_load(%i: index) -> (f32, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %m = memref.alloc(%c6) : memref<?x8xf32>
  %s = memref.subview %m[%c2, 0] [1, 8] [1, 1] : memref<?x8xf32> to memref<8xf32, strided<[1], offset: ?>>
  %x = memref.load %s[%i] : memref<8xf32, strided<[1], offset: ?>>
  %d = memref.dim %m, %c0 : memref<?x8xf32>
  return %x, %d : f32, index
}

// CHECK-LABEL: @unread_buffer
// CHECK-NEXT: return
func.func @unread_buffer(%x: f32) {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  memref.dealloc %m : memref<f32>
  return
}

// CHECK-LABEL: @contradicting_casts_stay_valid
// CHECK-NEXT: memref<4xf32> to memref<?xf32>
// CHECK-NEXT: memref<?xf32> to memref<8xf32>
func.func @contradicting_casts_stay_valid(%m: memref<4xf32>) -> memref<8xf32> {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %0 : memref<?xf32> to memref<8xf32>
  return %1 : memref<8xf32>
}

// The types are equal, but the stride may not be.
// CHECK-LABEL: @reinterpreted_dynamic_stride
// CHECK-NEXT: memref.reinterpret_cast
func.func @reinterpreted_dynamic_stride(%m: memref<4xf32, strided<[?]>>, %s: index) -> memref<4xf32, strided<[?]>> {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%s] : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[?]>>
  return %0 : memref<4xf32, strided<[?]>>
}

// CHECK-LABEL: @metadata_round_trip
// CHECK-NEXT: return %arg0
func.func @metadata_round_trip(%m: memref<?xf32>) -> memref<?xf32> {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [0], sizes: [%size], strides: [1] : memref<f32> to memref<?xf32>
  return %0 : memref<?xf32>
}

// CHECK-LABEL: @reshapes_compose
// CHECK-NEXT: memref.collapse_shape %arg0 {{.*}} : memref<3x4x5xf32> into memref<12x5xf32>
// CHECK-NEXT: return
func.func @reshapes_compose(%m: memref<3x4x5xf32>) -> memref<12x5xf32> {
  %0 = memref.collapse_shape %m [[0, 1, 2]] : memref<3x4x5xf32> into memref<60xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [12, 5] : memref<60xf32> into memref<12x5xf32>
  return %1 : memref<12x5xf32>
}

// CHECK-LABEL: @transposes_compose
// CHECK-NEXT: memref.transpose %arg0 (d0, d1, d2) -> (d2, d1, d0)
func.func @transposes_compose(%m: memref<2x3x4xf32>) -> memref<4x3x2xf32, strided<[1, 4, 12]>> {
  %0 = memref.transpose %m (i, j, k) -> (j, k, i) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  %1 = memref.transpose %0 (i, j, k) -> (j, i, k) : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<4x3x2xf32, strided<[1, 4, 12]>>
  return %1 : memref<4x3x2xf32, strided<[1, 4, 12]>>
}

func.func private @use(memref<4xf32>)

// CHECK-LABEL: @alloca_leaves_the_branch
// CHECK: memref.alloca()
// CHECK-NEXT: scf.if
func.func @alloca_leaves_the_branch(%go: i1) {
  scf.if %go {
    memref.alloca_scope {
      %m = memref.alloca() : memref<4xf32>
      func.call @use(%m) : (memref<4xf32>) -> ()
    }
  }
  return
}

// CHECK-LABEL: @assumption_without_result_stays
// CHECK-NEXT: memref.assume_alignment
func.func @assumption_without_result_stays(%m: memref<4xf32>) {
  memref.assume_alignment %m, 16 : memref<4xf32>
  return
}

// CHECK-LABEL: @dead_realloc_still_frees_its_source
// CHECK-NEXT: memref.realloc %arg0
// CHECK-NEXT: memref.dealloc
func.func @dead_realloc_still_frees_its_source(%small: memref<2xf32>) {
  %large = memref.realloc %small : memref<2xf32> to memref<4xf32>
  memref.dealloc %large : memref<4xf32>
  return
}

// Loading the size right after the reshape would escape the check of the index.
// CHECK-LABEL: @guarded_dim_of_reshape
// CHECK-NEXT: memref.reshape
// CHECK-NEXT: scf.if
// CHECK-NEXT: memref.dim
func.func @guarded_dim_of_reshape(%x: memref<4xf32>, %shape: memref<?xindex>, %i: index, %exists: i1) {
  %reshaped = memref.reshape %x(%shape) : (memref<4xf32>, memref<?xindex>) -> memref<*xf32>
  scf.if %exists {
    %size = memref.dim %reshaped, %i : memref<*xf32>
    "test.use"(%size) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @metadata_of_refining_cast
// CHECK-NEXT: %c4 = arith.constant 4
// CHECK-NEXT: memref.extract_strided_metadata %arg0
// CHECK-NEXT: return %c4, %sizes#1
func.func @metadata_of_refining_cast(%x: memref<?x?xf32>) -> (index, index) {
  %cast = memref.cast %x : memref<?x?xf32> to memref<4x?xf32>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %cast
      : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
  return %sizes#0, %sizes#1 : index, index
}

// A view needs a source without a layout.
// CHECK-LABEL: @view_of_cast
// CHECK-NEXT: %cast = memref.cast %arg1
// CHECK-NEXT: memref.view %arg0
// CHECK-NEXT: memref.view %cast
func.func @view_of_cast(%plain: memref<64xi8>, %strided: memref<64xi8, strided<[?]>>, %at: index)
    -> (memref<4xf32>, memref<4xf32>) {
  %a = memref.cast %plain : memref<64xi8> to memref<?xi8>
  %b = memref.cast %strided : memref<64xi8, strided<[?]>> to memref<?xi8>
  %first = memref.view %a[%at][] : memref<?xi8> to memref<4xf32>
  %second = memref.view %b[%at][] : memref<?xi8> to memref<4xf32>
  return %first, %second : memref<4xf32>, memref<4xf32>
}
