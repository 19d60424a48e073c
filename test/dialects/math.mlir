// RUN: pyqopt %s --verify-roundtrip | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | FileCheck %s

// CHECK-LABEL: @unary(
// CHECK-NEXT: %0 = math.absf %arg0 : f32
// CHECK-NEXT: %1 = math.acos %arg0 : f32
// CHECK-NEXT: %2 = math.acosh %arg0 : f32
// CHECK-NEXT: %3 = math.asin %arg0 : f32
// CHECK-NEXT: %4 = math.asinh %arg0 : f32
// CHECK-NEXT: %5 = math.atan %arg0 : f32
// CHECK-NEXT: %6 = math.atanh %arg0 : f32
// CHECK-NEXT: %7 = math.cbrt %arg0 : f32
// CHECK-NEXT: %8 = math.ceil %arg0 : f32
// CHECK-NEXT: %9 = math.cos %arg0 : f32
// CHECK-NEXT: %10 = math.cosh %arg0 : f32
// CHECK-NEXT: %11 = math.erf %arg0 : f32
// CHECK-NEXT: %12 = math.erfc %arg0 : f32
// CHECK-NEXT: %13 = math.exp %arg0 : f32
// CHECK-NEXT: %14 = math.exp2 %arg0 : f32
// CHECK-NEXT: %15 = math.expm1 %arg0 : f32
// CHECK-NEXT: %16 = math.floor %arg0 : f32
// CHECK-NEXT: %17 = math.log %arg0 : f32
// CHECK-NEXT: %18 = math.log10 %arg0 : f32
// CHECK-NEXT: %19 = math.log1p %arg0 : f32
// CHECK-NEXT: %20 = math.log2 %arg0 : f32
// CHECK-NEXT: %21 = math.round %arg0 : f32
// CHECK-NEXT: %22 = math.roundeven %arg0 : f32
// CHECK-NEXT: %23 = math.rsqrt %arg0 : f32
// CHECK-NEXT: %24 = math.sin %arg0 : f32
// CHECK-NEXT: %25 = math.sinh %arg0 : f32
// CHECK-NEXT: %26 = math.sqrt %arg0 : f32
// CHECK-NEXT: %27 = math.tan %arg0 : f32
// CHECK-NEXT: %28 = math.tanh %arg0 : f32
// CHECK-NEXT: %29 = math.trunc %arg0 : f32
// CHECK-NEXT: %30 = math.isfinite %arg0 : f32
// CHECK-NEXT: %31 = math.isinf %arg0 : f32
// CHECK-NEXT: %32 = math.isnan %arg0 : f32
// CHECK-NEXT: %33 = math.isnormal %arg0 : f32
// CHECK-NEXT: return
func.func @unary(%a: f32) {
  %0 = math.absf %a : f32
  %1 = math.acos %a : f32
  %2 = math.acosh %a : f32
  %3 = math.asin %a : f32
  %4 = math.asinh %a : f32
  %5 = math.atan %a : f32
  %6 = math.atanh %a : f32
  %7 = math.cbrt %a : f32
  %8 = math.ceil %a : f32
  %9 = math.cos %a : f32
  %10 = math.cosh %a : f32
  %11 = math.erf %a : f32
  %12 = math.erfc %a : f32
  %13 = math.exp %a : f32
  %14 = math.exp2 %a : f32
  %15 = math.expm1 %a : f32
  %16 = math.floor %a : f32
  %17 = math.log %a : f32
  %18 = math.log10 %a : f32
  %19 = math.log1p %a : f32
  %20 = math.log2 %a : f32
  %21 = math.round %a : f32
  %22 = math.roundeven %a : f32
  %23 = math.rsqrt %a : f32
  %24 = math.sin %a : f32
  %25 = math.sinh %a : f32
  %26 = math.sqrt %a : f32
  %27 = math.tan %a : f32
  %28 = math.tanh %a : f32
  %29 = math.trunc %a : f32
  %30 = math.isfinite %a : f32
  %31 = math.isinf %a : f32
  %32 = math.isnan %a : f32
  %33 = math.isnormal %a : f32
  return
}

// CHECK-LABEL: @integers(
// CHECK-NEXT: %0 = math.absi %arg0 : vector<2xi8>
// CHECK-NEXT: %1 = math.ctlz %arg0 : vector<2xi8>
// CHECK-NEXT: %2 = math.cttz %arg0 : vector<2xi8>
// CHECK-NEXT: %3 = math.ctpop %arg0 : vector<2xi8>
// CHECK-NEXT: %4 = math.ipowi %arg0, %arg0 : vector<2xi8>
// CHECK-NEXT: return
func.func @integers(%a: vector<2xi8>) {
  %0 = math.absi %a : vector<2xi8>
  %1 = math.ctlz %a : vector<2xi8>
  %2 = math.cttz %a : vector<2xi8>
  %3 = math.ctpop %a : vector<2xi8>
  %4 = math.ipowi %a, %a : vector<2xi8>
  return
}

// CHECK-LABEL: @several_operands(
// CHECK-NEXT: %0 = math.atan2 %arg0, %arg0 : f32
// CHECK-NEXT: %1 = math.copysign %arg0, %arg0 : f32
// CHECK-NEXT: %2 = math.powf %arg0, %arg0 fastmath<afn> : f32
// CHECK-NEXT: %3 = math.fpowi %arg0, %arg1 : f32, i8
// CHECK-NEXT: %4 = math.fma %arg0, %arg0, %arg0 fastmath<fast> : f32
// CHECK-NEXT: %5 = math.clampf %arg0 to [%arg0, %arg0] : f32
// CHECK-NEXT: %sin, %cos = math.sincos %arg0 : f32
// CHECK-NEXT: return
func.func @several_operands(%a: f32, %n: i8) {
  %0 = math.atan2 %a, %a : f32
  %1 = math.copysign %a, %a : f32
  %2 = math.powf %a, %a fastmath<afn> : f32
  %3 = math.fpowi %a, %n : f32, i8
  %4 = math.fma %a, %a, %a fastmath<fast> : f32
  %5 = math.clampf %a to [%a, %a] : f32
  %s, %c = math.sincos %a : f32
  return
}
