// RUN: pyqopt %s --iree-codegen-erase-dead-alloc-and-stores | FileCheck %s

// CHECK-LABEL: @chain_of_copies
// CHECK-NEXT: return
func.func @chain_of_copies(%x: f32) {
  %last = memref.alloc() : memref<8xf32>
  %first = memref.alloca() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%first : memref<4xf32>)
  %half = memref.subview %last[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.copy %first, %half : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %last : memref<8xf32>
  return
}

func.func private @use(memref<f32>)

// CHECK-LABEL: @kept
// CHECK-COUNT-5: memref.alloc()
func.func @kept(%holder: memref<memref<f32>>, %out: memref<f32>, %x: f32) -> (f32, memref<f32>) {
  %read = memref.alloc() : memref<f32>
  %returned = memref.alloc() : memref<f32>
  %stored = memref.alloc() : memref<f32>
  %passed = memref.alloc() : memref<f32>
  %one_of_two = memref.alloc() : memref<f32>
  %0 = memref.load %read[] : memref<f32>
  memref.store %stored, %holder[] : memref<memref<f32>>
  call @use(%passed) : (memref<f32>) -> ()
  linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []} outs(%one_of_two, %out : memref<f32>, memref<f32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %x, %x : f32, f32
  }
  return %0, %returned : f32, memref<f32>
}
