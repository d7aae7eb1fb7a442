package parquet

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/editgo/edit-go/format"
)

// pandasPeriods returns the frequency of each column of periods. pandas saves
// those as counts since 1970, and only its metadata tells them from numbers.
func pandasPeriods(file *parquet.File) map[string]string {
	var frame struct {
		Columns []struct {
			Name string `json:"field_name"`
			Type string `json:"numpy_type"`
		} `json:"columns"`
	}
	text, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(text), &frame) // other writers have none
	frequencies := map[string]string{}
	for _, c := range frame.Columns {
		if frequency, ok := strings.CutPrefix(c.Type, "period["); ok {
			frequencies[c.Name] = strings.TrimSuffix(frequency, "]")
		}
	}
	return frequencies
}

// valuesIn returns the values of a page or dictionary of the column.
func (c *column) valuesIn(data encoding.Values) *values {
	v := valuesOf(c.typ, c.zone, data)
	if c.frequency != "" && data.Kind() == encoding.Int64 {
		counts := data.Int64()
		v.numbers, v.text = nil, func(text []byte, i int) []byte { return appendPeriod(text, c.frequency, int(counts[i])) }
	}
	return v
}

func appendPeriod(text []byte, frequency string, count int) []byte {
	after := func(months, days int) time.Time { return time.Unix(0, 0).UTC().AddDate(0, months, days) }
	switch frequency {
	case "Y-DEC", "A-DEC":
		return after(12*count, 0).AppendFormat(text, "2006")
	case "Q-DEC":
		start := after(3*count, 0)
		return fmt.Appendf(text, "%04d-Q%d", start.Year(), (start.Month()+2)/3)
	case "M":
		return after(count, 0).AppendFormat(text, "2006-01")
	case "W-SUN": // the week of 1970-01-01 is number 1
		year, week := after(0, 7*(count-1)).ISOWeek()
		return fmt.Appendf(text, "%04d-W%02d", year, week)
	case "D":
		return format.AppendText(text, after(0, count))
	}
	return fmt.Appendf(text, "pandas period %d of frequency %s", count, frequency)
}
