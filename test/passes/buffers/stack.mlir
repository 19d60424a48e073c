// RUN: pyqopt %s --promote-buffers-to-stack=max-alloc-size-in-bytes=16 | FileCheck %s

// CHECK-LABEL: @by_size
// CHECK-NEXT: memref.alloca() {alignment = 8 : i64} : memref<4xf32>
// CHECK-NEXT: memref.alloc() : memref<5xf32>
// CHECK-NEXT: memref.alloc() : memref<17xi1>
// CHECK-NEXT: memref.alloc(%arg0)
func.func @by_size(%n: index) {
  %a = memref.alloc() {alignment = 8} : memref<4xf32>
  %b = memref.alloc() : memref<5xf32>
  %c = memref.alloc() : memref<17xi1>
  %d = memref.alloc(%n) : memref<?xf32>
  return
}

// CHECK-LABEL: @must_stay
// CHECK-NOT: memref.alloca(
// CHECK: return %
func.func @must_stay(%box: memref<memref<4xf32>>, %c: i1) -> memref<4xf32> {
  %freed = memref.alloc() : memref<4xf32>
  %view = memref.cast %freed : memref<4xf32> to memref<?xf32>
  memref.dealloc %view : memref<?xf32>
  %stored = memref.alloc() : memref<4xf32>
  memref.store %stored, %box[] : memref<memref<4xf32>>
  %outside = memref.alloca_scope -> (memref<4xf32>) {
    %leaves = memref.alloc() : memref<4xf32>
    memref.alloca_scope.return %leaves : memref<4xf32>
  }
  scf.while : () -> () {
    %piles_up = memref.alloc() : memref<4xf32>
    scf.condition(%c)
  } do {
    scf.yield
  }
  cf.br ^again
^again:
  %also_piles_up = memref.alloc() : memref<4xf32>
  cf.cond_br %c, ^again, ^done
^done:
  %returned = memref.alloc() : memref<4xf32>
  return %returned : memref<4xf32>
}

// CHECK-LABEL: @narrow_index
// CHECK-NEXT: memref.alloca()
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {
  func.func @narrow_index() {
    %a = memref.alloc() : memref<4xindex>
    return
  }
}
