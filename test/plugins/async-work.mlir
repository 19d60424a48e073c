// RUN: pyqopt %s --load-dialect-plugin=%S/Inputs/async_work.py --plan-memory | FileCheck %s

// After the wait, the bytes are free.
// CHECK-LABEL: @awaited
// CHECK-NEXT: memref.alloc() {{.*}} memref<4xi8>
func.func @awaited(%zero: f32) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %t = my.clear %a : memref<f32>
  "my.await"(%t) : (!my.ticket) -> ()
  memref.store %zero, %b[] : memref<f32>
  return
}

// Until the wait, they are not.
// CHECK-LABEL: @in_flight
// CHECK-NEXT: memref.alloc() {{.*}} memref<8xi8>
func.func @in_flight(%zero: f32) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %t = my.clear %a : memref<f32>
  memref.store %zero, %b[] : memref<f32>
  "my.await"(%t) : (!my.ticket) -> ()
  return
}

// A wait on a joined token covers the work.
// CHECK-LABEL: @joined
// CHECK-NEXT: memref.alloc() {{.*}} memref<4xi8>
func.func @joined(%zero: f32) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %t = my.clear %a : memref<f32>
  %all = "my.join"(%t) : (!my.ticket) -> !my.ticket
  "my.await"(%all) : (!my.ticket) -> ()
  memref.store %zero, %b[] : memref<f32>
  return
}

// A fence does not cover work that has a token.
// CHECK-LABEL: @fence_for_token
// CHECK-NEXT: memref.alloc() {{.*}} memref<8xi8>
func.func @fence_for_token(%zero: f32) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  %t = my.clear %a : memref<f32>
  my.drain
  memref.store %zero, %b[] : memref<f32>
  "my.await"(%t) : (!my.ticket) -> ()
  return
}

// It covers the work that names it.
// CHECK-LABEL: @fenced
// CHECK-NEXT: memref.alloc() {{.*}} memref<4xi8>
func.func @fenced(%zero: f32) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  my.submit %a : memref<f32>
  my.drain
  memref.store %zero, %b[] : memref<f32>
  return
}

// Another dialect's fence does not.
// CHECK-LABEL: @other_fence
// CHECK-NEXT: memref.alloc() {{.*}} memref<8xi8>
func.func @other_fence(%zero: f32) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  my.submit %a : memref<f32>
  quidditch_snitch.microkernel_fence
  memref.store %zero, %b[] : memref<f32>
  my.drain
  return
}

// A region that runs later keeps the buffers that it names.
// CHECK-LABEL: @captured
// CHECK-NEXT: memref.alloc() {{.*}} memref<8xi8>
func.func @captured(%zero: f32) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  my.spawn {
    memref.store %zero, %a[] : memref<f32>
  }
  memref.store %zero, %b[] : memref<f32>
  my.drain
  memref.dealloc %a : memref<f32>
  return
}
