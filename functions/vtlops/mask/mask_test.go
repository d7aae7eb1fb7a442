package mask_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/functions/vtlops/mask"
)

func TestDatesAndIntervalsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for kind, patterns := range map[format.Kind][]string{
		format.Date:     {"YYYYMMDD", "{D}D/{M}M/YYYY", "YYYY-DDD", `YYYY-\WWW-D`, `YYYY\QQ DD`, "DAY3 DD MONTH YYYY hh:mm"},
		format.Interval: {"YYYY-MM-DD/YYYY-MM-DD", `YYYY-MM-DD/PY\YM\MDD\D`},
	} {
		for _, pattern := range patterns {
			m, err := mask.New(kind, pattern)
			require.NoError(t, err)
			for range 200 {
				day := time.Date(1990, time.January, random.IntN(20_000), 0, 0, 0, 0, time.UTC)
				value := day.Format(time.DateOnly)
				if kind == format.Interval {
					value = format.IntervalText(day, day.AddDate(0, 0, random.IntN(900)))
				}
				text, _ := m.Write(value)
				read, ok := m.Read(text)
				require.True(t, ok, "%s by %s", text, pattern)
				require.Equal(t, value, read, "%s by %s", text, pattern)
			}
		}
	}
}

func TestTextThatDoesNotFit(t *testing.T) {
	for _, c := range []struct {
		kind          format.Kind
		pattern, text string
	}{
		{format.Number, "DD.D", "123.4"}, {format.Number, "DD.D", "1,2"}, {format.Number, "D*", ""}, {format.Integer, "D.D", "1.5"},
		{format.Date, "YYYY-MM-DD", "2023-02-29"}, {format.Date, "YYYY-MM-DD", "2023-1-01"}, {format.Date, "YYYY", "2023x"},
		{format.Period, "YYYYP{ppp}", "2023Q5"}, {format.Interval, "YYYY/YYYY", "2023/2022"}, {format.Duration, "P", "X"},
	} {
		m, err := mask.New(c.kind, c.pattern)
		require.NoError(t, err)
		_, ok := m.Read(c.text)
		assert.False(t, ok, "%q by %s", c.text, c.pattern)
	}
}
