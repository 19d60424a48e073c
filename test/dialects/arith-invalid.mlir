// RUN: pyqopt %s --split-input-file --verify-diagnostics=only-expected

// expected-error @below {{integer return type must be signless}}
%0 = arith.constant 1 : ui8

// -----

// expected-error @below {{initializing scalable vectors}}
%0 = arith.constant dense<[1, 2]> : vector<[2]xi8>

// -----

func.func @f(%x: f32) {
  // expected-error @below {{operand #0 must be signless-integer-like}}
  %0 = arith.addi %x, %x : f32
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{operand #0 must be floating-point-like}}
  %0 = math.sqrt %x : i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.extsi %x : i8 to i8
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{are cast incompatible}}
  %0 = arith.index_cast %x : i8 to i16
  return
}

// -----

func.func @f(%x: vector<2xi8>) {
  // expected-error @below {{same shape}}
  %0 = arith.extui %x : vector<2xi8> to vector<3xi16>
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @below {{expected one of: eq, ne}}
  %0 = arith.cmpi oeq, %x, %x : i8
  return
}

// -----

func.func @f(%c: vector<2xi1>, %x: vector<3xi8>) {
  // expected-error @below {{same shape}}
  %0 = arith.select %c, %x, %x : vector<2xi1>, vector<3xi8>
  return
}
