package program

import fn "github.com/editgo/edit-go/functions"

// Failures repeats each row once for each outcome that is not true. Its column is that outcome's position
// from 1, negated if it is unknown. The rows that pass all, which are nearly all, are dropped first.
func (b *Builder) Failures(input Rel, outcomes []Def) (rel Rel, position fn.Expr) {
	const fewest = 12 // that are worth a statement more
	if len(outcomes) >= fewest && b.wantsShortCode(input) {
		input, outcomes = screen(input, outcomes)
	}
	columns := Columns(outcomes)
	suspects := NewFilter(NewExtend(input, outcomes...), fn.Not(fn.IsTrue(fn.And(columns...))))
	if len(columns) == 1 {
		return suspects, fn.If(fn.IsNull(columns[0]), fn.Int(-1), fn.Int(1))
	}
	column := NewColumn("failure", codeType)
	return &Expand{atMost(input.Size().Most * float64(len(columns))), suspects, column, columns, true}, column
}
