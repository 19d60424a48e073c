// DEFINE: %{plugin} = --load-dialect-plugin=%S/Inputs/functions.py
// DEFINE: %{opt} = pyqopt %s %{plugin} --verify-semantics=strict
// DEFINE: %{lower} = %{opt} \
// DEFINE:   --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" \
// DEFINE:   --buffer-results-to-out-params=hoist-static-allocs --buffer-deallocation-pipeline

// A plug-in's functions, calls and returns get all that those of func do, and mix with them.

// RUN: %{opt} -p 'builtin.module(my.routine(cse),symbol-dce,mark-func)' | FileCheck %s --check-prefix=CSE
// CSE: my.routine private @double(%arg0: tensor<4xf32> {my.note}) -> tensor<4xf32> {
// CSE: func.func private @first({{.*}} attributes {marked}
// CSE-NOT: @unused
// CSE: my.routine @main(%arg0: tensor<4xf32>) -> f32 {
// CSE: %[[SQUARE:.*]] = arith.mulf
// CSE-NEXT: arith.addf %[[SQUARE]], %[[SQUARE]]

// RUN: %{opt} --inline --mark-all | FileCheck %s --check-prefix=INLINE
// INLINE: module {
// INLINE-NEXT: my.routine @main({{.*}} attributes {marked}
// INLINE: linalg.map
// INLINE: linalg.map
// INLINE-NOT: my.invoke
// INLINE: my.exit

// RUN: %{lower} --plan-memory=limit=32 -o %t.mlir
// RUN: FileCheck %s --check-prefix=PLAN < %t.mlir
// PLAN: my.routine private @double(%arg0: memref<4xf32> {my.note}, %arg1: memref<4xf32>) {
// PLAN-NEXT: linalg.map {{.*}} outs(%arg1 :
// PLAN: my.routine @main(%arg0: memref<4xf32>) -> f32 {
// PLAN-NEXT: %[[ARENA:.*]] = memref.alloc() {{.*}} memref<16xi8>
// PLAN: my.invoke @double(%arg0, %{{.*}}) : (memref<4xf32>, memref<4xf32>) -> ()
// PLAN: memref.dealloc %[[ARENA]]

// RUN: pyqopt-run %t.mlir %{plugin} --input=4xf32=3 --check-leaks | FileCheck %s --check-prefix=VALUE
// VALUE: f32=288

// RUN: not %{lower} --plan-memory=limit=31 2>&1 | FileCheck %s --check-prefix=LIMIT
// LIMIT: it needs 32 bytes, but the limit is 31
// LIMIT: its callees need 16 bytes

// RUN: not %{opt} -p 'builtin.module(func.func(plan-memory{limit=32}))' 2>&1 | FileCheck %s --check-prefix=LEFT-OUT
// LEFT-OUT: error: 'my.routine' op would not be checked

// RUN: not %{opt} -p 'builtin.module(my.routine(buffer-results-to-out-params))' 2>&1 | FileCheck %s --check-prefix=NESTING
// NESTING: intended to run on 'my.routine'

// RUN: rm -rf %t.saved && mkdir %t.saved
// RUN: not env TMPDIR=%t.saved %{opt} --add-to-subtract 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: error: pass 'add-to-subtract' changed the meaning of @main
// WRONG: run: pyqopt-run {{.*}}--load-dialect-plugin={{.*}}functions.py

my.routine private @double(%x: tensor<4xf32> {my.note}) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %sum = linalg.map { arith.addf } ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>)
  my.exit %sum : tensor<4xf32>
}

func.func private @first(%x: tensor<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %twice = my.invoke @double(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %first = tensor.extract %twice[%c0] : tensor<4xf32>
  return %first : f32
}

my.routine private @unused() {
  my.exit
}

my.routine @main(%x: tensor<4xf32>) -> f32 {
  %twice = my.invoke @double(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %a = my.invoke @first(%twice) : (tensor<4xf32>) -> f32
  %b = arith.mulf %a, %a : f32
  %c = arith.mulf %a, %a : f32
  %d = arith.addf %b, %c : f32
  my.exit %d : f32
}
