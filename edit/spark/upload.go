package spark

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/sqlgen"
)

// pieceBytes is where an upload is cut. Spark takes 128 MB in a request, but a proxy may keep to gRPC's 4 MB.
const pieceBytes = 3 << 20

// Upload sends the rows as text, in pieces that each become a view, and casts their union.
func (s *session) Upload(ctx context.Context, columns []execute.Column, rows iter.Seq2[[]format.Value, error]) (string, error) {
	texts, items := make([]arrow.Field, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		texts[i] = arrow.Field{Name: "c" + strconv.Itoa(i), Type: arrow.BinaryTypes.String, Nullable: true}
		items[i] = "CAST(" + texts[i].Name + " AS " + sqlgen.Spark.Type(column.Type.Plain()) + ") AS " + sqlgen.Spark.Quote(column.Name)
	}
	piece := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(texts, nil))
	defer piece.Release()
	var pieces []string
	size := 0
	send := func() error {
		view := s.newView("piece")
		pieces, size = append(pieces, "SELECT * FROM "+view), 0
		return s.send(ctx, view, piece.NewRecordBatch())
	}
	for row, err := range rows {
		if err == nil && size >= pieceBytes {
			err = send()
		}
		if err != nil {
			return "", err
		}
		size += add(piece, row)
	}
	if err := send(); err != nil {
		return "", err
	}
	view, create := s.newView("upload"), "CREATE TEMPORARY VIEW "
	if len(pieces) > 1 {
		create = "CACHE TABLE " // or the driver would cast every row for each query
	}
	return view, s.Exec(ctx, create+view+" AS SELECT "+strings.Join(items, ", ")+" FROM ("+strings.Join(pieces, " UNION ALL ")+")")
}

// add appends a row to a piece, and returns the bytes that it takes there.
func add(piece *array.RecordBuilder, row []format.Value) (size int) {
	const overhead = 5 // an offset, and a bit for null
	for i, cell := range row {
		column, text := piece.Field(i).(*array.StringBuilder), format.Text(cell)
		if size += overhead + len(text); cell == nil {
			column.AppendNull()
		} else {
			column.Append(text)
		}
	}
	return size
}

// send makes a view of a batch, and releases that.
func (s *session) send(ctx context.Context, view string, batch arrow.RecordBatch) error {
	defer batch.Release()
	var stream bytes.Buffer
	writer := ipc.NewWriter(&stream, ipc.WithSchema(batch.Schema()))
	if err := cmp.Or(writer.Write(batch), writer.Close()); err != nil {
		return err
	}
	return s.createView(ctx, view, fields{"local_relation": fields{"data": stream.Bytes()}})
}
