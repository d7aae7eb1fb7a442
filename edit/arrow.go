package edit

import (
	"context"
	"unsafe"

	"github.com/editgo/edit-go/edit/internal/execute"
)

// ExportArrow fills a C struct ArrowArrayStream with the records of d, in order.
// They are all in memory then, and outlast the Result. The caller releases the stream.
func (d *Dataset) ExportArrow(ctx context.Context, stream unsafe.Pointer) error {
	if d.err != nil {
		return d.err
	}
	return d.result.executor.Export(ctx, d.plan.Query(storedCell), func(s execute.Embedded, sql string) error { return s.ExportArrow(ctx, sql, stream) })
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
