// RUN: pyqopt %s --quidditch-pad-to-tiling-config --split-input-file --verify-diagnostics | FileCheck %s
// RUN: pyqopt %s --quidditch-pad-to-tiling-config --quidditch-pad-to-tiling-config --split-input-file --verify-diagnostics | FileCheck %s

// The accumulator is one larger fill. Extra rows are arbitrary, but the reduction gets zeros.
// CHECK-LABEL: @accumulator
// CHECK: %[[ZERO:.*]] = arith.constant 0.0
// CHECK-NOT: tensor.pad
// CHECK: %[[FILL:.*]] = linalg.fill {{.*}} -> tensor<1x24xf32>
// CHECK-NEXT: tensor.pad %arg0 low[0, 0] high[0, 2]
// CHECK: tensor.yield %[[ZERO]]
// CHECK: tensor.pad %arg1 low[0, 0] high[2, 4]
// CHECK: tensor.yield %[[ZERO]]
// CHECK-NOT: tensor.pad
// CHECK: linalg.matmul {{.*}} outs(%[[FILL]] :
// CHECK-NEXT: tensor.extract_slice {{.*}}[0, 0] [1, 20]
func.func @accumulator(%x: tensor<1x10xf32>, %w: tensor<10x20xf32>) -> tensor<1x20xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x20xf32>
  %acc = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x20xf32>) -> tensor<1x20xf32>
  %r = linalg.matmul {lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [0, 8, 4]>}
      ins(%x, %w : tensor<1x10xf32>, tensor<10x20xf32>) outs(%acc : tensor<1x20xf32>) -> tensor<1x20xf32>
  return %r : tensor<1x20xf32>
}

// -----

module attributes {hal.executable.target = #hal.executable.target<"q", "s", {compute_cores = 8 : i32}>} {
  // An init that is only overwritten is not padded, which would copy it.
  // CHECK-LABEL: @cores
  // CHECK: %[[UNDEF:.*]] = ub.poison
  // CHECK: tensor.pad %arg0 low[0] high[2]
  // CHECK: tensor.yield %[[UNDEF]]
  // CHECK-NOT: tensor.pad
  // CHECK: tensor.empty() : tensor<35xf32>
  func.func @cores(%x: tensor<33xf32>, %out: tensor<33xf32>) -> tensor<33xf32> {
    %r = linalg.abs ins(%x : tensor<33xf32>) outs(%out : tensor<33xf32>) -> tensor<33xf32>
    return %r : tensor<33xf32>
  }

  // The tile divides the loop, though the cores do not divide the tile.
  // CHECK-LABEL: @uneven_tile
  // CHECK-NOT: tensor.pad
  func.func @uneven_tile(%x: tensor<1200xf32>) -> tensor<1200xf32> {
    %r = linalg.abs {lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [50]>}
        ins(%x : tensor<1200xf32>) outs(%x : tensor<1200xf32>) -> tensor<1200xf32>
    return %r : tensor<1200xf32>
  }

  // CHECK-LABEL: @may_trap
  // CHECK-NOT: tensor.pad
  // CHECK: return
  func.func @may_trap(%x: tensor<33xi32>, %y: tensor<33xi32>) -> tensor<33xi32> {
    %r = linalg.div ins(%x, %y : tensor<33xi32>, tensor<33xi32>) outs(%x : tensor<33xi32>) -> tensor<33xi32>
    return %r : tensor<33xi32>
  }
}

// -----

// Zeros in the window would raise the maximum of negative numbers.
// CHECK-LABEL: @window
// CHECK-NOT: tensor.pad
// CHECK: return
func.func @window(%x: tensor<1x6x1xf32>, %w: tensor<3xf32>, %o: tensor<1x4x1xf32>) -> tensor<1x4x1xf32> {
  %r = linalg.pooling_nwc_max {lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [0, 0, 0, 2]>}
      ins(%x, %w : tensor<1x6x1xf32>, tensor<3xf32>) outs(%o : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return %r : tensor<1x4x1xf32>
}

// -----

func.func @too_many_tiles(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{has 1 loops, but is given 2 tile sizes}}
  %r = linalg.abs {lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [2, 2]>}
      ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
