func.func private @first()
// -----
	func.func @second() { %x = arith.adi %a, %a : i32 }
// -----
func.func private @third()
