package records

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"io"
	"reflect"
	"slices"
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
	slice, at := reflect.ValueOf(structs), 0
	return &Reader{header: header, next: func(values []any) (err error) {
		if at == len(structs) {
			return io.EOF
		}
		record := reflect.Indirect(slice.Index(at))
		if at++; !record.IsValid() {
			return fmt.Errorf("record %d is nil", at)
		}
		for i, index := range indexes {
			field, _ := record.FieldByIndexErr(index) // in a nil embedded struct, it is null
			if values[i], err = plain(field); err != nil {
				return fmt.Errorf("record %d: %s: %w", at, header[i], err)
			}
		}
		return nil
	}}, nil
}

// plain returns a field's value without its pointer or its sql.Null wrapping.
func plain(field reflect.Value) (any, error) {
	if field = reflect.Indirect(field); !field.IsValid() {
		return nil, nil
	}
	value := field.Interface()
	if valuer, ok := value.(driver.Valuer); ok {
		return valuer.Value()
	}
	switch { // the underlying value, whatever String method its type has
	case field.CanInt():
		return field.Int(), nil
	case field.CanUint():
		return field.Uint(), nil
	case field.Kind() == reflect.Float64:
		return field.Float(), nil
	case field.Kind() == reflect.String:
		return field.String(), nil
	}
	return value, nil
}
