// RUN: pyqopt %s --quidditch-lower-l1-allocations=l1-memory-bytes=512 | FileCheck %s

// Views that stay where they are still count against the limit.
// RUN: not pyqopt %s --quidditch-lower-l1-allocations='l1-memory-bytes=119 assert-compiled' 2>&1 | FileCheck %s --check-prefix=OVER
// OVER:      error: kernel does not fit
// OVER-NEXT: func.func @overlapping
// OVER:      note: its views may reach 120 bytes, but the limit is 119

// Views with bytes of their own are planned afresh.
// CHECK-LABEL: func.func @wholly_placed(
// CHECK-NEXT: l1_memory_view -> memref<512xi8>
// CHECK-NOT: {{1024|constant 64}}
// CHECK: return
func.func @wholly_placed(%x: f64, %i: index) {
  %l1 = quidditch_snitch.l1_memory_view -> memref<1024xi8>
  %first = arith.constant 0 : index
  %second = arith.constant 64 : index
  %a = memref.view %l1[%first][] : memref<1024xi8> to memref<8xf64>
  %b = memref.view %l1[%second][] : memref<1024xi8> to memref<8xf64>
  memref.store %x, %a[%i] : memref<8xf64>
  memref.store %x, %b[%i] : memref<8xf64>
  return
}

// Views that overlap may be one buffer.
// CHECK-LABEL: func.func @overlapping(
// CHECK: memref<1024xi8>
// CHECK: arith.constant 56 : index
func.func @overlapping(%x: f64, %i: index) {
  %l1 = quidditch_snitch.l1_memory_view -> memref<1024xi8>
  %first = arith.constant 0 : index
  %second = arith.constant 56 : index
  %a = memref.view %l1[%first][] : memref<1024xi8> to memref<8xf64>
  %b = memref.view %l1[%second][] : memref<1024xi8> to memref<8xf64>
  memref.store %x, %a[%i] : memref<8xf64>
  memref.store %x, %b[%i] : memref<8xf64>
  return
}

// Someone else has put the data at that address.
// CHECK-LABEL: func.func @reads_what_another_left(
// CHECK: memref<1024xi8>
// CHECK: arith.constant 64 : index
func.func @reads_what_another_left(%x: f64, %i: index) {
  %l1 = quidditch_snitch.l1_memory_view -> memref<1024xi8>
  %first = arith.constant 0 : index
  %second = arith.constant 64 : index
  %a = memref.view %l1[%first][] : memref<1024xi8> to memref<8xf64>
  %b = memref.view %l1[%second][] : memref<1024xi8> to memref<8xf64>
  %y = memref.load %b[%i] : memref<8xf64>
  memref.store %y, %a[%i] : memref<8xf64>
  return
}

// The other core's function has the same addresses.
// CHECK-LABEL: func.func @one_of_two_cores(
// CHECK: memref<1024xi8>
// CHECK: arith.constant 64 : index
func.func @one_of_two_cores(%x: f64, %i: index) {
  %l1 = quidditch_snitch.l1_memory_view -> memref<1024xi8>
  %first = arith.constant 0 : index
  %second = arith.constant 64 : index
  %a = memref.view %l1[%first][] : memref<1024xi8> to memref<8xf64>
  %b = memref.view %l1[%second][] : memref<1024xi8> to memref<8xf64>
  memref.store %x, %a[%i] : memref<8xf64>
  memref.store %x, %b[%i] : memref<8xf64>
  quidditch_snitch.barrier
  return
}

// A caller may read what is left there.
// CHECK-LABEL: func.func @called(
// CHECK: memref<1024xi8>
// CHECK: arith.constant 64 : index
func.func @called(%x: f64, %i: index) {
  %l1 = quidditch_snitch.l1_memory_view -> memref<1024xi8>
  %first = arith.constant 0 : index
  %second = arith.constant 64 : index
  %a = memref.view %l1[%first][] : memref<1024xi8> to memref<8xf64>
  %b = memref.view %l1[%second][] : memref<1024xi8> to memref<8xf64>
  memref.store %x, %a[%i] : memref<8xf64>
  memref.store %x, %b[%i] : memref<8xf64>
  return
}

func.func @caller(%x: f64, %i: index) {
  call @called(%x, %i) : (f64, index) -> ()
  return
}

// CHECK-LABEL: func.func @address_taken(
// CHECK: memref<1024xi8>
func.func @address_taken(%x: f64, %i: index) {
  %self = func.constant @address_taken : (f64, index) -> ()
  %l1 = quidditch_snitch.l1_memory_view -> memref<1024xi8>
  %first = arith.constant 64 : index
  %a = memref.view %l1[%first][] : memref<1024xi8> to memref<8xf64>
  memref.store %x, %a[%i] : memref<8xf64>
  return
}

// A view in a loop keeps its contents, so it shares no bytes with another buffer of the loop.
// CHECK-LABEL: func.func @kept_across_iterations(
// CHECK: arith.constant 0 : index
// CHECK: arith.constant 64 : index
// CHECK: scf.for
func.func @kept_across_iterations(%x: f64, %i: index, %n: index) {
  %l1 = quidditch_snitch.l1_memory_view -> memref<1024xi8>
  scf.for %k = %i to %n step %n {
    %first = arith.constant 256 : index
    %a = memref.view %l1[%first][] : memref<1024xi8> to memref<8xf64>
    %y = memref.load %a[%i] : memref<8xf64>
    memref.store %x, %a[%i] : memref<8xf64>
    %second = arith.constant 128 : index
    %b = memref.view %l1[%second][] : memref<1024xi8> to memref<8xf64>
    memref.store %y, %b[%i] : memref<8xf64>
  }
  return
}
