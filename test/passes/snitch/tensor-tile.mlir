// RUN: pyqopt %s --quidditch-tensor-tile --verify-semantics=strict --mlir-print-local-scope | FileCheck %s
// RUN: pyqopt %s --quidditch-tensor-tile=peel --verify-semantics=strict | FileCheck %s --check-prefix=PEEL
// RUN: pyqopt %s --quidditch-tensor-tile=tiling-level=thread --verify-semantics=strict | FileCheck %s --check-prefix=THREAD

#id = affine_map<(d0) -> (d0)>
module attributes {hal.executable.target = #hal.executable.target<"q", "s", {compute_cores = 4 : i32}>} {
  // CHECK-LABEL: @interchange
  // CHECK: scf.for %[[K:.*]] = %c0 to %c6 step %c3
  // CHECK-NEXT: scf.for %[[J:.*]] = %c0 to %c10 step %c4 iter_args(%[[ACC:.*]] =
  // CHECK-NEXT: %[[SIZE:.*]] = affine.min
  // CHECK: tensor.extract_slice %[[ACC]][0, %[[J]]] [2, %[[SIZE]]]
  // CHECK-NEXT: linalg.matmul {lowering_config
  // PEEL-LABEL: @interchange
  // PEEL: scf.for {{.*}} to %c8 step %c4
  // PEEL: linalg.matmul {{.*}} -> tensor<2x4xf32>
  // PEEL: linalg.matmul {{.*}} -> tensor<2x2xf32>
  // THREAD-LABEL: @interchange
  // THREAD: scf.forall (%{{.*}}) = (0) to (10) step (3) shared_outs
  // THREAD: tensor.parallel_insert_slice
  func.func @interchange(%a: tensor<2x6xf32>, %b: tensor<6x10xf32>, %c: tensor<2x10xf32>) -> tensor<2x10xf32> {
    %r = linalg.matmul {lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [0, 4, 3], l1_tiles_interchange = [2, 0, 1]>}
        ins(%a, %b : tensor<2x6xf32>, tensor<6x10xf32>) outs(%c : tensor<2x10xf32>) -> tensor<2x10xf32>
    return %r : tensor<2x10xf32>
  }

  // CHECK-LABEL: @window
  // CHECK: scf.for
  // CHECK: tensor.extract_slice %arg0[0, %{{.*}}, 0] [1, 7, 1]
  func.func @window(%x: tensor<1x13x1xf32>, %w: tensor<3x1x1xf32>, %o: tensor<1x6x1xf32>) -> tensor<1x6x1xf32> {
    %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [0, 3]>}
        ins(%x, %w : tensor<1x13x1xf32>, tensor<3x1x1xf32>) outs(%o : tensor<1x6x1xf32>) -> tensor<1x6x1xf32>
    return %r : tensor<1x6x1xf32>
  }

  // CHECK-LABEL: @fusion
  // CHECK-NOT: linalg.generic
  // CHECK: %[[LOOP:.*]]:2 = scf.for %[[I:.*]] = %c0
  // CHECK: %[[INDEX:.*]] = linalg.index 0
  // CHECK-NEXT: affine.apply
  // CHECK: linalg.add
  // CHECK: return %[[LOOP]]#0, %[[LOOP]]#1
  func.func @fusion(%x: tensor<10xi32>) -> (tensor<10xi32>, tensor<10xi32>) {
    %empty = tensor.empty() : tensor<10xi32>
    %iota = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%empty : tensor<10xi32>) {
    ^bb0(%unused: i32):
      %i = linalg.index 0 : index
      %n = arith.index_cast %i : index to i32
      linalg.yield %n : i32
    } -> tensor<10xi32>
    %r = linalg.add {lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [4]>}
        ins(%x, %iota : tensor<10xi32>, tensor<10xi32>) outs(%empty : tensor<10xi32>) -> tensor<10xi32>
    return %r, %iota : tensor<10xi32>, tensor<10xi32>
  }

  // CHECK-LABEL: @dynamic
  // CHECK: scf.for {{.*}} to %dim step %c4
  // THREAD-LABEL: @dynamic
  // THREAD-NOT: scf.forall
  func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
    %r = linalg.abs {lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [4]>}
        ins(%x : tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
    return %r : tensor<?xf32>
  }
}
