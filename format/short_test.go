package format_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
)

// Cells lie side by side, so that reading past the end of one would show.
func TestParseShorts(t *testing.T) {
	random, short := rand.New(rand.NewPCG(2, 2)), regexp.MustCompile(`^-?(\d+|\d*,\d+)$`)
	var text []byte
	var spans []format.Span
	var positions []int32
	for i := range int32(30_000) {
		start := len(text)
		for range random.IntN(21) {
			const pieces = "0123456789012345678901234567890123456789,,-./:\xb0\xff"
			text = append(text, pieces[random.IntN(len(pieces))])
		}
		spans, positions = append(spans, format.Span{Start: uint32(start), End: uint32(len(text))}), append(positions, i)
	}
	coefficients, scales := make([]int64, len(spans)), make([]uint8, len(spans))
	format.ParseShorts(text[:len(text):len(text)], spans, positions, ',', coefficients, scales)
	for i, span := range spans {
		switch cell := string(text[span.Start:span.End]); {
		case cell == "":
			require.Equal(t, [2]int64{0, format.NoValue}, [2]int64{coefficients[i], int64(scales[i])})
		case short.MatchString(cell) && len(strings.TrimPrefix(cell, "-")) <= format.ShortDigits:
			want := decimal.RequireFromString(strings.Replace(cell, ",", ".", 1))
			require.Equal(t, [2]int64{want.CoefficientInt64(), int64(-want.Exponent())}, [2]int64{coefficients[i], int64(scales[i])}, cell)
		default:
			require.EqualValues(t, format.NotShort, scales[i], cell)
		}
	}
}

func TestShortFloatsAreWhatFloatsPrintAs(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	var floats format.ShortFloats
	for range 20_000 {
		f := decimal.New(random.Int64()>>random.IntN(63)-500, -random.Int32N(9)).InexactFloat64()
		want := decimal.NewFromFloat(f).String()
		require.Equal(t, want, string(format.AppendFloat(nil, f, 64)))
		if coefficient, scale := floats.Next(f); scale != format.NotShort {
			require.Equal(t, want, string(format.AppendShort(nil, coefficient, int(scale))))
		}
	}
}
