package program

import fn "github.com/editgo/edit-go/functions"

// Supported returns x, and reports each operation in it that the engine of the run lacks.
// An operation is reported only once, so the innermost expressions should come first.
func (b *Builder) Supported(at Span, x fn.Expr) fn.Expr {
	call, ok := x.(*fn.Call)
	if !ok || b.binding.Lacks == nil || b.supported[call] {
		return x
	}
	b.supported[call] = true
	if err := b.binding.Lacks(call); err != nil {
		b.Errorf(at, "%v", err)
	}
	for _, arg := range call.Args {
		b.Supported(at, arg)
	}
	return x
}
