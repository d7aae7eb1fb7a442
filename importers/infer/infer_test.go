package infer_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/csv"
	"github.com/editgo/edit-go/importers/infer"
	"github.com/editgo/edit-go/importers/json"
)

func TestFormat(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"kinds", "a,b,c,d,e\n1,1.5,x,TRUE,\n-2,3,4,false,\n", "a:Integer b:Number c:String d:Boolean e:String"},
		{"codes", "a,b,c,d\n007,0,12345678901234567890,0.5\n12,10,1,0\n", "a:String b:Integer c:String d:Number"},
		{"semicolons", "a;b\n1,5;2,5\n3,25;4\n", "a:Number b:Number"},
		{"mixed marks", "a;b\n1,5;x\n2.5;y\n", "a:String b:String"},
		{"titles", "Prices, by town\n\ntown\tprice\tn\nA\t1.5\t2\nB\t2\t3\n", "town:String price:Number n:Integer"},
		{"years as headings", "town,2020,2021\nA,5,6\n", "town:String 2020:Integer 2021:Integer"},
		{"no header", "FR,2020,1.5\nDE,2021,2\n", "column_1:String column_2:Integer column_3:Number"},
		{"missing marks", "geo,n\nNA,:\nFR,3\nDE,NA\n", "geo:String n:Integer[: NA]"},
		{"shared and empty headings", "a,,b,B,c\n1,2,3,4,5\n", "a:Integer c:Integer"},
		{"time", "a,b,c,d,e\n2024-03-15,2024,31/01/2024,20240315,1000A\n2024-03-16,2024-Q1,:,20240316,2000A\n", "a:Date b:TimePeriod c:Date[:] d:Integer e:String"},
		{"one column", "name\nx\ny\n", "name:String"},
		{"late text", "a,b\n" + strings.Repeat("1,2\n", 400_000) + "1,x\n", "a:Integer b:String"},
	} {
		t.Run(c.name, func(t *testing.T) {
			require.Equal(t, c.want, drafted(t, csv.NewReader, c.file))
		})
	}
}

func TestPartsWithNoValuesLeaveTheTypeOpen(t *testing.T) {
	require.Equal(t, "a:Integer[:] b:String", drafted(t, csv.NewReader, "a,b\n:,x\n", "a,b\n1,\n", "a,b\n,NA\n"))
	require.Equal(t, "a:Integer b:Number c:String", drafted(t, json.NewReader, `{"a":null} {"a":1,"b":2.5} {"c":null}`))
}

// drafted returns the fields that fit some files.
func drafted[R importers.Reader](t *testing.T, open func(io.Reader, *format.Format) (R, error), files ...string) string {
	t.Helper()
	draft := infer.NewDraft(format.Layout{})
	for _, file := range files {
		reader, err := open(strings.NewReader(file), &format.Format{})
		require.NoError(t, err)
		require.NoError(t, draft.Add(t.Context(), reader))
	}
	var got []string
	for _, field := range draft.Format().Fields {
		got = append(got, strings.TrimSuffix(fmt.Sprint(field.Name, ":", field.Kind, field.Missing), " []"))
	}
	return strings.ReplaceAll(strings.Join(got, " "), " [", "[")
}
