package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
)

const shownRecords = 20

// Datasets writes the first records of each result as a table. It leaves out
// format_errors, which Terminal shows, and changes if there are none.
func Datasets(out io.Writer, res *edit.Result, o Options) error {
	w, err := plainWords(o)
	if err != nil {
		return err
	}
	var b bytes.Buffer
	for _, d := range res.Datasets() {
		if d.Name == "format_errors" || d.Name == "changes" && d.Len == 0 {
			continue
		}
		fmt.Fprintln(&b, w.Say("labelled", printable(d.Name), w.Count("count.records", d.Len)))
		if err := writeRecords(&b, d.First(shownRecords)); err != nil {
			return err
		}
		if more := d.Len - shownRecords; more > 0 {
			fmt.Fprintf(&b, "  %s\n", w.Count("more.records", more))
		}
		b.WriteByte('\n')
	}
	_, err = out.Write(b.Bytes())
	return err
}

func writeRecords(w io.Writer, d *edit.Dataset) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cell func(i int) string) {
		cells := make([]string, len(d.Fields))
		for i := range cells {
			cells[i] = printable(cell(i))
		}
		fmt.Fprintf(table, "  %s\n", strings.Join(cells, "\t"))
	}
	line(func(i int) string { return d.Fields[i].Name })
	for row, err := range d.Rows() {
		if err != nil {
			return err
		}
		line(func(i int) string { return format.Text(row[i]) })
	}
	return table.Flush()
}
