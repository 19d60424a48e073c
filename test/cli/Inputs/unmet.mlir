// expected-error@+1 {{not this one}}
func.func @f() { return }
// -----
func.func @g() -> i32 { return }
// -----
// expected-warning@below {{has 0 operands}}
func.func @h() -> i32 { return }
