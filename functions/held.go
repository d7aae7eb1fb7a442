package functions

import (
	"strings"

	"github.com/editgo/edit-go/format"
)

// These describe and clean the columns of a table that is read in place.

var (
	// Trimming is slow, so this looks only at the ends.
	opPadded = &Op{Name: "padded", SQL: "({0} < '!' OR starts_with({0}, chr(160)) OR ends_with({0}, ' ') OR ends_with({0}, chr(9)) OR " +
		"ends_with({0}, chr(10)) OR ends_with({0}, chr(13)) OR ends_with({0}, chr(160)))"}
	opDecimals = &Op{Name: "decimals", SQL: strings.ReplaceAll(opTextScale.SQL, "{0}", "CAST({0} AS VARCHAR)"), Precedence: Additive}
	opNotEmpty = &Op{SQL: "nullif({0}, '')"}
)

// MayBePadded is true if s is empty or Trim would change it, and seldom otherwise.
func MayBePadded(s Expr) Expr { return opPadded.Of(BooleanType, s) }

// Decimals returns how many decimals a number has, less the zeros at their end.
func Decimals(x Expr) Expr { return opDecimals.Of(format.Digits(format.Integer, 9, 0), x) }

// NotEmpty returns s, or null if it is empty.
func NotEmpty(s Expr) Expr { return opNotEmpty.Of(StringType, s) }

// Stored returns x as type t, whatever type the engine holds it in.
func Stored(x Expr, t format.Type) Expr { return opCast.Of(t, x) }
