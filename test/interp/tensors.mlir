// Undefined padding may be computed on, as long as it is cut off.
// RUN: pyqopt-run %s --function=padding --input=1,2 | FileCheck %s --check-prefix=PADDING
// PADDING: result[0]: 2xf32=1 4
func.func @padding(%x: tensor<2xf32>) -> tensor<2xf32> {
  %poison = ub.poison : f32
  %p = tensor.pad %x low[0] high[2] {
  ^bb0(%i: index):
    tensor.yield %poison : f32
  } : tensor<2xf32> to tensor<4xf32>
  %squares = arith.mulf %p, %p : tensor<4xf32>
  %r = tensor.extract_slice %squares[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %r : tensor<2xf32>
}

// RUN: pyqopt-run %s --function=packing --input=1,2,3,4,5,6 | FileCheck %s --check-prefix=PACKING
// PACKING: result[0]: 2x2x2xi32={{\[\[}}1 2][4 5]]{{\[\[}}3 0][6 0]]
// PACKING-NEXT: result[1]: 2x3xi32=[1 2 3][4 5 6]
func.func @packing(%x: tensor<2x3xi32>) -> (tensor<2x2x2xi32>, tensor<2x3xi32>) {
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : tensor<2x2x2xi32>
  %p = linalg.pack %x padding_value(%zero : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %f = tensor.empty() : tensor<2x3xi32>
  %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %f : tensor<2x2x2xi32> -> tensor<2x3xi32>
  return %p, %u : tensor<2x2x2xi32>, tensor<2x3xi32>
}

// RUN: pyqopt-run %s --function=indexed --input=1,2,3,4,5,6 | FileCheck %s --check-prefix=INDEXED
// INDEXED: result[0]: 2x2xi32=[3 6][1 4]
// INDEXED-NEXT: result[1]: 2x3xi32=[1 3 1][4 6 4]
func.func @indexed(%x: tensor<2x3xi32>) -> (tensor<2x2xi32>, tensor<2x3xi32>) {
  %from = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
  %to = arith.constant dense<[[1], [2]]> : tensor<2x1xindex>
  %g = tensor.gather %x[%from] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  %s = tensor.scatter %g into %x[%to] scatter_dims([1]) unique : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>
  return %g, %s : tensor<2x2xi32>, tensor<2x3xi32>
}

// The first body runs for all rows at once, column by column; the second element by element.
// RUN: pyqopt-run %s --function=argmax --input=1,9,3,7,5,7 | FileCheck %s --check-prefix=ARGMAX
// ARGMAX: result[0]: 2xindex=1 0
// ARGMAX-NEXT: result[1]: 2xi32=12 19
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @argmax(%x: tensor<2x3xi32>) -> (tensor<2xindex>, tensor<2xi32>) {
  %one = arith.constant 1 : i32
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %none = tensor.empty() : tensor<2xindex>
  %r:2 = linalg.generic {indexing_maps = [#all, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<2x3xi32>) outs(%zeros, %none : tensor<2xi32>, tensor<2xindex>) {
  ^bb0(%v: i32, %best: i32, %where: index):
    %j = linalg.index 1 : index
    %better = arith.cmpi sgt, %v, %best : i32
    %m = arith.select %better, %v, %best : i32
    %w = arith.select %better, %j, %where : index
    linalg.yield %m, %w : i32, index
  } -> (tensor<2xi32>, tensor<2xindex>)
  %s = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<2x3xi32>) outs(%zeros : tensor<2xi32>) {
  ^bb0(%v: i32, %sum: i32):
    %counts = arith.cmpi sgt, %v, %one : i32
    %next = scf.if %counts -> i32 {
      %more = arith.addi %sum, %v : i32
      scf.yield %more : i32
    } else {
      scf.yield %sum : i32
    }
    linalg.yield %next : i32
  } -> tensor<2xi32>
  return %r#1, %s : tensor<2xindex>, tensor<2xi32>
}

// RUN: pyqopt-run %s --function=rounding --input=2049,-2049,2051,1e6 | FileCheck %s --check-prefix=ROUNDING
// ROUNDING: result[0]: 4xf32=2048 -2048 2052 inf
// ROUNDING-NEXT: result[1]: 4xf32=2048 -2050 2050 65504
// ROUNDING-NEXT: result[2]: 4xf32=2050 -2050 2052 inf
func.func @rounding(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %even = arith.truncf %x : tensor<4xf32> to tensor<4xf16>
  %down = arith.truncf %x downward : tensor<4xf32> to tensor<4xf16>
  %away = arith.truncf %x to_nearest_away : tensor<4xf32> to tensor<4xf16>
  %a = arith.extf %even : tensor<4xf16> to tensor<4xf32>
  %b = arith.extf %down : tensor<4xf16> to tensor<4xf32>
  %c = arith.extf %away : tensor<4xf16> to tensor<4xf32>
  return %a, %b, %c : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// RUN: pyqopt-run %s --function=widths --input=7,-8 --input=1.5 --input=5 | FileCheck %s --check-prefix=WIDTHS
// WIDTHS: result[0]: 2xi4=-2 0
// WIDTHS-NEXT: result[1]: 2xi1=0 1
// WIDTHS-NEXT: result[2]: f32=6
// WIDTHS-NEXT: result[3]: index=12
func.func @widths(%x: tensor<2xi4>, %small: f4E2M1FN, %scale: f32) -> (tensor<2xi4>, tensor<2xi1>, f32, index) {
  %sum, %carry = arith.addui_extended %x, %x : tensor<2xi4>, tensor<2xi1>
  %scaled = arith.scaling_extf %small, %scale : f4E2M1FN, f32 to f32
  %total = affine.parallel (%i) = (0) to (7) step (2) reduce ("addi") -> i64 {
    %n = arith.index_cast %i : index to i64
    affine.yield %n : i64
  }
  %index = arith.index_cast %total : i64 to index
  return %sum, %carry, %scaled, %index : tensor<2xi4>, tensor<2xi1>, f32, index
}
