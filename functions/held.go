package functions

import (
	"strings"

	"github.com/editgo/edit-go/format"
)

// These describe and clean the columns of a table that is read in place.

// whiteSpace is the SQL for all that Unicode counts as such, which is what the loader trims.
const whiteSpace = blanks + " || chr(11) || chr(12) || " +
	"'\u0085\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000'"

// spaceAtAnEnd is true of a string that is empty, or starts or ends with a space or control of ASCII.
const spaceAtAnEnd = "{0} < '!' OR right({0}, 1) < '!'"

var (
	// Trimming is slow, so this looks only at the ends.
	opPadded        = &Op{Name: "padded", SQL: "(" + spaceAtAnEnd + " OR starts_with({0}, chr(160)) OR ends_with({0}, chr(160)))"}
	opPaddedCell    = &Op{Name: "padded", SQL: "CASE WHEN strlen({0}) > length({0}) THEN " + opTrimCell.SQL + " <> {0} ELSE " + spaceAtAnEnd + " END"}
	opTrimCell      = &Op{SQL: "trim({0}, " + whiteSpace + ")"}
	opSize          = &Op{Name: "size", SQL: opLength.SQL}
	opDecimals      = &Op{Name: "decimals", SQL: strings.ReplaceAll(opTextScale.SQL, "{0}", "CAST({0} AS VARCHAR)"), Precedence: Additive}
	opStored        = &Op{Name: "stored", SQL: opCast.SQL}
	opNotNaN        = &Op{SQL: "CASE WHEN CAST({0} AS VARCHAR) <> 'NaN' THEN {0} END"}
	opHash          = &Op{Name: "hash", SQL: "hash({0...})"}
	opBlock         = &Op{SQL: "({0} >> 5)"}
	opCountInBlock  = &Op{SQL: "bit_count(bit_or(CAST(1 AS BIGINT) << CAST({0} & 31 AS INTEGER)))"}
	opBucket        = &Op{SQL: "CAST({0} % {1} AS INTEGER)"}
	opCountInBucket = &Op{Name: "count in bucket", SQL: opCountDistinct.SQL}
	opNotEmpty      = &Op{SQL: "nullif({0}, '')"}
)

// MayBePadded is true if s is empty or TrimCell would change it, and seldom otherwise.
func MayBePadded(s Expr) Expr { return opPaddedCell.Of(BooleanType, s) }

// TrimCell returns s as the loader trims a cell of a file.
func TrimCell(s Expr) Expr { return If(MayBePadded(s), opTrimCell.Of(StringType, s), decoded(s)) }

// Size returns no less than the characters of s, and no more than its bytes.
func Size(s Expr) Expr { return opSize.Of(PositionType, s) }

// Decimals returns how many decimals a number has, less the zeros at their end.
func Decimals(x Expr) Expr { return opDecimals.Of(format.Digits(format.Integer, 9, 0), x) }

// NotEmpty returns s, or null if it is empty.
func NotEmpty(s Expr) Expr { return opNotEmpty.Of(StringType, s) }

// Stored returns x as type t, whatever type the engine holds it in.
func Stored(x Expr, t format.Type) Expr { return opStored.Of(t, x) }

// NotNaN returns the number x, or null if it is NaN.
func NotNaN(x Expr) Expr { return opNotNaN.Of(x.Type(), x) }

// Hash returns a value that is the same wherever xs are, and very seldom elsewhere. It is only fit to be counted.
func Hash(xs ...Expr) Expr { return opHash.Of(GoInteger, xs...) }

// Block returns the number of the run of 32 whole numbers that x is in. It must fit 64 bits.
func Block(x Expr) Expr { return opBlock.Of(x.Type(), x) }

// CountInBlock is CountDistinct for values of one Block.
func CountInBlock(x Expr) Expr { return opCountInBlock.Of(CountType(32), x) }

// Bucket sorts the Hash of each of some rows into groups of a few thousand.
func Bucket(hash Expr, rows float64) Expr {
	const fewest, size = 500, 10_000
	return opBucket.Of(format.Digits(format.Integer, 9, 0), hash, Int(max(fewest, int(rows/size))))
}

// CountInBucket is CountDistinct for the hashes of one Bucket, which are few enough to be held at once.
func CountInBucket(hash Expr, most float64) Expr { return opCountInBucket.Of(CountType(most), hash) }
