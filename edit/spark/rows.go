package spark

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// Query holds one batch of rows at a time.
func (s *session) Query(ctx context.Context, query string) (next func() ([]format.Value, error), stop func(), err error) {
	j, err := s.start(ctx, fields{"root": sqlRelation(query)})
	if err != nil {
		return nil, nil, err
	}
	var rows [][]format.Value
	return func() (row []format.Value, _ error) {
		for len(rows) == 0 {
			reply, err := j.next()
			if reply == nil {
				return nil, err
			}
			if rows, err = decode(get(reply, "arrow_batch", "data").Bytes()); err != nil {
				return nil, err
			}
		}
		row, rows = rows[0], rows[1:]
		return row, nil
	}, j.stop, nil
}

// decode returns the rows of an Arrow stream.
func decode(stream []byte) (rows [][]format.Value, _ error) {
	if len(stream) == 0 {
		return nil, nil
	}
	reader, err := ipc.NewReader(bytes.NewReader(stream))
	if err != nil {
		return nil, err
	}
	defer reader.Release()
	for reader.Next() {
		batch := reader.RecordBatch()
		for i := range int(batch.NumRows()) {
			row := make([]format.Value, batch.NumCols())
			for j, column := range batch.Columns() {
				if row[j], err = value(column, i); err != nil {
					return nil, err
				}
			}
			rows = append(rows, row)
		}
	}
	return rows, reader.Err()
}

func value(column arrow.Array, i int) (format.Value, error) {
	if column.IsNull(i) {
		return nil, nil
	}
	switch c := column.(type) {
	case *array.Null:
		return nil, nil
	case *array.Boolean:
		return c.Value(i), nil
	case *array.String:
		return strings.Clone(c.Value(i)), nil // or one kept string would hold the whole batch
	case *array.Date32:
		return format.Text(c.Value(i).ToTime()), nil
	case *array.Int8:
		return decimal.NewFromInt(int64(c.Value(i))), nil
	case *array.Int16:
		return decimal.NewFromInt(int64(c.Value(i))), nil
	case *array.Int32:
		return decimal.NewFromInt32(c.Value(i)), nil
	case *array.Int64:
		return decimal.NewFromInt(c.Value(i)), nil
	case *array.Decimal128:
		return decimal.NewFromBigInt(c.Value(i).BigInt(), -c.DataType().(*arrow.Decimal128Type).Scale), nil
	case *array.Float64:
		if math.IsInf(c.Value(i), 0) || math.IsNaN(c.Value(i)) {
			return nil, errors.New("a number in a result is not finite")
		}
		return decimal.NewFromFloat(c.Value(i)), nil
	}
	return nil, fmt.Errorf("a result has a column of the type %s", column.DataType())
}
