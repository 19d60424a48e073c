// RUN: pyqopt %s --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: @round_trip
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : i64 to i32
// CHECK-NEXT: return %arg0, %0
func.func @round_trip(%x: i64) -> (i64, i32) {
  %a = builtin.unrealized_conversion_cast %x : i64 to i32
  %b:2 = builtin.unrealized_conversion_cast %a : i32 to i16, i16
  %c = builtin.unrealized_conversion_cast %b#0, %b#1 : i16, i16 to i64
  return %c, %a : i64, i32
}

// CHECK-LABEL: @parts_swapped
// CHECK: return %1
func.func @parts_swapped(%x: i64) -> i64 {
  %a:2 = builtin.unrealized_conversion_cast %x : i64 to i32, i32
  %b = builtin.unrealized_conversion_cast %a#1, %a#0 : i32, i32 to i64
  return %b : i64
}

// CHECK: "test.graph"() ({
// CHECK-NEXT: "test.end"
"test.graph"() ({
  %a = builtin.unrealized_conversion_cast %b : i32 to i64
  %b = builtin.unrealized_conversion_cast %a : i64 to i32
  "test.end"() : () -> ()
}) : () -> ()
