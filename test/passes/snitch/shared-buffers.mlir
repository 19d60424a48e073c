// RUN: pyqopt %s --quidditch-specialize-dma-code --verify-semantics=strict -o %t
// RUN: FileCheck %s < %t
// RUN: pyqopt-run %t --function=called_twice --input=4xi32=3 --input=4xi32=5 | FileCheck %s --check-prefix=TWICE
// RUN: pyqopt-run %t --function=chain --input=4xi32=3 | FileCheck %s --check-prefix=CHAIN
// RUN: pyqopt-run %t --function=bounded --input=4xi32=3 --input=2 | FileCheck %s --check-prefix=BOUNDED

!m = memref<4xi32>
module attributes {hal.executable.target = #hal.executable.target<"", "", {compute_cores = 4 : i32}>} {

// CHECK: memref.global "private" @double$memory : memref<16xi8> = uninitialized
func.func private @double(%x: !m) -> (!m, !m, !m) {
  %r = memref.alloc() : !m
  quidditch_snitch.memref.microkernel(%x, %r) : !m, !m {
  ^bb0(%a: !m, %b: !m):
    linalg.add ins(%a, %a : !m, !m) outs(%b : !m)
  }
  quidditch_snitch.microkernel_fence
  return %r, %r, %x : !m, !m, !m
}

// The second call overwrites the callee's global, so each result is copied out, once.
// CHECK: memref.global "private" @called_twice$memory : memref<32xi8>
// TWICE: result[0]: 4xi32=6 6 6 6
// TWICE: result[1]: 4xi32=10 10 10 10
func.func @called_twice(%x: !m, %y: !m) -> (!m, !m) {
  %a:3 = call @double(%x) : (!m) -> (!m, !m, !m)
  %b:3 = call @double(%y) : (!m) -> (!m, !m, !m)
  return %a#0, %b#1 : !m, !m
}

// Of three buffers, two are live at once.
// CHECK: memref.global "private" @chain$memory : memref<32xi8>
// CHECK-NOT: memref.{{(de)?}}alloc
// CHAIN: result[0]: 4xi32=3 3 3 3
func.func @chain(%x: !m) -> !m {
  %a = memref.alloc() : !m
  %b = memref.alloca() : !m
  %c = memref.alloc() : !m
  %0 = dma.start_transfer from %x : !m to %a : !m
  dma.wait_for_transfer %0
  %1 = dma.start_transfer from %a : !m to %b : !m
  dma.wait_for_transfer %1
  memref.dealloc %a : !m
  %2 = dma.start_transfer from %b : !m to %c : !m
  dma.wait_for_transfer %2
  return %c : !m
}

// CHECK: memref.global "private" @bounded$memory : memref<16xi8>
// BOUNDED: result[0]: 2xi32=3 3
func.func @bounded(%x: !m, %wanted: index) -> memref<?xi32> {
  %c0 = arith.constant 0 : index
  %positive = arith.maxsi %wanted, %c0 : index
  %n = affine.min affine_map<(d0) -> (d0, 4)>(%positive)
  %part = memref.subview %x[0] [%n] [1] : !m to memref<?xi32, strided<[1]>>
  %r = memref.alloc(%n) : memref<?xi32>
  %0 = dma.start_transfer from %part : memref<?xi32, strided<[1]>> to %r : memref<?xi32>
  dma.wait_for_transfer %0
  return %r : memref<?xi32>
}

// CHECK: memref.global "private" @workgroups$memory : memref<96xi8>
// CHECK: %[[X:.*]] = hal.interface.workgroup.id[0] upper_bound 3
// CHECK: %[[Y:.*]] = hal.interface.workgroup.id[1] upper_bound 2
// CHECK: %[[AT:.*]] = affine.apply #{{.*}}()[%[[X]], %[[Y]]]
// CHECK: memref.view %{{.*}}[%[[AT]]][] : memref<96xi8> to memref<16xi8>
func.func @workgroups(%x: !m) -> (index, index) {
  %i = hal.interface.workgroup.id[0] upper_bound 3 : index
  %j = hal.interface.workgroup.id[1] upper_bound 2 : index
  %t = memref.alloc() : !m
  %0 = dma.start_transfer from %x : !m to %t : !m
  dma.wait_for_transfer %0
  return %i, %j : index, index
}

// A core may write the second buffer while another still reads the first.
// CHECK: memref.global "private" @no_barrier_between$memory : memref<32xi8>
func.func @no_barrier_between(%x: !m, %y: !m) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %0 = dma.start_transfer from %x : !m to %a : !m
  dma.wait_for_transfer %0
  %c4 = arith.constant 4 : index
  %core = quidditch_snitch.compute_core_index
  %works = arith.cmpi ult, %core, %c4 : index
  scf.if %works {
    %v = memref.load %a[%core] : !m
    quidditch_snitch.memref.microkernel(%b, %core, %v) : !m, index, i32 {
    ^bb0(%m: !m, %i: index, %w: i32):
      memref.store %w, %m[%i] : !m
    }
    quidditch_snitch.microkernel_fence
  }
  %1 = dma.start_transfer from %b : !m to %y : !m
  dma.wait_for_transfer %1
  return
}

// Each core fills this buffer alike, so each may have its own.
// CHECK-NOT: memref.global
// CHECK-LABEL: func @kept_by_each_core(
// CHECK-NEXT: memref.alloca()
func.func @kept_by_each_core(%x: i32) -> i32 {
  %own = memref.alloca() : memref<i32>
  memref.store %x, %own[] : memref<i32>
  %r = memref.load %own[] : memref<i32>
  return %r : i32
}
}
