package duck

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/big"

	"github.com/duckdb/duckdb-go/v2/mapping"
	"github.com/shopspring/decimal"
	"golang.org/x/sync/errgroup"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/csv"
)

// WriteCSV implements execute.Embedded. DuckDB's COPY takes several times as long over each cell.
func (s *Session) WriteCSV(ctx context.Context, query string, w io.Writer) error {
	return s.withResult(ctx, query, func(result *mapping.Result) (err error) {
		columns := make([]speller, mapping.ColumnCount(result))
		for i := range columns {
			if columns[i], err = spellerOf(result, mapping.IdxT(i)); err != nil {
				return err
			}
		}
		return writeChunks(ctx, result, columns, w, s.database.lanes)
	})
}

// writeChunks spells several chunks at once, and writes each in its turn.
func writeChunks(ctx context.Context, result *mapping.Result, columns []speller, w io.Writer, lanes int) error {
	buffers := make(chan []byte, lanes)
	for range lanes {
		buffers <- nil
	}
	spelling, going := errgroup.WithContext(ctx)
	turn := make(chan struct{})
	close(turn)
	err := eachChunk(going, result, func(chunk mapping.DataChunk) error {
		text, own, next := <-buffers, turn, make(chan struct{})
		turn = next
		spelling.Go(func() error {
			text = appendLines(text[:0], chunk, columns)
			mapping.DestroyDataChunk(&chunk)
			<-own
			_, err := w.Write(text)
			close(next)
			buffers <- text
			return err
		})
		return nil
	})
	return cmp.Or(spelling.Wait(), err)
}

func appendLines(text []byte, chunk mapping.DataChunk, columns []speller) []byte {
	rows := int(mapping.DataChunkGetSize(chunk))
	valid, cells := make([]validity, len(columns)), make([]appendCell, len(columns))
	for i, spell := range columns {
		vector := mapping.DataChunkGetVector(chunk, mapping.IdxT(i))
		valid[i], cells[i] = validityOf(vector, rows), spell(vector, rows)
	}
	for row := range rows {
		for i, cell := range cells {
			if valid[i].has(row) {
				text = cell(text, row)
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
}

// A speller returns how to write the cells that a column has in one chunk.
type (
	speller    func(vector mapping.Vector, rows int) appendCell
	appendCell func(text []byte, row int) []byte
)

func spellerOf(result *mapping.Result, column mapping.IdxT) (speller, error) {
	t := mapping.ColumnLogicalType(result, column)
	defer mapping.DestroyLogicalType(&t)
	id, scale := mapping.GetTypeId(t), 0
	var codes [][]byte
	switch id {
	case mapping.TypeDecimal:
		id, scale = mapping.DecimalInternalType(t), int(mapping.DecimalScale(t))
	case mapping.TypeEnum:
		id = mapping.EnumInternalType(t)
		for i := range mapping.IdxT(mapping.EnumDictionarySize(t)) {
			codes = append(codes, csv.AppendCell(nil, []byte(mapping.EnumDictionaryValue(t, i))))
		}
	}
	switch id {
	case mapping.TypeVarchar:
		return spellStrings, nil
	case mapping.TypeUTinyInt:
		return spellCodes[uint8](codes), nil
	case mapping.TypeUSmallInt:
		return spellCodes[uint16](codes), nil
	case mapping.TypeSmallInt:
		return spellNumbers[int16](scale), nil
	case mapping.TypeInteger:
		return spellNumbers[int32](scale), nil
	case mapping.TypeBigInt:
		return spellNumbers[int64](scale), nil
	case mapping.TypeHugeInt:
		return spellWideNumbers(scale), nil
	}
	return nil, fmt.Errorf("%s is neither text nor an exact number", mapping.ColumnName(result, column))
}

func spellStrings(vector mapping.Vector, rows int) appendCell {
	cells := data[stringCell](vector, rows)
	return func(text []byte, row int) []byte { return csv.AppendCell(text, cells[row].text()) }
}

func spellCodes[T uint8 | uint16](codes [][]byte) speller {
	return func(vector mapping.Vector, rows int) appendCell {
		cells := data[T](vector, rows)
		return func(text []byte, row int) []byte { return append(text, codes[cells[row]]...) }
	}
}

func spellNumbers[T int16 | int32 | int64](scale int) speller {
	return func(vector mapping.Vector, rows int) appendCell {
		cells := data[T](vector, rows)
		return func(text []byte, row int) []byte { return format.AppendShort(text, int64(cells[row]), scale) }
	}
}

func spellWideNumbers(scale int) speller {
	return func(vector mapping.Vector, rows int) appendCell {
		cells := data[wideCell](vector, rows)
		return func(text []byte, row int) []byte {
			cell := cells[row]
			if short := int64(cell.low); cell.high == short>>63 {
				return format.AppendShort(text, short, scale)
			}
			n := big.NewInt(cell.high)
			n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(cell.low))
			return format.AppendText(text, decimal.NewFromBigInt(n, int32(-scale)))
		}
	}
}
