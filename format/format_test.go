package format_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
)

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]string{
		"+5": "5", "12.0": "12", "1E+3": "1000", "-.5e-2": "-0.005", "007": "7", "-0": "0", "−3": "-3", "0e999": "0",
		"1,234,567.80": "1234567.8", "1 234": "1234", "1'234.5": "1234.5", "1\u202f000": "1000",
	} {
		d, err := format.ParseNumber([]byte(text), '.')
		require.NoError(t, err, text)
		assert.Equal(t, want, d.Value().String(), text)
	}
	for _, text := range []string{"", "-", ".", "17.", "nan", "inf", "0x1F", "1_000", "1e", "1.2.3", "--1", "1,5", "12,34,567", "0,123", "1,234 567", "1234,567", "5%"} {
		_, err := format.ParseNumber([]byte(text), '.')
		require.ErrorIs(t, err, format.ErrNotNumber, text)
	}
	for _, text := range []string{"1e309", "1e-400", "1e99999999999999999999", "123456789012345678901234567890123456789"} {
		_, err := format.ParseNumber([]byte(text), '.')
		require.ErrorIs(t, err, format.ErrTooLong, text)
	}
}

func TestParseShortAgreesWithParseNumber(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	accepted := 0
	for range 50_000 {
		text := make([]byte, rng.IntN(21))
		for i := range text {
			text[i] = "0123456789012345678900000,-.e"[rng.IntN(29)]
		}
		if coefficient, scale := format.ParseShort(text, ','); scale < format.ShortDigits {
			d, err := format.ParseNumber(text, ',')
			require.NoError(t, err, "%s", text)
			require.True(t, d.Value().Equal(decimal.New(coefficient, -int32(scale))), "%s", text)
			accepted++
		}
	}
	assert.Greater(t, accepted, 5000)
}

func TestTypeOfNumber(t *testing.T) {
	for text, want := range map[string]string{
		"0.001": "4 3", "999": "3 0", "1000": "4 0", "99999999999999999999999999999999999999": "38 0", "1e38": "approximate",
	} {
		d, err := format.ParseNumber([]byte(text), '.')
		require.NoError(t, err)
		got := "approximate"
		if typ := d.Type(format.Number); typ.IsExact() {
			got = fmt.Sprint(typ.Precision(), typ.Scale())
		}
		assert.Equal(t, want, got, text)
	}
}

func TestParseTime(t *testing.T) {
	for kind, cases := range map[format.Kind]map[string]any{
		format.Period: {
			"2024A": "2024", "2024.0": "2024", "2024-H2": "2024-S2", "2024 q1": "2024-Q1", "2024-M03": "2024-03", "2020W5": "2020-W05", "2024-D366": "2024-12-31",
			"2024-13": nil, "2024Q5": nil, "2023-D366": nil, "0000": nil, "2024-Q": nil, "24": nil,
			"2024T1": "2024-Q1", "2024 T4": "2024-Q4", "T2-2024": "2024-Q2", "2024-T1": nil, "2024-t3": nil, "2024-T4": nil,
			"2006-05:00": "2006", "2006-06-05:00": "2006-06", "2006-06-05-05:00": "2006-06-05", "2006-Q3+01:00": "2006-Q3", "2006-S2Z": "2006-S2",
			"2024-03-15T00:00:00": "2024-03-15", "2024-03-15 00:00:01": nil,
		},
		format.Date: {
			"20240229": "2024-02-29", "2024/2/9": "2024-02-09", "9.2.2024": "2024-02-09", "Feb 9, 2024": "2024-02-09", "1500-01-01": "1500-01-01",
			"03/04/2024": nil, "2023-02-29": nil, "2024-01-01T10:00": nil, "1.2.24": nil, "2024-1/1": nil,
			"2024-03-15Z": "2024-03-15", "2024-03-15+01:00": "2024-03-15", "2024-03-15 00:00:00+01": "2024-03-15", "2024-03-15 00:00:00 UTC": "2024-03-15",
			"2024-03-15T23:00:00Z": nil, "2024-03-15T01:00+01:00": nil,
		},
		format.Interval: {"2024T1/2024T2": "2024-01-01/2024-06-30", "2024-T1": nil, "2023/2024-T1": nil},
	} {
		for text, want := range cases {
			got, _ := format.Parse(kind, text)
			assert.Equal(t, want, got, text)
		}
	}
}

func TestHeadings(t *testing.T) {
	f := &format.Format{Fields: []format.Field{
		{Name: "A_B", Caption: "None"}, {Name: "AB", Caption: "None"}, {Name: "Größe", Caption: "Size class"}, {Name: "C", Caption: "AB"},
	}}
	fields, named := f.Headings().Match([]string{"ab", " a_b", "none", "SIZE\nCLASS", "gro\u0308ße"})
	assert.Equal(t, []int{1, 0, -1, -1, 2}, fields)
	assert.Equal(t, 3, named)
}
