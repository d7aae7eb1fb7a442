package records

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// Columns returns the fields of a struct type that are columns, each named by
// its `edit` tag or else as in Go. The tag "-" leaves a field out.
func Columns(t reflect.Type) (names []string, indexes [][]int) {
	var skipped []int // the last embedded struct that was left out
	for _, field := range reflect.VisibleFields(t) {
		name := cmp.Or(field.Tag.Get("edit"), field.Name)
		inSkipped := skipped != nil && len(field.Index) > len(skipped) && slices.Equal(field.Index[:len(skipped)], skipped)
		switch {
		case inSkipped:
		case name == "-":
			skipped = field.Index
		case field.IsExported() && (!field.Anonymous || pointee(field.Type).Kind() != reflect.Struct):
			names, indexes = append(names, name), append(indexes, field.Index)
		}
	}
	return names, indexes
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// FromStructs returns a reader of a slice of structs, or of pointers to them.
func FromStructs[T any](structs []T) (*Reader, error) {
	t := pointee(reflect.TypeFor[T]())
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("a %s is not a struct", t)
	}
	header, indexes := Columns(t)
	spellers := make([]speller, len(indexes))
	for i, index := range indexes {
		spellers[i] = spellerOf(pointee(t.FieldByIndex(index).Type))
	}
	r, slice := &Reader{header: header}, reflect.ValueOf(structs)
	r.add = func(cells *importers.Cells, number int) error {
		if number > len(structs) {
			return io.EOF
		}
		return r.addStruct(cells, reflect.Indirect(slice.Index(number-1)), number, indexes, spellers)
	}
	return r, nil
}

func (r *Reader) addStruct(cells *importers.Cells, record reflect.Value, number int, indexes [][]int, spellers []speller) (err error) {
	if !record.IsValid() {
		return fmt.Errorf("record %d is nil", number)
	}
	for i, index := range indexes {
		start, isSet := len(cells.Text), false
		field, _ := record.FieldByIndexErr(index) // in a nil embedded struct, it is null
		if field = reflect.Indirect(field); field.IsValid() {
			if cells.Text, isSet, err = spellers[i](cells.Text, field); err != nil {
				return fmt.Errorf("record %d: %s: %w", number, r.header[i], err)
			}
		}
		if err := r.endCell(cells, start, isSet, number, i); err != nil {
			return err
		}
	}
	return nil
}

// A speller appends the text of a field, and reports whether it is not null.
type speller func(text []byte, field reflect.Value) (_ []byte, isSet bool, _ error)

// spellerOf goes by the underlying value of a type, whatever String method it has, and takes off sql.Null wrappings.
func spellerOf(t reflect.Type) speller {
	switch zero := reflect.Zero(t); {
	case t.Implements(reflect.TypeFor[driver.Valuer]()):
	case zero.CanInt():
		return func(text []byte, field reflect.Value) ([]byte, bool, error) {
			return strconv.AppendInt(text, field.Int(), 10), true, nil
		}
	case zero.CanUint():
		return func(text []byte, field reflect.Value) ([]byte, bool, error) {
			return strconv.AppendUint(text, field.Uint(), 10), true, nil
		}
	case zero.CanFloat():
		return func(text []byte, field reflect.Value) ([]byte, bool, error) {
			return format.AppendFloat(text, field.Float(), t.Bits()), !math.IsNaN(field.Float()), nil
		}
	case t.Kind() == reflect.String:
		return func(text []byte, field reflect.Value) ([]byte, bool, error) {
			return append(text, field.String()...), true, nil
		}
	}
	return func(text []byte, field reflect.Value) (_ []byte, isSet bool, err error) {
		value := field.Interface()
		if valuer, ok := value.(driver.Valuer); ok {
			value, err = valuer.Value()
		}
		text, isSet = appendValue(text, value)
		return text, isSet, err
	}
}
