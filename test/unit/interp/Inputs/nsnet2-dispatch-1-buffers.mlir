"builtin.module"() ({
  "func.func"() <{function_type = (memref<1x400xf64>, memref<1200x400xf64>, memref<1x1200xf64>, memref<1x1200xf64>) -> (), sym_name = "main$async_dispatch_1_matmul_transpose_b_1x1200x400_f64"}> ({
  ^bb0(%arg0: memref<1x400xf64>, %arg1: memref<1200x400xf64>, %arg2: memref<1x1200xf64>, %arg3: memref<1x1200xf64>):
    %0 = "arith.constant"() <{value = 0 : index}> : () -> index
    %1 = "arith.constant"() <{value = 50 : index}> : () -> index
    %2 = "arith.constant"() <{value = 88 : index}> : () -> index
    %3 = "arith.constant"() <{value = 400 : index}> : () -> index
    %4 = "arith.constant"() <{value = 1200 : index}> : () -> index
    %5 = "arith.constant"() <{value = 1232 : index}> : () -> index
    %6 = "memref.alloca"() <{alignment = 64 : i64, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1x1200xf64, #quidditch_snitch.l1_encoding>
    %7 = "quidditch_snitch.compute_core_index"() : () -> index
    %8 = "affine.apply"(%7) <{map = affine_map<()[s0] -> (s0 * 150)>}> : (index) -> index
    "scf.for"(%8, %4, %4) ({
    ^bb0(%arg33: index):
      %52 = "memref.subview"(%6, %arg33) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 1, 150>, static_strides = array<i64: 1, 1>}> : (memref<1x1200xf64, #quidditch_snitch.l1_encoding>, index) -> memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>
      "quidditch_snitch.memref.microkernel"(%52) ({
      ^bb0(%arg34: memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>):
        %53 = "arith.constant"() <{value = 0.000000e+00 : f64}> : () -> f64
        "linalg.fill"(%53, %arg34) <{operandSegmentSizes = array<i32: 1, 1>}> ({
        ^bb0(%arg35: f64, %arg36: f64):
          "linalg.yield"(%arg35) : (f64) -> ()
        }) : (f64, memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
      }) : (memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
      "quidditch_snitch.microkernel_fence"() : () -> ()
      "scf.yield"() : () -> ()
    }) : (index, index, index) -> ()
    %9 = "memref.alloca"() <{alignment = 64 : i64, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1x1232xf64, #quidditch_snitch.l1_encoding>
    %10 = "memref.subview"(%9) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0, 0>, static_sizes = array<i64: 1, 1200>, static_strides = array<i64: 1, 1>}> : (memref<1x1232xf64, #quidditch_snitch.l1_encoding>) -> memref<1x1200xf64, strided<[1232, 1]>, #quidditch_snitch.l1_encoding>
    %11 = "affine.apply"(%7) <{map = affine_map<()[s0] -> (s0 * 154)>}> : (index) -> index
    "scf.for"(%11, %5, %5) ({
    ^bb0(%arg29: index):
      %50 = "memref.subview"(%9, %arg29) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 1, 154>, static_strides = array<i64: 1, 1>}> : (memref<1x1232xf64, #quidditch_snitch.l1_encoding>, index) -> memref<1x154xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>
      "quidditch_snitch.memref.microkernel"(%50) ({
      ^bb0(%arg30: memref<1x154xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>):
        %51 = "arith.constant"() <{value = 0.000000e+00 : f64}> : () -> f64
        "linalg.fill"(%51, %arg30) <{operandSegmentSizes = array<i32: 1, 1>}> ({
        ^bb0(%arg31: f64, %arg32: f64):
          "linalg.yield"(%arg31) : (f64) -> ()
        }) : (f64, memref<1x154xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
      }) : (memref<1x154xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
      "quidditch_snitch.microkernel_fence"() : () -> ()
      "scf.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "scf.for"(%0, %3, %1) ({
    ^bb0(%arg11: index):
      %22 = "memref.subview"(%arg0, %arg11) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 1, 50>, static_strides = array<i64: 1, 1>}> : (memref<1x400xf64>, index) -> memref<1x50xf64, strided<[400, 1], offset: ?>>
      %23 = "memref.alloca"() <{alignment = 64 : i64, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1x50xf64, #quidditch_snitch.l1_encoding>
      %24 = "dma.start_transfer"(%22, %23) : (memref<1x50xf64, strided<[400, 1], offset: ?>>, memref<1x50xf64, #quidditch_snitch.l1_encoding>) -> !dma.token
      "dma.wait_for_transfer"(%24) : (!dma.token) -> ()
      %25 = "memref.alloca"() <{alignment = 64 : i64, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<88x50xf64, #quidditch_snitch.l1_encoding>
      %26 = "memref.alloca"() <{alignment = 64 : i64, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<88x50xf64, #quidditch_snitch.l1_encoding>
      %27 = "memref.subview"(%arg1, %arg11) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 88, 50>, static_strides = array<i64: 1, 1>}> : (memref<1200x400xf64>, index) -> memref<88x50xf64, strided<[400, 1], offset: ?>>
      %28 = "dma.start_transfer"(%27, %25) : (memref<88x50xf64, strided<[400, 1], offset: ?>>, memref<88x50xf64, #quidditch_snitch.l1_encoding>) -> !dma.token
      %29:2 = "scf.for"(%2, %5, %2, %25, %28) ({
      ^bb0(%arg19: index, %arg20: memref<88x50xf64, #quidditch_snitch.l1_encoding>, %arg21: !dma.token):
        %36 = "affine.min"(%arg19) <{map = affine_map<(d0) -> (1200, d0 + 88)>}> : (index) -> index
        %37 = "affine.apply"(%36, %arg19) <{map = affine_map<(d0, d1) -> (d0 - d1)>}> : (index, index) -> index
        %38 = "memref.subview"(%arg1, %arg19, %arg11, %37) <{operandSegmentSizes = array<i32: 1, 2, 1, 0>, static_offsets = array<i64: -9223372036854775808, -9223372036854775808>, static_sizes = array<i64: -9223372036854775808, 50>, static_strides = array<i64: 1, 1>}> : (memref<1200x400xf64>, index, index, index) -> memref<?x50xf64, strided<[400, 1], offset: ?>>
        %39 = "affine.apply"(%arg19) <{map = affine_map<(d0) -> ((d0 floordiv 88) mod 2)>}> : (index) -> index
        %40 = "scf.index_switch"(%39) <{cases = array<i64: 0>}> ({
          "scf.yield"(%26) : (memref<88x50xf64, #quidditch_snitch.l1_encoding>) -> ()
        }, {
          "scf.yield"(%25) : (memref<88x50xf64, #quidditch_snitch.l1_encoding>) -> ()
        }) : (index) -> memref<88x50xf64, #quidditch_snitch.l1_encoding>
        %41 = "memref.subview"(%40, %37) <{operandSegmentSizes = array<i32: 1, 0, 1, 0>, static_offsets = array<i64: 0, 0>, static_sizes = array<i64: -9223372036854775808, 50>, static_strides = array<i64: 1, 1>}> : (memref<88x50xf64, #quidditch_snitch.l1_encoding>, index) -> memref<?x50xf64, strided<[50, 1]>, #quidditch_snitch.l1_encoding>
        %42 = "dma.start_transfer"(%38, %41) : (memref<?x50xf64, strided<[400, 1], offset: ?>>, memref<?x50xf64, strided<[50, 1]>, #quidditch_snitch.l1_encoding>) -> !dma.token
        %43 = "affine.apply"(%arg19) <{map = affine_map<(d0) -> (d0 - 88)>}> : (index) -> index
        %44 = "memref.subview"(%9, %43) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 1, 88>, static_strides = array<i64: 1, 1>}> : (memref<1x1232xf64, #quidditch_snitch.l1_encoding>, index) -> memref<1x88xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>
        "dma.wait_for_transfer"(%arg21) : (!dma.token) -> ()
        %45 = "affine.apply"(%7) <{map = affine_map<()[s0] -> (s0 * 11)>}> : (index) -> index
        "scf.for"(%45, %2, %2) ({
        ^bb0(%arg22: index):
          %46 = "memref.subview"(%arg20, %arg22) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808, 0>, static_sizes = array<i64: 11, 50>, static_strides = array<i64: 1, 1>}> : (memref<88x50xf64, #quidditch_snitch.l1_encoding>, index) -> memref<11x50xf64, strided<[50, 1], offset: ?>, #quidditch_snitch.l1_encoding>
          %47 = "memref.subview"(%44, %arg22) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 1, 11>, static_strides = array<i64: 1, 1>}> : (memref<1x88xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>, index) -> memref<1x11xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>
          "quidditch_snitch.memref.microkernel"(%23, %46, %47) ({
          ^bb0(%arg23: memref<1x50xf64, #quidditch_snitch.l1_encoding>, %arg24: memref<11x50xf64, strided<[50, 1], offset: ?>, #quidditch_snitch.l1_encoding>, %arg25: memref<1x11xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>):
            "linalg.matmul_transpose_b"(%arg23, %arg24, %arg25) <{operandSegmentSizes = array<i32: 2, 1>}> ({
            ^bb0(%arg26: f64, %arg27: f64, %arg28: f64):
              %48 = "arith.mulf"(%arg26, %arg27) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
              %49 = "arith.addf"(%arg28, %48) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
              "linalg.yield"(%49) : (f64) -> ()
            }) {linalg.memoized_indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [0, 88, 50], l1_tiles_interchange = [2, 0, 1], dual_buffer = true>} : (memref<1x50xf64, #quidditch_snitch.l1_encoding>, memref<11x50xf64, strided<[50, 1], offset: ?>, #quidditch_snitch.l1_encoding>, memref<1x11xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
          }) : (memref<1x50xf64, #quidditch_snitch.l1_encoding>, memref<11x50xf64, strided<[50, 1], offset: ?>, #quidditch_snitch.l1_encoding>, memref<1x11xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
          "quidditch_snitch.microkernel_fence"() : () -> ()
          "scf.yield"() : () -> ()
        }) : (index, index, index) -> ()
        "scf.yield"(%40, %42) : (memref<88x50xf64, #quidditch_snitch.l1_encoding>, !dma.token) -> ()
      }) : (index, index, index, memref<88x50xf64, #quidditch_snitch.l1_encoding>, !dma.token) -> (memref<88x50xf64, #quidditch_snitch.l1_encoding>, !dma.token)
      %30 = "memref.subview"(%9) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0, 1144>, static_sizes = array<i64: 1, 88>, static_strides = array<i64: 1, 1>}> : (memref<1x1232xf64, #quidditch_snitch.l1_encoding>) -> memref<1x88xf64, strided<[1232, 1], offset: 1144>, #quidditch_snitch.l1_encoding>
      "dma.wait_for_transfer"(%29#1) : (!dma.token) -> ()
      %31 = "affine.apply"(%7) <{map = affine_map<()[s0] -> (s0 * 11)>}> : (index) -> index
      "scf.for"(%31, %2, %2) ({
      ^bb0(%arg12: index):
        %32 = "memref.subview"(%29#0, %arg12) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808, 0>, static_sizes = array<i64: 11, 50>, static_strides = array<i64: 1, 1>}> : (memref<88x50xf64, #quidditch_snitch.l1_encoding>, index) -> memref<11x50xf64, strided<[50, 1], offset: ?>, #quidditch_snitch.l1_encoding>
        %33 = "memref.subview"(%30, %arg12) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 1, 11>, static_strides = array<i64: 1, 1>}> : (memref<1x88xf64, strided<[1232, 1], offset: 1144>, #quidditch_snitch.l1_encoding>, index) -> memref<1x11xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>
        "quidditch_snitch.memref.microkernel"(%23, %32, %33) ({
        ^bb0(%arg13: memref<1x50xf64, #quidditch_snitch.l1_encoding>, %arg14: memref<11x50xf64, strided<[50, 1], offset: ?>, #quidditch_snitch.l1_encoding>, %arg15: memref<1x11xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>):
          "linalg.matmul_transpose_b"(%arg13, %arg14, %arg15) <{operandSegmentSizes = array<i32: 2, 1>}> ({
          ^bb0(%arg16: f64, %arg17: f64, %arg18: f64):
            %34 = "arith.mulf"(%arg16, %arg17) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
            %35 = "arith.addf"(%arg18, %34) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
            "linalg.yield"(%35) : (f64) -> ()
          }) {linalg.memoized_indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], lowering_config = #quidditch_snitch.lowering_config<l1_tiles = [0, 88, 50], l1_tiles_interchange = [2, 0, 1], dual_buffer = true>} : (memref<1x50xf64, #quidditch_snitch.l1_encoding>, memref<11x50xf64, strided<[50, 1], offset: ?>, #quidditch_snitch.l1_encoding>, memref<1x11xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
        }) : (memref<1x50xf64, #quidditch_snitch.l1_encoding>, memref<11x50xf64, strided<[50, 1], offset: ?>, #quidditch_snitch.l1_encoding>, memref<1x11xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
        "quidditch_snitch.microkernel_fence"() : () -> ()
        "scf.yield"() : () -> ()
      }) : (index, index, index) -> ()
      "scf.yield"() : () -> ()
    }) : (index, index, index) -> ()
    %12 = "memref.alloca"() <{alignment = 64 : i64, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1x1200xf64, #quidditch_snitch.l1_encoding>
    %13 = "dma.start_transfer"(%arg2, %12) : (memref<1x1200xf64>, memref<1x1200xf64, #quidditch_snitch.l1_encoding>) -> !dma.token
    "dma.wait_for_transfer"(%13) : (!dma.token) -> ()
    %14 = "memref.alloca"() <{alignment = 64 : i64, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1x1200xf64, #quidditch_snitch.l1_encoding>
    %15 = "dma.start_transfer"(%arg3, %14) : (memref<1x1200xf64>, memref<1x1200xf64, #quidditch_snitch.l1_encoding>) -> !dma.token
    "dma.wait_for_transfer"(%15) : (!dma.token) -> ()
    %16 = "affine.apply"(%7) <{map = affine_map<()[s0] -> (s0 * 150)>}> : (index) -> index
    "scf.for"(%16, %4, %4) ({
    ^bb0(%arg4: index):
      %18 = "memref.subview"(%10, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 1, 150>, static_strides = array<i64: 1, 1>}> : (memref<1x1200xf64, strided<[1232, 1]>, #quidditch_snitch.l1_encoding>, index) -> memref<1x150xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>
      %19 = "memref.subview"(%12, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 1, 150>, static_strides = array<i64: 1, 1>}> : (memref<1x1200xf64, #quidditch_snitch.l1_encoding>, index) -> memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>
      %20 = "memref.subview"(%14, %arg4) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: 0, -9223372036854775808>, static_sizes = array<i64: 1, 150>, static_strides = array<i64: 1, 1>}> : (memref<1x1200xf64, #quidditch_snitch.l1_encoding>, index) -> memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>
      "quidditch_snitch.memref.microkernel"(%18, %19, %20) ({
      ^bb0(%arg5: memref<1x150xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>, %arg6: memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>, %arg7: memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>):
        "linalg.generic"(%arg5, %arg6, %arg7) <{indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 2, 1>}> ({
        ^bb0(%arg8: f64, %arg9: f64, %arg10: f64):
          %21 = "arith.addf"(%arg8, %arg9) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
          "linalg.yield"(%21) : (f64) -> ()
        }) : (memref<1x150xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>, memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>, memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
      }) : (memref<1x150xf64, strided<[1232, 1], offset: ?>, #quidditch_snitch.l1_encoding>, memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>, memref<1x150xf64, strided<[1200, 1], offset: ?>, #quidditch_snitch.l1_encoding>) -> ()
      "quidditch_snitch.microkernel_fence"() : () -> ()
      "scf.yield"() : () -> ()
    }) : (index, index, index) -> ()
    %17 = "dma.start_transfer"(%14, %arg3) : (memref<1x1200xf64, #quidditch_snitch.l1_encoding>, memref<1x1200xf64>) -> !dma.token
    "dma.wait_for_transfer"(%17) : (!dma.token) -> ()
    "func.return"() : () -> ()
  }) {hal.executable.target = #hal.executable.target<"quidditch", "static", {compute_cores = 8 : i32}>} : () -> ()
}) : () -> ()
