package sheets

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNumbersAsExcelShowsThem(t *testing.T) {
	for _, c := range []struct {
		value float64
		code  string
		want  string
	}{
		{0.30000000000000004, "General", "0.3"},
		{math.Copysign(0, -1), "General", "0"},
		{1234567890123456789, "0.00", "1234567890123460000"},
		{0.125, "0%", "0.125"},
		{7, "000", "007"},
		{7.5, "000", "7.5"},
		{1.5, "[h]:mm", "1.5"},
		{12, `0 "days"`, "12"},
		{12, `[Red]#,##0\ \m`, "12"},
		{1200, "0.00E+00", "1200"},
		{1, "d/m/yy", "1900-01-01"},
		{59, "d/m/yy", "1900-02-28"},
		{61, "d/m/yy", "1900-03-01"},
		{45351, "[$-409]mmm-yy;@", "2024-02" + dayHidden + "-29"},
		{45351.75, "dd.mm.yyyy hh:mm", "2024-02-29T18:00:00"},
		{0.5, "hh:mm", "12:00:00"},
		{-3, "d/m/yy", "-3"},
	} {
		assert.Equal(t, c.want, (&numbers{mark: '.', styles: []style{styleOf(164, c.code)}}).text(c.value, 0), c.code)
	}
	assert.Equal(t, "1904-01-02", (&numbers{from1904: true, styles: []style{styleOf(14, "")}}).text(1, 0))
	assert.Equal(t, "2,644", (&numbers{mark: ','}).text(2.644, 0))
}

func TestStringAcrossContinueRecords(t *testing.T) {
	// Two narrow characters and a formatting run, of which the second record has a wide character and the run.
	r := record{data: []byte{8, 1, 0, 'G', 'd'}, more: [][]byte{{1, 0x44, 0x01, 0, 0}, {0, 0, 42}}}
	assert.Equal(t, "Gdń", r.text(3))
	assert.Equal(t, 42, r.uint8())
	assert.False(t, r.short)
}
