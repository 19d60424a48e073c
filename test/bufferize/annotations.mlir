// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries test-analysis-only print-conflicts" | FileCheck %s
// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries test-analysis-only dump-alias-sets" | FileCheck %s --check-prefix=SETS
// RUN: pyqopt %s --one-shot-bufferize="bufferize-function-boundaries test-analysis-only analysis-heuristic=top-down" | FileCheck %s --check-prefix=DOWN

// CHECK: func.func @f{{.*}}"C_0[DEF: bbArg 0]"
// CHECK: arith.constant {"W_0[NOT-WRITABLE: result 0]"}
// CHECK: tensor.extract_slice {{.*}} ["false"]
// CHECK: tensor.insert {{.*}}"C_0[CONFL-WRITE: 1]"
// CHECK: return {"C_0[READ: 0]"

// SETS: tensor.extract_slice {{.*}}__opresult_alias_set_attr__ = {{..}}"%inserted", "%extracted_slice"]]

// DOWN: tensor.extract_slice {{.*}} ["true"]
// DOWN: tensor.insert {{.*}} ["none", "false", "none"]
func.func @f(%t: tensor<4xf32>, %i: index, %f: f32) -> (tensor<4xf32>, tensor<2xf32>, tensor<2xf32>) {
  %k = arith.constant dense<1.0> : tensor<2xf32>
  %s = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %a = tensor.insert %f into %s[%i] : tensor<2xf32>
  %b = tensor.insert %f into %k[%i] : tensor<2xf32>
  return %t, %a, %b : tensor<4xf32>, tensor<2xf32>, tensor<2xf32>
}
