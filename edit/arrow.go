package edit

import (
	"context"
	"unsafe"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// ExportArrow fills a C struct ArrowArrayStream with the records of d, in order.
// They are all in memory then, and outlast the Result. The caller releases the stream.
func (d *Dataset) ExportArrow(ctx context.Context, stream unsafe.Pointer) error {
	if d.err != nil {
		return d.err
	}
	return d.result.executor.ExportArrow(ctx, d.plan.Query(arrowCell), stream)
}

// arrowCell widens whole numbers, so that the type of a column seldom depends on the data.
func arrowCell(f program.Field) fn.Expr {
	t := f.Value.Type().Plain()
	switch {
	case t.Kind == format.Null:
		t = fn.StringType
	case f.Kind == format.Integer && t.IsExact():
		t = format.Common(t, format.Digits(format.Integer, format.ShortDigits, 0))
	}
	return fn.Cast(f.Value, t)
}

// AllFindings returns what Findings does as one dataset, with the fields of an error dataset.
func (r *Result) AllFindings() *Dataset {
	d := &Dataset{result: r, plan: r.plan.Findings(r.limit).Dataset}
	d.Name, d.Fields = "findings", structureOf(d.plan).Fields
	for _, rule := range r.plan.Rules {
		if d.Len += rule.Findings; r.limit > 0 {
			d.Len -= max(rule.Findings-r.limit, 0)
		}
	}
	return d
}
