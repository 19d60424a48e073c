// RUN: pyqopt %s --split-input-file --verify-roundtrip | FileCheck %s

// The input's names are forgotten. Maps and sets are numbered in order of first use.
// CHECK: #map = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: #map1 = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: #set = affine_set<(d0) : (d0 >= 0)>
// CHECK-NEXT: module
// CHECK-NEXT: "test.op"() {a = #set, b = [#map, #map1, #map]} : () -> tensor<2xi32, 7 : i64>
#one = affine_map<(i) -> (i + 1)>
#two = affine_map<(i) -> (i + 2)>
#seven = 7
!element = i32
!signature = () -> tensor<2x!element, #seven>
"test.op"() {a = affine_set<(i) : (i >= 0)>, b = [#two, #one, #two]} : !signature

// -----

// A spelling means something else in the next chunk.
// CHECK: "test.op"() : () -> tensor<2xf16, 8 : i64>
#seven = 8
!element = f16
"test.op"() : () -> tensor<2x!element, #seven>

// -----

// CHECK: #distinct = distinct[0]<1 : i64>
// CHECK: {a = [distinct[1]<>, #distinct, distinct[1]<>, distinct[2]<>]}
"test.op"() {a = [distinct[5]<>, distinct[2]<1>, distinct[5]<unit>, distinct[9]<>]} : () -> ()
