// RUN: pyqopt %s --verify-roundtrip | FileCheck %s
// RUN: pyqopt %s --mlir-print-op-generic | pyqopt | FileCheck %s

// CHECK-LABEL: @constants(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c1_i64 = arith.constant {test.note} 1 : i64
// CHECK-NEXT: %cst = arith.constant 1.500000e+00 : f16
// CHECK-NEXT: %cst_0 = arith.constant dense<1> : vector<[4]xi8>
// CHECK-NEXT: %cst_1 = arith.constant dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>
// CHECK-NEXT: return
func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant -1 : i8
  %2 = arith.constant 4 : index
  %3 = arith.constant {test.note} 1
  %4 = arith.constant 1.5 : f16
  %5 = arith.constant dense<1> : vector<[4]xi8>
  %6 = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  return
}

// CHECK-LABEL: @integers(
// CHECK-NEXT: %0 = arith.subi %arg0, %arg0 : i32
// CHECK-NEXT: %1 = arith.divui %arg0, %arg0 : i32
// CHECK-NEXT: %2 = arith.ceildivsi %arg0, %arg0 : i32
// CHECK-NEXT: %3 = arith.ceildivui %arg0, %arg0 : i32
// CHECK-NEXT: %4 = arith.floordivsi %arg0, %arg0 : i32
// CHECK-NEXT: %5 = arith.remsi %arg0, %arg0 : i32
// CHECK-NEXT: %6 = arith.remui %arg0, %arg0 : i32
// CHECK-NEXT: %7 = arith.andi %arg0, %arg0 : i32
// CHECK-NEXT: %8 = arith.ori %arg0, %arg0 : i32
// CHECK-NEXT: %9 = arith.xori %arg0, %arg0 : i32
// CHECK-NEXT: %10 = arith.shrsi %arg0, %arg0 : i32
// CHECK-NEXT: %11 = arith.maxsi %arg0, %arg0 : i32
// CHECK-NEXT: %12 = arith.maxui %arg0, %arg0 : i32
// CHECK-NEXT: %13 = arith.minsi %arg0, %arg0 : i32
// CHECK-NEXT: %14 = arith.minui %arg0, %arg0 : i32
// CHECK-NEXT: %15 = arith.addi %arg1, %arg1 : tensor<?xindex>
// CHECK-NEXT: %16 = arith.muli %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT: %17 = arith.shli %arg0, %arg0 overflow<nuw> : i32
// CHECK-NEXT: %18 = arith.divsi %arg0, %arg0 exact : i32
// CHECK-NEXT: %19 = arith.shrui %arg0, %arg0 exact : i32
// CHECK-NEXT: %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
// CHECK-NEXT: %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
// CHECK-NEXT: %low_0, %high_1 = arith.mului_extended %arg0, %arg0 : i32
// CHECK-NEXT: return
func.func @integers(%a: i32, %t: tensor<?xindex>) {
  %0 = arith.subi %a, %a : i32
  %1 = arith.divui %a, %a : i32
  %2 = arith.ceildivsi %a, %a : i32
  %3 = arith.ceildivui %a, %a : i32
  %4 = arith.floordivsi %a, %a : i32
  %5 = arith.remsi %a, %a : i32
  %6 = arith.remui %a, %a : i32
  %7 = arith.andi %a, %a : i32
  %8 = arith.ori %a, %a : i32
  %9 = arith.xori %a, %a : i32
  %10 = arith.shrsi %a, %a : i32
  %11 = arith.maxsi %a, %a : i32
  %12 = arith.maxui %a, %a : i32
  %13 = arith.minsi %a, %a : i32
  %14 = arith.minui %a, %a : i32
  %15 = arith.addi %t, %t overflow<none> : tensor<?xindex>
  %16 = arith.muli %a, %a overflow<nuw, nsw> : i32
  %17 = arith.shli %a, %a overflow<nuw> : i32
  %18 = arith.divsi %a, %a exact : i32
  %19 = arith.shrui %a, %a exact : i32
  %s:2 = arith.addui_extended %a, %a : i32, i1
  %p:2 = arith.mulsi_extended %a, %a : i32
  %q:2 = arith.mului_extended %a, %a : i32
  return
}

