// What is printed is the input, from custom and from generic form.
// RUN: grep -v "^//" %s | grep . > %t
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | grep . | diff - %t
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
module {
  util.global private mutable @m = dense<1.000000e+00> : tensor<2xf32>
  util.global public @i <inlining_policy = #util.inline.never> {foo} = 3 : i32
  util.global private mutable @u : tensor<?xf32>
  util.global private mutable @d : tensor<?xf32> = dense<1.000000e+00> : tensor<2xf32>
  util.global public @v = #util.uninitialized : tensor<2xf32>
  ml_program.global private mutable @seed(dense<0> : tensor<i64>) : tensor<i64>
  ml_program.global public @one(dense<1> : tensor<i64>) : tensor<i64> {a}
  util.global private @z : i32
  util.initializer attributes {a} {
    %c1_i32 = arith.constant 1 : i32
    util.global.store %c1_i32, @z : i32
    util.return
  }
  util.func private @ext(%arg0: tensor<2xf32> {x.y}, %arg1: i32) -> (%arg0, i32 {a.b}) attributes {nosideeffects}
  util.func private @ext2(%arg0: tensor<2xf32>, %arg1: i32) -> %arg0 as tensor<2xi32>
  util.func private @ext3(%arg0: tensor<2xf32>, %arg1: i32) -> (i32 {a.b})
  util.func private @ext4()
  util.func public @f(%arg0: !hal.buffer_view, %arg1: !hal.buffer, %arg2: !hal.fence, %arg3: index) -> (i32, !hal.buffer_view) attributes {inlining_policy = #util.inline.never} {
    %i = util.global.load immutable @i {k} : i32
    %m = util.global.load @m : tensor<2xf32>
    util.global.store %m, @m {k} : tensor<2xf32>
    %0:2 = util.call @ext(%m, %i) {k} : (tensor<2xf32>, i32) -> (%m, i32)
    %1 = util.call @ext2(%m, %i) : (tensor<2xf32>, i32) -> %m as tensor<2xi32>
    util.call @ext4() : () -> ()
    %seed = ml_program.global_load @seed : tensor<i64>
    %one = ml_program.global_load_const @one : tensor<i64>
    ml_program.global_store @seed = %one : tensor<i64>
    %2 = hal.tensor.import wait(%arg2) => %arg0 "x" : !hal.buffer_view -> tensor<?xf32> as tensor<?xi32>{%arg3}
    %3 = hal.tensor.import on(#hal.device.promise<@dev>) consume %arg1 : !hal.buffer -> tensor<2xf32> {note = 1 : i64}
    %4 = hal.tensor.alias wait(%arg2) => %2 : tensor<?xi32>{%arg3} to %arg0 : !hal.buffer_view
    %5:2 = hal.tensor.barrier join(%2, %3 : tensor<?xi32>, tensor<2xf32>) => %arg2 : !hal.fence
    %6 = hal.tensor.export on(#hal.device.promise<@dev>) %5#0 "y" : tensor<?xf32> as tensor<?xi32>{%arg3} -> !hal.buffer_view
    %7 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index
    %8 = util.null : !hal.fence
    %device_n = hal.devices.get %arg3 : !hal.device
    %c1 = arith.constant 1 : index
    %device_1 = hal.devices.get %c1 : !hal.device
    %fence = hal.fence.create device(%device_n : !hal.device) flags("None") : !hal.fence
    %status = hal.fence.await until([%fence, %arg2]) timeout_millis(%i) flags("None") : i32
    hal.fence.signal<%arg2 : !hal.fence>
    %9 = tensor.empty() : tensor<2xi8>
    %10 = iree_linalg_ext.quantize_affine <indexing_maps = [#map, #map, #map1, #map], quant_min = 0, quant_max = 255, storage_unsigned, zp_unsigned> ins(%m, %m, %i : tensor<2xf32>, tensor<2xf32>, i32) outs(%9 : tensor<2xi8>) -> tensor<2xi8>
    util.return %i, %6 : i32, !hal.buffer_view
  }
}

