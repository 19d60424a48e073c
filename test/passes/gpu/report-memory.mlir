// RUN: pyqopt %s --gpu-report-memory -o /dev/null 2>&1 | FileCheck %s
// RUN: pyqopt %s --gpu-report-memory="limit=256 private-limit=16" -o /dev/null 2>&1 | FileCheck %s --check-prefix=FITS
// RUN: not pyqopt %s --gpu-report-memory="limit=255 target=gfx942" 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: not pyqopt %s --gpu-report-memory="private-limit=15" 2>&1 | FileCheck %s --check-prefix=PRIVATE
// RUN: not pyqopt %s --gpu-report-memory="target=gfx1" 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// FITS: workgroup memory: 256 bytes, limit 256 (as given): fits, 0 to spare
// FITS: private memory of a thread: 16 bytes, limit 16 (as given): fits, 0 to spare
// SHARED: error: function 'kernel' uses 256 bytes of shared memory; exceeded the limit of 255 bytes
// PRIVATE: error: function 'kernel' uses 16 bytes of private memory; exceeded the limit of 15 bytes
// UNKNOWN: unknown target 'gfx1'; give limit=BYTES, or one of {{.*}}gfx942

// CHECK:      @kernel (line 20)
// CHECK-NEXT:   workgroup memory: 256 bytes, no limit is known
// CHECK-NEXT:     256  memref<64xf32>, line 22
// CHECK-NEXT:          written by memref.copy on line 23, from an argument
// CHECK-NEXT:          read for memref.store on line 27
// CHECK-NEXT:   private memory of a thread: 16 bytes, no limit
// CHECK-NEXT:     16  memref<4xf32>, line 25
func.func @kernel(%in: memref<64xf32>, %i: index) {
  scf.forall (%group) in (8) {
    %tile = memref.alloc() : memref<64xf32, #gpu.address_space<workgroup>>
    memref.copy %in, %tile : memref<64xf32> to memref<64xf32, #gpu.address_space<workgroup>>
    scf.forall (%lane) in (64) {
      %own = memref.alloc() : memref<4xf32, #gpu.address_space<private>>
      %x = memref.load %tile[%lane] : memref<64xf32, #gpu.address_space<workgroup>>
      memref.store %x, %own[%i] : memref<4xf32, #gpu.address_space<private>>
    } {mapping = [#iree_gpu.lane_id<0>]}
  } {mapping = [#iree_codegen.workgroup_mapping<x>]}
  return
}
