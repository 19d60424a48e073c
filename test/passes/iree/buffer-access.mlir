// RUN: pyqopt %s --iree-eliminate-empty-tensors --iree-codegen-iree-comprehensive-bufferize --cse --canonicalize --verify-semantics=strict | FileCheck %s

#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer, ReadOnly>, #hal.pipeline.binding<storage_buffer>]>
!buffer = memref<4xf32, #hal.descriptor_type<storage_buffer>>
!shifted = memref<4xf32, strided<[1], offset: ?>, #hal.descriptor_type<storage_buffer>>
#id = affine_map<(i) -> (i)>
#reverse = affine_map<(i) -> (3 - i)>

// CHECK-LABEL: @computed_in_the_binding
// CHECK-DAG: %[[IN:.+]] = hal.interface.binding.subspan {{.*}} binding(0)
// CHECK-DAG: %[[OUT:.+]] = hal.interface.binding.subspan {{.*}} binding(1)
// CHECK-NOT: memref.alloc
// CHECK: linalg.add ins(%[[IN]], %[[IN]] : {{.*}} outs(%[[OUT]] :
// CHECK-NEXT: return
func.func @computed_in_the_binding() {
  %in = hal.interface.binding.subspan layout(#layout) binding(0) flags(ReadOnly) : !buffer
  %x = iree_codegen.load_from_buffer %in : !buffer -> tensor<4xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %y = linalg.add ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !buffer
  iree_codegen.store_to_buffer %y, %out : tensor<4xf32> into !buffer
  return
}

// The copy is in the default space, since a kernel cannot allocate a binding.
// CHECK-LABEL: @input_is_not_written
// CHECK: %[[COPY:.+]] = memref.alloc() : memref<4xf32>
// CHECK: memref.store %{{.*}}, %[[COPY]][
func.func @input_is_not_written(%v: f32) {
  %c0 = arith.constant 0 : index
  %in = hal.interface.binding.subspan layout(#layout) binding(0) flags(ReadOnly) : !buffer
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !buffer
  %x = iree_codegen.load_from_buffer %in : !buffer -> tensor<4xf32>
  %y = tensor.insert %v into %x[%c0] : tensor<4xf32>
  iree_codegen.store_to_buffer %y, %out : tensor<4xf32> into !buffer
  return
}

// CHECK-LABEL: @updated_in_place
// CHECK-NEXT: arith.constant
// CHECK-NEXT: memref.store
// CHECK-NEXT: return
func.func @updated_in_place(%buffer: memref<4xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %x = iree_codegen.load_from_buffer %buffer : memref<4xf32> -> tensor<4xf32>
  %y = tensor.insert %v into %x[%c0] : tensor<4xf32>
  iree_codegen.store_to_buffer %y, %buffer : tensor<4xf32> into memref<4xf32>
  return
}

// CHECK-LABEL: @later_write_through_a_view
// CHECK: %[[COPY:.+]] = memref.alloc()
// CHECK: memref.store
// CHECK: memref.load %[[COPY]][
func.func @later_write_through_a_view(%buffer: memref<4xf32>, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %square = memref.expand_shape %buffer [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
  %x = iree_codegen.load_from_buffer %buffer : memref<4xf32> -> tensor<4xf32>
  memref.store %v, %square[%c0, %c0] : memref<2x2xf32>
  %old = tensor.extract %x[%c0] : tensor<4xf32>
  return %old : f32
}

// CHECK-LABEL: @buffer_read_before_the_store
// CHECK: %[[COPY:.+]] = memref.alloc()
// CHECK: memref.store %{{.*}}, %[[COPY]][
// CHECK: memref.load %arg0[
func.func @buffer_read_before_the_store(%buffer: memref<4xf32>, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %x = iree_codegen.load_from_buffer %buffer : memref<4xf32> -> tensor<4xf32>
  %y = tensor.insert %v into %x[%c0] : tensor<4xf32>
  %old = memref.load %buffer[%c0] : memref<4xf32>
  iree_codegen.store_to_buffer %y, %buffer : tensor<4xf32> into memref<4xf32>
  return %old : f32
}

// CHECK-LABEL: @doubled_in_place
// CHECK-NEXT: linalg.add ins(%arg0, %arg0 : {{.*}} outs(%arg0 :
// CHECK-NEXT: return
func.func @doubled_in_place(%buffer: memref<4xf32>) {
  %x = iree_codegen.load_from_buffer %buffer : memref<4xf32> -> tensor<4xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %y = linalg.add ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  iree_codegen.store_to_buffer %y, %buffer : tensor<4xf32> into memref<4xf32>
  return
}

// CHECK-LABEL: @barrier_before_the_store
// CHECK-NOT: memref.alloc
// CHECK: gpu.barrier
// CHECK-NEXT: return
func.func @barrier_before_the_store(%v: f32) {
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !buffer
  %empty = tensor.empty() : tensor<4xf32>
  %y = linalg.fill ins(%v : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  gpu.barrier
  iree_codegen.store_to_buffer %y, %out : tensor<4xf32> into !buffer
  return
}

// CHECK-LABEL: @reversed_into_itself
// CHECK: memref.alloc()
func.func @reversed_into_itself() {
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !buffer
  %x = iree_codegen.load_from_buffer %out : !buffer -> tensor<4xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %y = linalg.generic {indexing_maps = [#reverse, #id], iterator_types = ["parallel"]} ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  } -> tensor<4xf32>
  iree_codegen.store_to_buffer %y, %out : tensor<4xf32> into !buffer
  return
}

// CHECK-LABEL: @overlapping_subspans
// CHECK: memref.alloc()
func.func @overlapping_subspans() {
  %c8 = arith.constant 8 : index
  %low = hal.interface.binding.subspan layout(#layout) binding(1) : !buffer
  %high = hal.interface.binding.subspan layout(#layout) binding(1) offset(%c8) : !shifted
  %x = iree_codegen.load_from_buffer %low : !buffer -> tensor<4xf32>
  iree_codegen.store_to_buffer %x, %high : tensor<4xf32> into !shifted
  return
}

// CHECK-LABEL: @freed_before_the_read
// CHECK: memref.alloc()
// CHECK: %[[COPY:.+]] = memref.alloc()
// CHECK: memref.dealloc
// CHECK: memref.load %[[COPY]][
func.func @freed_before_the_read(%v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %buffer = memref.alloc() : memref<4xf32>
  linalg.fill ins(%v : f32) outs(%buffer : memref<4xf32>)
  %x = iree_codegen.load_from_buffer %buffer : memref<4xf32> -> tensor<?xf32>
  memref.dealloc %buffer : memref<4xf32>
  %old = tensor.extract %x[%c0] : tensor<?xf32>
  return %old : f32
}

func.func private @clear(%buffer: memref<4xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%buffer : memref<4xf32>)
  return
}

// CHECK-LABEL: @written_by_a_call_in_an_earlier_iteration
// CHECK: %[[COPY:.+]] = memref.alloc()
// CHECK: scf.for
// CHECK: memref.load %[[COPY]][
func.func @written_by_a_call_in_an_earlier_iteration(%buffer: memref<4xf32>, %v: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %x = iree_codegen.load_from_buffer %buffer : memref<4xf32> -> tensor<4xf32>
  %total = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %v) -> f32 {
    %each = tensor.extract %x[%i] : tensor<4xf32>
    func.call @clear(%buffer) : (memref<4xf32>) -> ()
    %next = arith.addf %sum, %each : f32
    scf.yield %next : f32
  }
  return %total : f32
}

// CHECK-LABEL: @returned
// CHECK: %[[COPY:.+]] = memref.alloc()
// CHECK: bufferization.to_tensor %[[COPY]]
func.func @returned(%buffer: memref<4xf32>) -> tensor<4xf32> {
  %x = iree_codegen.load_from_buffer %buffer : memref<4xf32> -> tensor<4xf32>
  return %x : tensor<4xf32>
}

// CHECK-LABEL: @binding_or_new_buffer
// CHECK: memref.memory_space_cast {{.*}} to memref<4xf32>
func.func @binding_or_new_buffer(%c: i1, %v: f32) {
  %in = hal.interface.binding.subspan layout(#layout) binding(0) flags(ReadOnly) : !buffer
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : !buffer
  %x = iree_codegen.load_from_buffer %in : !buffer -> tensor<4xf32>
  %splat = tensor.splat %v : tensor<4xf32>
  %y = arith.select %c, %x, %splat : tensor<4xf32>
  iree_codegen.store_to_buffer %y, %out : tensor<4xf32> into !buffer
  return
}
