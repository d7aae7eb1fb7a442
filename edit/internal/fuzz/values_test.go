package fuzz

import (
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/functions/vtlops/mask"
)

var cells = []string{
	"0", "-12.50", "+1,5e-3", "1 234,5", "1'234.5", "123456789012345678", "1e308", ".5", "(3)", "true", "2024-02-29", "31/12/99", "1 Jan 2024",
	"20240131", "2024-01-31T00:00:00Z", "2024Q1", "2024-W53", "2024M01", "2024-D366", "2024S2", "2024-01-01/2024-12-31", "2024-01/P3M", "P1Y2M3D", "Q", "B2:D9",
}

// Each value reads back from its own text, and the quick readers agree with the general ones.
func FuzzValues(f *testing.F) {
	for _, cell := range cells {
		f.Add(cell, "dd.MM.yyyy")
	}
	f.Add("Jan 5, 24", "MMM d, yy")
	f.Fuzz(func(t *testing.T, text, pattern string) {
		bounded(t)
		for kind := format.Boolean; kind <= format.Duration; kind++ {
			if value, err := format.Parse(kind, text); err == nil && value != nil {
				again, err := format.Parse(kind, format.Text(value))
				require.NoError(t, err, "%s %q", kind, text)
				require.Equal(t, format.Text(value), format.Text(again), "%s %q", kind, text)
			}
		}
		for _, mark := range []byte(".,") {
			number, err := format.ParseNumber([]byte(text), mark)
			if coefficient, scale := format.ParseShort([]byte(text), mark); scale <= format.ShortDigits {
				require.NoError(t, err, "%q", text)
				require.True(t, decimal.New(coefficient, -int32(scale)).Equal(number.Value()), "%q", text)
			}
		}
		for _, order := range []byte("\x00dm") {
			day, ok := format.ParseDate([]byte(text), order)
			if quick, isQuick := format.ParseYearFirst([]byte(text)); isQuick {
				require.True(t, ok && day == quick, "%q", text)
			}
		}
		if p, err := format.ParseDatePattern(pattern); err == nil {
			p.Parse([]byte(text))
		}
		if r, err := format.ParseRange(text); err == nil && r != (format.Range{}) {
			again, err := format.ParseRange(r.String())
			require.NoError(t, err, "%q", text)
			require.Equal(t, r, again)
		}
	})
}

// What a mask reads is a value of its kind, and it can be given any such value to write.
func FuzzMasks(f *testing.F) {
	for _, seed := range [][2]string{
		{"DD.DDD", "12.345"}, {"+D*,D+", "-1,5"}, {"D.DDE+DD", "1.50E+03"}, {"YYYY-MM-DD", "2024-02-29"}, {`YYYY\QQ`, "2024Q3"}, {`YY\WWW`, "20W53"},
		{"DAY, D MONTH3 YYYY", "Monday, 1 Jan 2024"}, {"YYYY-MM-DD/YYYY-MM-DD", "2024-01-01/2024-03-31"}, {`\PYY\YMM\MDDD\D`, "P01Y02M003D"},
		{"YYYY-MM-DDThh:mm:ss", "2024-01-31T10:00:00"}, {"YYYYPppp", "2024M003"},
	} {
		f.Add(seed[0], seed[1])
	}
	for _, cell := range cells {
		f.Add("YYYY", cell)
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		bounded(t)
		for kind := format.Boolean; kind <= format.Duration; kind++ {
			m, err := mask.New(kind, strings.ToValidUTF8(pattern, ""))
			if err != nil {
				continue
			}
			if value, ok := m.Read(text); ok {
				_, err := format.Parse(kind, value)
				require.NoError(t, err, "%s %q read by %q", kind, text, pattern)
				m.Write(value)
			}
			if value, err := format.Parse(kind, text); err == nil && value != nil {
				m.Write(format.Text(value))
			}
		}
	})
}
