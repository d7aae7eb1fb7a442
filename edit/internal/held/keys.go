package held

import (
	"strconv"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// hasUniqueKeys spares a run the search for the records that share their keys, if none can.
func (r *reading) hasUniqueKeys(table *program.Table, measured []facts) (bool, error) {
	if len(r.format.Keys) == 0 {
		return false, nil
	}
	scan := program.NewScan(table)
	var keys []fn.Expr
	for _, key := range r.format.Keys {
		f := table.Fields[key]
		if declared := r.format.Fields[key]; declared.Kind.Numeric() && !program.Holds(declared, f.Type) {
			return false, nil // the keys that are too long all become null
		}
		keys = append(keys, scan.Read(f.Name, f.Column, f.Type))
	}
	most := table.Size.Most
	var parts *program.Aggregate
	var count fn.Expr
	// Hashes take far less memory than keys. If two agree by chance, the run only does that search.
	switch key, hash := keys[0], fn.Hash(keys...); {
	case len(keys) == 1 && isSerial(key.Type(), measured[r.format.Keys[0]], most):
		parts, count = program.NewAggregate(scan, program.Define("block", fn.Block(key))), fn.CountInBlock(key)
	case r.dialect.Compiles && most >= program.ManyRows:
		parts, count = program.NewAggregate(scan, program.Define("bucket", fn.Bucket(hash, most))), fn.CountInBucket(hash, most)
	case len(keys) == 1:
		parts, count = program.NewAggregate(scan), fn.CountDistinct(key, most)
	default:
		parts, count = program.NewAggregate(scan), fn.CountDistinct(hash, most)
	}
	whole := program.NewAggregate(parts)
	different := whole.Reduce("different", fn.SumOf(parts.Reduce("different", count), most))
	rows, err := r.fetch(program.Query{Rel: whole, Defs: program.DefineAll([]fn.Expr{different})})
	return err == nil && number(rows[0][0]) == int(most), err
}

// isSerial reports whether a column has whole numbers with few gaps. As bits, those are counted several times faster.
func isSerial(t format.Type, f facts, rows float64) bool {
	least, _ := strconv.ParseFloat(format.Text(f.least), 64)
	most, _ := strconv.ParseFloat(format.Text(f.most), 64)
	return t.Kind == format.Integer && t.Storage() <= format.Int64 && most-least < 8*rows
}
