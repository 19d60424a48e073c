// RUN: pyqopt %s --split-input-file --verify-diagnostics | pyqopt | FileCheck %s
// RUN: pyqopt %s --split-input-file --verify-diagnostics --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// CHECK: %idx-3 = index.constant {note} -3
// CHECK: %true = index.bool.constant true
// CHECK: index.sizeof
// CHECK: index.cmp ult(%arg0, %idx-3)
// CHECK: index.castu %arg0 : index to si8
// CHECK: index.ceildivs %arg0, %arg0
// GENERIC: "index.constant"() <{value = -3 : index}> {note}
// GENERIC: <{pred = #index<cmp_predicate ult>}>
func.func @ops(%x: index) {
  %0 = index.constant {note} -3
  %1 = index.bool.constant true
  %2 = index.sizeof
  %3 = index.cmp ult(%x, %0)
  %4 = index.castu %x : index to si8
  %5 = index.ceildivs %x, %x
  return
}

// -----

func.func @cast(%x: i32) {
  // expected-error @below {{operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = index.casts %x : i32 to i64
  return
}

// -----

// expected-error @below {{integer constant out of range for attribute}}
%0 = index.constant 9223372036854775808

// -----

// expected-error @below {{attribute 'value' failed to satisfy constraint}}
%0 = "index.constant"() <{value = 1 : i32}> : () -> index

// -----

// expected-error @below {{'index.plus'}}
%0 = "index.plus"() : () -> index
