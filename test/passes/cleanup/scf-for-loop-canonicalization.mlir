// RUN: pyqopt %s --scf-for-loop-canonicalization | FileCheck %s

// CHECK-LABEL: @tile_sizes
// CHECK: %[[PARTIAL:.+]] = affine.min
// CHECK-NEXT: "test.use"(%c4, %[[PARTIAL]], %c-4)
func.func @tile_sizes() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  scf.for %i = %c0 to %c16 step %c4 {
    %full = affine.min affine_map<(d0) -> (4, 16 - d0)>(%i)
    %partial = affine.min affine_map<(d0) -> (4, 15 - d0)>(%i)
    %max = affine.max affine_map<(d0) -> (-4, d0 - 16)>(%i)
    "test.use"(%full, %partial, %max) : (index, index, index) -> ()
  }
  return
}

// CHECK-LABEL: @nested_tiles
// CHECK: "test.use"(%c4)
func.func @nested_tiles() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %c16 = arith.constant 16 : index
  %c128 = arith.constant 128 : index
  scf.for %i = %c0 to %c128 step %c16 {
    %outer = affine.min affine_map<(d0, d1) -> (16, d1 - d0)>(%i, %c128)
    scf.for %j = %c0 to %outer step %c4 {
      %inner = affine.min affine_map<(d0, d1) -> (4, d1 - d0)>(%j, %outer)
      "test.use"(%inner) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @symbolic_multiple
// CHECK: "test.use"(%c4)
func.func @symbolic_multiple(%n: index) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %end = affine.apply affine_map<(d0) -> (d0 * 4)>(%n)
  scf.for %i = %c0 to %end step %c4 {
    %size = affine.min affine_map<(d0, d1) -> (4, d1 - d0)>(%i, %end)
    "test.use"(%size) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @carried_sizes
// CHECK: scf.for
// CHECK-NEXT: tensor.dim %arg0
// CHECK-NEXT: tensor.dim %arg5
// CHECK: tensor.dim %arg0
func.func @carried_sizes(%t: tensor<?xf32>, %n: index, %f: f32) -> index {
  %c0 = arith.constant 0 : index
  %r:2 = scf.for %i = %c0 to %n step %n iter_args(%a = %t, %b = %t)
      -> (tensor<?xf32>, tensor<?xf32>) {
    %fixed = tensor.dim %a, %c0 : tensor<?xf32>
    %varies = tensor.dim %b, %c0 : tensor<?xf32>
    %next = tensor.insert %f into %a[%i] : tensor<?xf32>
    %other = "test.make"(%fixed, %varies) : (index, index) -> tensor<?xf32>
    scf.yield %next, %other : tensor<?xf32>, tensor<?xf32>
  }
  %size = tensor.dim %r#0, %c0 : tensor<?xf32>
  return %size : index
}
