// RUN: pyqopt %s --split-input-file --verify-diagnostics=only-expected

// expected-error @below {{integer constant out of range}}
"test.op"() {a = 256 : i8} : () -> ()

// -----

// expected-error @below {{negative integer literal not valid for unsigned integer type}}
"test.op"() {a = -1 : ui8} : () -> ()

// -----

// expected-error @below {{unexpected decimal integer literal for a floating point value}}
"test.op"() {a = 1 : f32} : () -> ()

// -----

// expected-error @below {{hexadecimal float constant out of range}}
"test.op"() {a = 0xFFFFF : f16} : () -> ()

// -----

// expected-error @below {{unknown escape in string literal}}
"test.op"() {a = "\q"} : () -> ()

// -----

// expected-error @below {{duplicate key 'k'}}
"test.op"() {a = {k, k}} : () -> ()

// -----

// expected-error @below {{bitwidth must be a multiple of 8}}
"test.op"() {a = array<i7: 1>} : () -> ()

// -----

// expected-error @below {{ranks are not consistent}}
"test.op"() {a = dense<[1, [2]]> : tensor<2xi8>} : () -> ()

// -----

// expected-error @below {{inferred shape of elements literal ([1]) does not match type ([4])}}
"test.op"() {a = dense<[1]> : tensor<4xi8>} : () -> ()

// -----

// expected-error @below {{must have static shape}}
"test.op"() {a = dense<1> : tensor<?xi8>} : () -> ()

// -----

// expected-error @below {{expected string containing hex digits}}
"test.op"() {a = dense<"0x01 02"> : tensor<2xi8>} : () -> ()

// -----

// expected-error @below {{hex data size is invalid}}
"test.op"() {a = dense<"0x010203"> : tensor<2xi8>} : () -> ()

// -----

// expected-error @below {{sparse index #0 is not contained}}
"test.op"() {a = sparse<[[5]], [1]> : tensor<2xi8>} : () -> ()

// -----

// expected-error @below {{does not match previous definition}}
"test.op"() {a = [distinct[0]<1>, distinct[0]<2>]} : () -> ()

// -----

// Quidditch's map is read only in a file that names its op.
// expected-error @below {{non-affine expression}}
#map = affine_map<(d0, d1, d2) -> (d0 + d1 * d2)>

// -----

// expected-error @below {{non-affine expression}}
"test.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error @below {{right operand of mod}}
"test.op"() {a = affine_map<(i, j) -> (2 mod j)>} : () -> ()

// -----

// expected-error @below {{redefinition of identifier 'i'}}
"test.op"() {a = affine_map<(i, i) -> (i)>} : () -> ()

// -----

// expected-error @below {{use of undeclared identifier}}
"test.op"() {a = affine_map<(i) -> (k)>} : () -> ()

// -----

// expected-error @below {{integer bitwidth is limited}}
"test.op"() {a = i16777216} : () -> ()

// -----

// expected-error @below {{positive constant sizes}}
"test.op"() {a = vector<0xf32>} : () -> ()

// -----

// expected-error @below {{invalid tensor element type}}
"test.op"() {a = tensor<2xnone>} : () -> ()

// -----

// expected-error @below {{cannot apply encoding to unranked tensor}}
"test.op"() {a = tensor<*xf32, 1>} : () -> ()

// -----

// expected-error @below {{invalid dimension}}
"test.op"() {a = tensor<9223372036854775808xf32>} : () -> ()

// -----

// expected-error @below {{number of strides to match the rank}}
"test.op"() {a = memref<2x2xf32, strided<[1]>>} : () -> ()

// -----

// expected-error @below {{memory space to be last}}
"test.op"() {a = memref<2xf32, 3, strided<[1]>>} : () -> ()

// -----

// expected-error @below {{unsupported memory space}}
"test.op"() {a = memref<f32, [1]>} : () -> ()

// -----

// expected-error @below {{undefined symbol alias id 'nowhere'}}
"test.op"() {a = #nowhere} : () -> ()

// -----

// expected-error @below {{unbalanced}}
"test.op"() {a = #test.a<(]>} : () -> ()

// -----

!a = i1
// expected-error @below {{redefinition of type alias id 'a'}}
!a = i2

// -----

// expected-error @below {{operation location alias was never defined}}
"test.op"() : () -> () loc(#never)

// -----

// expected-error @below {{expected function type}}
"test.op"() : i32

// -----

// expected-error @below {{operation defines 1 results but was provided 2 to bind}}
%a:2 = "test.op"() : () -> i1

// -----

// expected-error @below {{redefinition of SSA value '%a'}}
%a, %a = "test.op"() : () -> (i1, i1)

// -----

// expected-error @below {{use of undeclared SSA value name}}
"test.op"(%a) : (i1) -> ()

// -----

%a = "test.op"() : () -> i1
// expected-error @below {{reference to invalid result number}}
"test.op"(%a#1) : (i1) -> ()

// -----

%a = "test.op"() : () -> i1
// expected-error @below {{expects different type than prior uses}}
"test.op"(%a) : (i2) -> ()

// -----

func.func @f() {
  // expected-error @below {{reference to an undefined block}}
  cf.br ^missing
}

// -----

func.func @f() {
^a:
  return
// expected-error @below {{redefinition of block '^a'}}
^a:
  return
}

// -----

// expected-error @below {{custom op 'arith.constnat' is unknown; did you mean 'arith.constant'?}}
%0 = arith.constnat 1

// -----

// expected-error @below {{alignment in first 4 bytes}}
{-# dialect_resources: {builtin: {a: "0x0300000001"}} #-}

// -----

// expected-error @below {{expected hex string blob for key 'a'}}
{-# dialect_resources: {test: {a: "text"}} #-}

// -----

// expected-error @below {{unknown key 'other' in file metadata dictionary}}
{-# other: {} #-}
