// RUN: pyqopt %s --eliminate-redundant-buffers | FileCheck %s

!four = memref<4xf32>
!part = memref<4xf32, strided<[2], offset: 1>>

// CHECK-LABEL: @never_read
// CHECK-NEXT: return
func.func @never_read(%x: f32, %in: !four) {
  %a = memref.alloc() : !four
  %b = memref.alloca() : !four
  %t = dma.start_transfer from %in : !four to %a : !four
  dma.wait_for_transfer %t
  quidditch_snitch.memref.microkernel(%a, %b) : !four, !four {
  ^bb0(%p: !four, %q: !four):
    linalg.add ins(%p, %q : !four, !four) outs(%q : !four)
  }
  quidditch_snitch.microkernel_fence
  memref.dealloc %a : !four
  return
}

// CHECK-LABEL: @writer_may_write_another
// CHECK: memref.alloca
// CHECK: linalg.fill
func.func @writer_may_write_another(%x: f32, %c: i1, %out: !four) {
  %a = memref.alloca() : !four
  %either = arith.select %c, %a, %out : !four
  linalg.fill ins(%x : f32) outs(%either : !four)
  return
}

// CHECK-LABEL: @fence_serves_another_microkernel
// CHECK-NEXT: microkernel(%arg0)
// CHECK:      }
// CHECK-NEXT: microkernel_fence
func.func @fence_serves_another_microkernel(%out: !four) {
  %a = memref.alloca() : !four
  quidditch_snitch.memref.microkernel(%out) : !four {
  ^bb0(%p: !four):
    linalg.abs ins(%p : !four) outs(%p : !four)
  }
  quidditch_snitch.memref.microkernel(%a) : !four {
  ^bb0(%p: !four):
    linalg.abs ins(%p : !four) outs(%p : !four)
  }
  quidditch_snitch.microkernel_fence
  return
}

// CHECK-LABEL: @filled_then_copied
// CHECK-NEXT: %[[LARGE:.*]] = memref.alloc() : memref<8xf32>
// CHECK-NEXT: %[[PART:.*]] = memref.subview %[[LARGE]][1] [4] [2]
// CHECK-NEXT: %[[HALF:.*]] = memref.subview %[[PART]][2] [2] [1] {{.*}} to memref<2xf32, strided<[2], offset: 5>>
// CHECK-NEXT: microkernel(%[[HALF]], %arg0) : memref<2xf32, strided<[2], offset: 5>>, f32
// CHECK:      microkernel_fence
// CHECK-NEXT: return %[[LARGE]]
func.func @filled_then_copied(%x: f32) -> memref<8xf32> {
  %a = memref.alloca() : !four
  %half = memref.subview %a[2] [2] [1] : !four to memref<2xf32, strided<[1], offset: 2>>
  quidditch_snitch.memref.microkernel(%half, %x) : memref<2xf32, strided<[1], offset: 2>>, f32 {
  ^bb0(%p: memref<2xf32, strided<[1], offset: 2>>, %y: f32):
    linalg.fill ins(%y : f32) outs(%p : memref<2xf32, strided<[1], offset: 2>>)
  }
  quidditch_snitch.microkernel_fence
  %large = memref.alloc() : memref<8xf32>
  %part = memref.subview %large[1] [4] [2] : memref<8xf32> to !part
  %t = dma.start_transfer from %a : !four to %part : !part
  dma.wait_for_transfer %t
  return %large : memref<8xf32>
}

// CHECK-LABEL: @arguments_may_be_one_buffer
// CHECK: memref.copy
func.func @arguments_may_be_one_buffer(%in: !four, %out: !four) {
  %a = memref.alloca() : !four
  linalg.abs ins(%in : !four) outs(%a : !four)
  memref.copy %a, %out : !four to !four
  return
}

// CHECK-LABEL: @destination_is_read_meanwhile
// CHECK: memref.copy
func.func @destination_is_read_meanwhile(%x: f32, %i: index, %out: !four) -> f32 {
  %a = memref.alloca() : !four
  linalg.fill ins(%x : f32) outs(%a : !four)
  %old = memref.load %out[%i] : !four
  memref.copy %a, %out : !four to !four
  return %old : f32
}

// CHECK-LABEL: @destination_is_still_being_sent
// CHECK: memref.copy
func.func @destination_is_still_being_sent(%x: f32, %out: !four, %far: !four) {
  %a = memref.alloca() : !four
  %t = dma.start_transfer from %out : !four to %far : !four
  linalg.fill ins(%x : f32) outs(%a : !four)
  dma.wait_for_transfer %t
  memref.copy %a, %out : !four to !four
  return
}

// CHECK-LABEL: @read_after_the_copy
// CHECK: memref.copy
func.func @read_after_the_copy(%x: f32, %i: index, %out: !four) -> f32 {
  %a = memref.alloca() : !four
  linalg.fill ins(%x : f32) outs(%a : !four)
  memref.copy %a, %out : !four to !four
  %late = memref.load %a[%i] : !four
  return %late : f32
}

// CHECK-LABEL: @another_memory_space
// CHECK: memref.copy
func.func @another_memory_space(%x: f32, %out: !four) {
  %a = memref.alloca() : memref<4xf32, 1>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32, 1>)
  memref.copy %a, %out : memref<4xf32, 1> to !four
  return
}
