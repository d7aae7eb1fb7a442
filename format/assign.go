package format

import (
	"database/sql"
	"fmt"
	"reflect"
	"strconv"
	"time"
)

// Assign stores a value in a Go variable, if that loses none of it. Null becomes
// the variable's zero, or a nil pointer. A type may convert for itself as an sql.Scanner.
func Assign(to reflect.Value, value any) error {
	if value == nil {
		to.SetZero()
		return nil
	}
	if to.Kind() == reflect.Pointer {
		to.Set(reflect.New(to.Type().Elem()))
		to = to.Elem()
	}
	if v := reflect.ValueOf(value); v.Type().AssignableTo(to.Type()) {
		to.Set(v)
		return nil
	}
	if text := Text(value); assignText(to, text) != nil {
		return fmt.Errorf("a Go %s cannot hold %q", to.Type(), text)
	}
	return nil
}

func assignText(to reflect.Value, text string) error {
	switch target := to.Addr().Interface().(type) {
	case sql.Scanner:
		return target.Scan(text)
	case *time.Time:
		day, err := time.Parse(time.DateOnly, text)
		*target = day
		return err
	}
	switch {
	case to.Kind() == reflect.String:
		to.SetString(text)
		return nil
	case to.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(text)
		to.SetBool(b)
		return err
	case to.CanInt():
		n, err := strconv.ParseInt(text, 10, to.Type().Bits())
		to.SetInt(n)
		return err
	case to.CanUint():
		n, err := strconv.ParseUint(text, 10, to.Type().Bits())
		to.SetUint(n)
		return err
	case to.CanFloat():
		f, err := strconv.ParseFloat(text, to.Type().Bits())
		to.SetFloat(f)
		return err
	}
	return strconv.ErrSyntax
}
