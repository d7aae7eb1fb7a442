package report

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"strings"

	"github.com/editgo/edit-go/edit"
)

type recordTable struct {
	edit.Structure
	Size string
	Rows template.HTML
}

// A tableWriter writes the rows of records itself: a template takes too long over so many cells.
type tableWriter struct {
	*words
	// rules has the number of each rule on the page.
	rules map[ruleID]int
	// anchors gets the id of each record.
	anchors map[place]string
	written int
}

func (t *tableWriter) table(excerpt *edit.Excerpt) recordTable {
	var b strings.Builder
	for _, record := range excerpt.Records {
		t.written++
		id, at := fmt.Sprint("record-", t.written), placeOf(excerpt.Name, record.Row, record.Keys)
		if at != (place{dataset: excerpt.Name}) {
			t.anchors[at] = cmp.Or(t.anchors[at], id)
		}
		marks := marksOf(excerpt.Fields, record)
		b.WriteString(`<tr id="` + id + `">`)
		t.cell(&b, "th", rowText(record.Row), true, marks[0])
		for i, text := range record.Cells {
			t.cell(&b, "td", text, excerpt.Fields[i].Kind.Numeric(), marks[i+1])
		}
		b.WriteString("</tr>\n")
	}
	size := cmp.Or(t.shown("shown.records", len(excerpt.Records), excerpt.Len), t.Count("count.records", excerpt.Len))
	return recordTable{excerpt.Structure, size, template.HTML(b.String())}
}

func (t *tableWriter) cell(b *strings.Builder, tag, text string, numeric bool, m mark) {
	class := ""
	if numeric {
		class = "n"
	}
	if m.isBlank() {
		b.WriteString("<" + tag + ` class="` + class + `">` + html.EscapeString(text) + "</" + tag + ">")
		return
	}
	if len(m.changes) > 0 {
		class += " changed"
	}
	fmt.Fprintf(b, `<%s class="%s marked %s" tabindex="0" title="%s" data-rules="`, tag, class, m.severity(), html.EscapeString(m.comment(t.words)))
	for _, f := range m.findings {
		fmt.Fprintf(b, "%d ", t.rules[ruleOf(f)])
	}
	b.WriteString(`">`)
	if len(m.changes) > 0 {
		fmt.Fprintf(b, `<span role="img" aria-label="%s">✎</span> <del>%s</del> `,
			html.EscapeString(t.Say("changed")), html.EscapeString(cmp.Or(m.changes[0].Old, t.Say("empty"))))
	}
	b.WriteString(html.EscapeString(text) + "</" + tag + ">")
}