// CHECK-LABEL: @floats(
// CHECK-NEXT: %0 = arith.subf %arg0, %arg0 : f32
// CHECK-NEXT: %1 = arith.divf %arg0, %arg0 : f32
// CHECK-NEXT: %2 = arith.remf %arg0, %arg0 : f32
// CHECK-NEXT: %3 = arith.maximumf %arg0, %arg0 : f32
// CHECK-NEXT: %4 = arith.minimumf %arg0, %arg0 : f32
// CHECK-NEXT: %5 = arith.maxnumf %arg0, %arg0 : f32
// CHECK-NEXT: %6 = arith.minnumf %arg0, %arg0 : f32
// CHECK-NEXT: %7 = arith.addf %arg1, %arg1 fastmath<nnan,ninf> : vector<2xf16>
// CHECK-NEXT: %8 = arith.mulf %arg0, %arg0 fastmath<fast> : f32
// CHECK-NEXT: %9 = arith.negf %arg0 : f32
// CHECK-NEXT: return
func.func @floats(%a: f32, %v: vector<2xf16>) {
  %0 = arith.subf %a, %a : f32
  %1 = arith.divf %a, %a : f32
  %2 = arith.remf %a, %a : f32
  %3 = arith.maximumf %a, %a : f32
  %4 = arith.minimumf %a, %a : f32
  %5 = arith.maxnumf %a, %a : f32
  %6 = arith.minnumf %a, %a : f32
  %7 = arith.addf %v, %v fastmath<ninf, nnan> : vector<2xf16>
  %8 = arith.mulf %a, %a fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %9 = arith.negf %a fastmath<none> : f32
  return
}

// CHECK-LABEL: @casts(
// CHECK-NEXT: %0 = arith.extsi %arg0 : i32 to i64
// CHECK-NEXT: %1 = arith.extui %arg0 : i32 to i33
// CHECK-NEXT: %2 = arith.trunci %arg0 overflow<nsw> : i32 to i1
// CHECK-NEXT: %3 = arith.extf %arg1 fastmath<contract> : f32 to f64
// CHECK-NEXT: %4 = arith.truncf %arg1 downward : f32 to bf16
// CHECK-NEXT: %5 = arith.sitofp %arg0 : i32 to f16
// CHECK-NEXT: %6 = arith.uitofp %arg0 : i32 to f64
// CHECK-NEXT: %7 = arith.fptosi %arg1 : f32 to i8
// CHECK-NEXT: %8 = arith.fptoui %arg1 : f32 to i8
// CHECK-NEXT: %9 = arith.index_cast %arg2 : memref<2xi32> to memref<2xindex>
// CHECK-NEXT: %10 = arith.index_castui %arg0 : i32 to index
// CHECK-NEXT: %11 = arith.bitcast %arg1 : f32 to i32
// CHECK-NEXT: %12 = arith.scaling_extf %arg1, %arg3 : f32, f8E8M0FNU to f64
// CHECK-NEXT: %13 = arith.scaling_truncf %arg1, %arg3 upward : f32, f8E8M0FNU to f4E2M1FN
// CHECK-NEXT: return
func.func @casts(%i: i32, %f: f32, %m: memref<2xi32>, %s: f8E8M0FNU) {
  %0 = arith.extsi %i : i32 to i64
  %1 = arith.extui %i : i32 to i33
  %2 = arith.trunci %i overflow<nsw> : i32 to i1
  %3 = arith.extf %f fastmath<contract> : f32 to f64
  %4 = arith.truncf %f downward : f32 to bf16
  %5 = arith.sitofp %i : i32 to f16
  %6 = arith.uitofp %i : i32 to f64
  %7 = arith.fptosi %f : f32 to i8
  %8 = arith.fptoui %f : f32 to i8
  %9 = arith.index_cast %m : memref<2xi32> to memref<2xindex>
  %10 = arith.index_castui %i : i32 to index
  %11 = arith.bitcast %f : f32 to i32
  %12 = arith.scaling_extf %f, %s : f32, f8E8M0FNU to f64
  %13 = arith.scaling_truncf %f, %s upward : f32, f8E8M0FNU to f4E2M1FN
  return
}

// CHECK-LABEL: @choices(
// CHECK-NEXT: %0 = arith.cmpi ult, %arg0, %arg0 : i32
// CHECK-NEXT: %1 = arith.cmpf uno, %arg1, %arg1 fastmath<nnan> : vector<2xf32>
// CHECK-NEXT: %2 = arith.select %0, %arg1, %arg1 : vector<2xf32>
// CHECK-NEXT: %3 = arith.select %1, %arg1, %arg1 : vector<2xi1>, vector<2xf32>
// CHECK-NEXT: return
func.func @choices(%i: i32, %v: vector<2xf32>) {
  %0 = arith.cmpi "ult", %i, %i : i32
  %1 = arith.cmpf uno, %v, %v fastmath<nnan> : vector<2xf32>
  %2 = arith.select %0, %v, %v : i1, vector<2xf32>
  %3 = arith.select %1, %v, %v : vector<2xi1>, vector<2xf32>
  return
}
