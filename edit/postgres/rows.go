package postgres

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// rows streams the result of a query. A cursor would let other statements run
// meanwhile, but the server gives no cursor more than one process.
type rows struct {
	session *session
	ctx     context.Context
	cancel  context.CancelFunc
	reader  *pgconn.ResultReader
	// early has the rows that were read to make way for another statement, and err what ended them.
	early [][]format.Value
	err   error
}

func (s *session) Query(ctx context.Context, query string) (next func() ([]format.Value, error), stop func(), err error) {
	if err := s.ready(ctx, query); err != nil {
		return nil, nil, err
	}
	r := &rows{session: s}
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.reader, s.reading = s.conn.ExecParams(r.ctx, query, nil, nil, nil, nil), r
	return r.next, r.stop, nil
}

func (r *rows) next() ([]format.Value, error) {
	if len(r.early) > 0 {
		row := r.early[0]
		r.early = r.early[1:]
		return row, nil
	}
	if row := r.receive(); row != nil {
		return row, nil
	}
	return nil, r.err
}

// receive returns the next row from the server, or nil.
func (r *rows) receive() []format.Value {
	if r.session.reading != r {
		return nil
	}
	if !r.reader.NextRow() {
		_, err := r.reader.Close()
		r.err, r.session.reading = explain(r.ctx, err), nil
		return nil
	}
	row, fields := make([]format.Value, len(r.reader.Values())), r.reader.FieldDescriptions()
	for i, text := range r.reader.Values() {
		if row[i], r.err = value(text, fields[i].DataTypeOID); r.err != nil {
			r.stop()
			return nil
		}
	}
	return row
}

// buffer reads all the rows that are left.
func (r *rows) buffer() {
	for row := r.receive(); row != nil; row = r.receive() {
		r.early = append(r.early, row)
	}
}

func (r *rows) stop() {
	const fewRows = 10_000 // that are quicker to read than to cancel
	for range fewRows {
		if r.session.reading != r || !r.reader.NextRow() {
			break
		}
	}
	if r.cancel(); r.session.reading == r {
		_, _ = r.reader.Close() // no one wants the rest
		r.session.reading = nil
	}
}

func value(text []byte, oid uint32) (format.Value, error) {
	if text == nil {
		return nil, nil
	}
	switch oid {
	case pgtype.BoolOID:
		return text[0] == 't', nil
	case pgtype.Int4OID, pgtype.Int8OID, pgtype.NumericOID:
		return decimal.NewFromString(string(text))
	case pgtype.Float8OID:
		// The server's text is not always the shortest.
		f, err := strconv.ParseFloat(string(text), 64)
		if err != nil || math.IsNaN(f-f) {
			return nil, fmt.Errorf("a result is %s, which is no number", text)
		}
		return decimal.NewFromFloat(f), nil
	}
	return string(text), nil
}
