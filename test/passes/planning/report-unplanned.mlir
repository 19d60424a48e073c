// RUN: pyqopt %s --quidditch-lower-l1-allocations --memory-report -o %t 2>&1 | FileCheck %s
// RUN: not pyqopt %s --plan-memory=limit=1000 --memory-report=%t.json
// RUN: FileCheck %s --check-prefix=JSON < %t.json

// CHECK:      kernel in L1: 16 bytes used
// CHECK:      unplanned in main memory: 64 bytes
// CHECK:      @sum{{ +}}16  memref<4xf32>{{.*}}a mutable global
// CHECK-NEXT: %each{{ +}}3 x 16  memref<4xf32>
// CHECK-NEXT: constants: 16 bytes
// CHECK:      @weights
// CHECK:      host in default: 0 bytes used
// CHECK-NEXT: unplanned in main memory: an unknown number of bytes
// CHECK:      %any{{ +}}?  memref<?xf32>{{.*}}its size is dynamic and has no bound

// JSON:      "function": "kernel"
// JSON:      "fits": true
// JSON:      "total_bytes": 64
// JSON-NEXT: "main_memory_bytes": 64
// JSON-NEXT: "constant_bytes": 16
// JSON:      "function": "host"
// JSON:      "fits": false
// JSON:      "total_bytes": null

!buffer = memref<4xf32, #quidditch_snitch.l1_encoding>
memref.global "private" constant @weights : memref<4xf32> = dense<1.0>
memref.global "private" @sum : memref<4xf32> = uninitialized

func.func @kernel() {
  %weights = memref.get_global @weights : memref<4xf32>
  %sum = memref.get_global @sum : memref<4xf32>
  %tile = memref.alloca() : !buffer
  memref.copy %weights, %tile : memref<4xf32> to !buffer
  memref.copy %tile, %sum : !buffer to memref<4xf32>
  scf.forall (%i) in (3) {
    %each = memref.alloca() : memref<4xf32>
    memref.copy %sum, %each : memref<4xf32> to memref<4xf32>
  }
  return
}

func.func @host(%n: index) {
  %any = memref.alloc(%n) : memref<?xf32>
  return
}
