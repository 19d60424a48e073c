// RUN: pyqopt %s | pyqopt | FileCheck %s
// RUN: pyqopt %s --mlir-elide-resource-strings-if-larger=14 | FileCheck %s --check-prefix=SHORT

// CHECK: {a = dense_resource<large> : tensor<4xi8>, b = dense_resource<small> : tensor<1xi8>, c = dense_resource<absent> : tensor<1xi8>}
"test.op"() {
  a = dense_resource<large> : tensor<4xi8>,
  b = dense_resource<small> : tensor<1xi8>,
  c = dense_resource<absent> : tensor<1xi8>
} : () -> ()

// CHECK: builtin: {
// CHECK-NEXT: large: "0x08000000AABBCCDD",
// CHECK-NEXT: small: "0x0100000001"
// CHECK-NEXT: }
// CHECK: tool: {
// CHECK-NEXT: flag: true,
// CHECK-NEXT: text: "\22a\22"

// SHORT: builtin: {
// SHORT-NEXT: small: "0x0100000001"
// SHORT-NEXT: }
{-#
  dialect_resources: {
    builtin: {small: "0x0100000001", unused: "0x0100000002", large: "0x08000000aabbccdd"}
  },
  external_resources: {tool: {flag: true, text: "\"a\""}}
#-}
