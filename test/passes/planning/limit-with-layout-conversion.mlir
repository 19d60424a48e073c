// A layout conversion through shared memory has no buffer yet, so no limit can be said to hold.
// RUN: not pyqopt %s --plan-memory="space=workgroup limit=65536" 2>&1 | FileCheck %s
// RUN: pyqopt %s --plan-memory="space=private limit=0" -o /dev/null
// CHECK: error: {{.*}}it gets its buffer only when it is lowered
#layout = #iree_vector_ext.nested_layout<subgroup_tile = [1], batch_tile = [1], outer_tile = [1],
    thread_tile = [1], element_tile = [4], subgroup_strides = [0], thread_strides = [0]>
func.func @f(%x: vector<4xf32>) -> vector<4xf32> {
  %y = iree_vector_ext.to_layout %x to layout(#layout)
      <shared_memory_conversion = #iree_gpu.derived_thread_config> : vector<4xf32>
  return %y : vector<4xf32>
}
