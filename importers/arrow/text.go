package arrow

import (
	"encoding/hex"
	"fmt"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// A textFunc appends the text of a row's value.
type textFunc = func(text []byte, row int) []byte

func columnsOf(batch arrow.RecordBatch) ([]importers.Column, error) {
	columns := make([]importers.Column, batch.NumCols())
	for i, values := range batch.Columns() {
		text, err := textOf(values)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", batch.ColumnName(i), err)
		}
		if a, ok := values.(*array.FixedSizeBinary); ok && isUUID(batch.Schema().Field(i)) {
			text = orNull(a, func(text []byte, row int) []byte { return append(text, uuid.UUID(a.Value(row)).String()...) })
		}
		columns[i] = importers.Column{Text: text, IsString: isString(values), Numbers: numbersOf(values)}
		if a, ok := values.(*array.Dictionary); ok && a.Dictionary().Len() < a.Len() {
			columns[i].Entries, columns[i].EntryCount = entriesOf(a), a.Dictionary().Len()+1
		}
	}
	return columns, nil
}

func isUUID(field arrow.Field) bool {
	extension, _ := field.Metadata.GetValue("ARROW:extension:name")
	return extension == "arrow.uuid" && arrow.TypeEqual(field.Type, &arrow.FixedSizeBinaryType{ByteWidth: len(uuid.Nil)})
}

// entriesOf returns the Entries of an importers.Column, in which null is 0.
func entriesOf(a *array.Dictionary) []int32 {
	entries := make([]int32, a.Len())
	for row := range entries {
		if a.IsValid(row) {
			entries[row] = int32(a.GetValueIndex(row)) + 1
		}
	}
	return entries
}

// isString returns the IsString of an importers.Column.
func isString(values arrow.Array) func(row int) bool {
	if a, ok := values.(*array.Dictionary); ok {
		if entry := isString(a.Dictionary()); entry != nil {
			return func(row int) bool { return a.IsValid(row) && entry(a.GetValueIndex(row)) }
		}
	} else if _, ok := values.DataType().(arrow.BinaryDataType); ok {
		return values.IsValid
	}
	return nil
}

// textOf writes values as a file would have them, and null as nothing.
func textOf(values arrow.Array) (textFunc, error) {
	write, err := valueText(values)
	return orNull(values, write), err
}

func orNull(values arrow.Array, write textFunc) textFunc {
	if values.NullN() == 0 {
		return write
	}
	return func(text []byte, row int) []byte {
		if values.IsNull(row) {
			return text
		}
		return write(text, row)
	}
}

func valueText(values arrow.Array) (textFunc, error) {
	switch a := values.(type) {
	case *array.Null:
		return func(text []byte, _ int) []byte { return text }, nil
	case *array.Dictionary:
		entry, err := textOf(a.Dictionary())
		return func(text []byte, row int) []byte { return entry(text, a.GetValueIndex(row)) }, err
	case *array.RunEndEncoded: // like a union, it has its nulls in its children
		run, err := textOf(a.Values())
		return func(text []byte, row int) []byte { return run(text, a.GetPhysicalIndex(row)) }, err
	case array.Union:
		return unionText(a)
	case *array.Int64:
		return func(text []byte, row int) []byte { return strconv.AppendInt(text, a.Value(row), 10) }, nil
	case *array.Float64:
		return func(text []byte, row int) []byte { return format.AppendFloat(text, a.Value(row), 64) }, nil
	case *array.Boolean:
		return spelled(a.Value), nil
	case *array.Float32:
		return spelled(a.Value), nil
	case *array.Float16:
		return spelled(func(row int) float32 { return a.Value(row).Float32() }), nil
	case *array.Decimal32:
		return decimals(a, func(row int) *big.Int { return big.NewInt(int64(a.Value(row))) }), nil
	case *array.Decimal64:
		return decimals(a, func(row int) *big.Int { return big.NewInt(int64(a.Value(row))) }), nil
	case *array.Decimal128:
		return decimals(a, func(row int) *big.Int { return a.Value(row).BigInt() }), nil
	case *array.Decimal256:
		return decimals(a, func(row int) *big.Int { return a.Value(row).BigInt() }), nil
	case *array.Date32:
		return func(text []byte, row int) []byte { return format.Day(a.Value(row)).Append(text) }, nil
	case *array.Timestamp:
		inZone, err := a.DataType().(*arrow.TimestampType).GetToTimeFunc()
		return spelled(func(row int) time.Time { return inZone(a.Value(row)) }), err
	case *array.StringView:
		return func(text []byte, row int) []byte {
			if header := a.ValueHeader(row); header.IsInline() {
				return append(text, header.InlineBytes()...)
			}
			return append(text, a.Value(row)...)
		}, nil
	case interface{ Value(int) string }:
		return func(text []byte, row int) []byte { return append(text, a.Value(row)...) }, nil
	case interface{ Value(int) []byte }:
		return func(text []byte, row int) []byte {
			if utf8.Valid(a.Value(row)) {
				return append(text, a.Value(row)...)
			}
			return hex.AppendEncode(text, a.Value(row))
		}, nil
	}
	return func(text []byte, row int) []byte { return append(text, values.ValueStr(row)...) }, nil
}

func unionText(a array.Union) (_ textFunc, err error) {
	members := make([]textFunc, a.NumFields())
	for i := range members {
		if members[i], err = textOf(a.Field(i)); err != nil {
			return nil, err
		}
	}
	dense, isDense := a.(*array.DenseUnion)
	return func(text []byte, row int) []byte {
		if isDense {
			return members[a.ChildID(row)](text, int(dense.ValueOffset(row)))
		}
		return members[a.ChildID(row)](text, row)
	}, nil
}

func spelled[T any](value func(row int) T) textFunc {
	return func(text []byte, row int) []byte { return format.AppendText(text, value(row)) }
}

func decimals(values arrow.Array, coefficient func(row int) *big.Int) textFunc {
	scale := values.DataType().(arrow.DecimalType).GetScale()
	return spelled(func(row int) decimal.Decimal { return decimal.NewFromBigInt(coefficient(row), -scale) })
}
