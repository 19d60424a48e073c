// Valid IR that a lowering cannot take gets a located error.
// RUN: pyqopt %s --lower-affine --tosa-to-linalg --tosa-to-tensor --convert-tensor-to-linalg --lower-vector-multi-reduction \
// RUN:   --convert-vector-to-scf=full-unroll --convert-scf-to-cf --convert-math-to-libm --finalize-memref-to-llvm \
// RUN:   --convert-arith-to-llvm --convert-func-to-llvm --split-input-file --verify-diagnostics -o /dev/null

func.func @other_shape(%x: tensor<5x4xi32>) -> tensor<5x5xi32> {
  // expected-error @below {{failed to legalize operation 'tosa.reverse'}}
  %0 = tosa.reverse %x {axis = 1 : i32} : (tensor<5x4xi32>) -> tensor<5x5xi32>
  return %0 : tensor<5x5xi32>
}

// -----

func.func @other_count(%x: tensor<2xi8>) -> tensor<4xi8> {
  %n = tosa.const_shape {values = dense<7> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{failed to legalize operation 'tosa.tile'}}
  %0 = tosa.tile %x, %n : (tensor<2xi8>, !tosa.shape<1>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}

// -----

func.func @slice_outside(%x: tensor<2xi8>) -> tensor<2xi8> {
  %n = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  // expected-error @below {{failed to legalize operation 'tosa.slice'}}
  %0 = tosa.slice %x, %n, %n : (tensor<2xi8>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

// -----

func.func @too_much_padding(%x: tensor<2xi8>, %v: i8) -> tensor<3xi8> {
  %c5 = arith.constant 5 : index
  // expected-error @below {{failed to legalize operation 'tensor.pad'}}
  %0 = tensor.pad %x low[%c5] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : i8
  } : tensor<2xi8> to tensor<3xi8>
  return %0 : tensor<3xi8>
}

// -----

func.func @huge_call(%x: vector<4294967296xf32>) -> vector<4294967296xf32> {
  // expected-error @below {{unrolled into 4,294,967,296 pieces, and the limit is 4,096}}
  %0 = math.exp2 %x : vector<4294967296xf32>
  return %0 : vector<4294967296xf32>
}

// -----

func.func @huge_rows(%x: vector<4294967296x2xf32>) -> vector<4294967296x2xf32> {
  // expected-error @below {{unrolled into 4,294,967,296 pieces, and the limit is 4,096}}
  %0 = arith.addf %x, %x : vector<4294967296x2xf32>
  return %0 : vector<4294967296x2xf32>
}

// -----

func.func @huge_reduction(%x: vector<4294967296x2xf32>, %a: vector<2xf32>) -> vector<2xf32> {
  // expected-error @below {{unrolled into 4,294,967,296 pieces, and the limit is 4,096}}
  %0 = vector.multi_reduction <add>, %x, %a [0] : vector<4294967296x2xf32> to vector<2xf32>
  return %0 : vector<2xf32>
}

// -----

func.func @huge_transfer(%x: vector<4294967296x2xf32>, %m: memref<?x?xf32>, %i: index) {
  // expected-error @below {{unrolled into 4,294,967,296 pieces, and the limit is 4,096}}
  vector.transfer_write %x, %m[%i, %i] : vector<4294967296x2xf32>, memref<?x?xf32>
  return
}

// -----

func.func @no_terminator(%c: i1) {
  quidditch_snitch.memref.microkernel(%c) : i1 {
  ^bb0(%inner: i1):
    // expected-error @below {{failed to legalize operation 'scf.if'}}
    scf.if %inner {
      vector.print str "kept"
    }
  }
  return
}

// -----

func.func @atomic_bit(%m: memref<i1>, %v: i1) {
  // expected-error @below {{failed to legalize operation 'memref.atomic_rmw'}}
  %0 = memref.atomic_rmw ori %v, %m[] : (i1, memref<i1>) -> i1
  return
}

// -----

// expected-error @below {{gives 'index' 4294967296 bits}}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 4294967296 : i64>} {
}

// -----

// expected-error @below {{has 'weak' linkage, which LLVM does not allow a declaration}}
func.func private @weak() attributes {llvm.linkage = #llvm.linkage<weak>}

// -----

func.func private @wrapped() attributes {llvm.linkage = #llvm.linkage<weak>, llvm.emit_c_interface}

// -----

func.func @padding_past_the_end(%x: tensor<?xi8>, %v: i8) -> tensor<4xi8> {
  // expected-error @below {{failed to legalize operation 'tensor.pad'}}
  %0 = tensor.pad %x low[5] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : i8
  } : tensor<?xi8> to tensor<4xi8>
  return %0 : tensor<4xi8>
}

// -----

func.func @constant_memref() -> memref<2xf32> {
  // expected-error @below {{of a memref has no LLVM constant; use a 'memref.global'}}
  %0 = arith.constant dense<[-2.0, 2.0]> : memref<2xf32>
  return %0 : memref<2xf32>
}

// -----

func.func private @bare(memref<2xf32>) attributes {llvm.bareptr}
func.func private @bare_without_memrefs(f32) attributes {llvm.bareptr}
func.func @addresses() -> ((memref<2xf32>) -> (), (f32) -> ()) {
  // expected-warning @below {{calling this address with 'func.call_indirect' would pass its memrefs wrongly}}
  %0 = constant @bare : (memref<2xf32>) -> ()
  %1 = constant @bare_without_memrefs : (f32) -> ()
  return %0, %1 : (memref<2xf32>) -> (), (f32) -> ()
}

// -----

func.func @backwards() {
  // expected-error @below {{failed to legalize operation 'affine.parallel'}}
  affine.parallel (%i) = (0) to (8) step (-1) {
  }
  return
}

// -----

func.func @no_bits(%a: i0, %b: i0) -> (i0, i0) {
  %low, %high = arith.mulsi_extended %a, %b : i0
  return %low, %high : i0, i0
}

// -----

func.func @standing_still(%m: memref<index>) {
  %zero = arith.constant 0 : index
  // expected-error @below {{has a step that is not positive}}
  scf.forall (%i) = (0) to (8) step (%zero) {
    memref.store %i, %m[] : memref<index>
  }
  return
}

// -----

func.func @vector_of_a_higher_rank(%m: memref<8xf32>) -> vector<2x4xf32> {
  // expected-error @below {{failed to legalize operation 'affine.vector_load'}}
  %v = affine.vector_load %m[0] : memref<8xf32>, vector<2x4xf32>
  return %v : vector<2x4xf32>
}
