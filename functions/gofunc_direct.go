package functions

import "math"

// Reflection takes several times as long as a small function, so those with the
// commonest signatures are called directly.

// A caller is the Call of a GoFunc.
type caller = func(args []any) (any, error)

// direct returns the quickest caller of function. For another signature, and for
// arguments such as nulls that need more than a conversion, that is general.
func direct(function any, general caller) caller {
	for _, try := range []func(any, caller) caller{returning[bool], returning[string], returning[float64], returning[int]} {
		if call := try(function, general); call != nil {
			return call
		}
	}
	return general
}

func returning[R any](function any, general caller) caller {
	for _, try := range []func(any, caller) caller{
		callOne[string, R], callOne[float64, R], callOne[int, R], callOne[int64, R],
		callTwo[string, string, R], callTwo[string, float64, R], callTwo[string, int, R],
		callTwo[float64, float64, R], callTwo[float64, int, R], callTwo[int, int, R],
	} {
		if call := try(function, general); call != nil {
			return call
		}
	}
	return nil
}

func callOne[A, R any](function any, general caller) caller {
	plain, _ := function.(func(A) R)
	fallible, _ := function.(func(A) (R, error))
	if plain == nil && fallible == nil {
		return nil
	}
	return func(args []any) (any, error) {
		switch a, ok := argument[A](args[0]); {
		case !ok:
			return general(args)
		case plain != nil:
			return crossed(plain(a), nil)
		default:
			return crossed(fallible(a))
		}
	}
}

func callTwo[A, B, R any](function any, general caller) caller {
	plain, _ := function.(func(A, B) R)
	fallible, _ := function.(func(A, B) (R, error))
	if plain == nil && fallible == nil {
		return nil
	}
	return func(args []any) (any, error) {
		a, okA := argument[A](args[0])
		switch b, okB := argument[B](args[1]); {
		case !okA || !okB:
			return general(args)
		case plain != nil:
			return crossed(plain(a, b), nil)
		default:
			return crossed(fallible(a, b))
		}
	}
}

func argument[T any](arg any) (value T, ok bool) {
	if to, isInt := any(&value).(*int); isInt {
		n, ok := arg.(int64)
		*to = int(n)
		return value, ok && int64(*to) == n
	}
	value, ok = arg.(T)
	return value, ok
}

// crossed returns a result as it crosses to SQL.
func crossed[T any](result T, err error) (any, error) {
	switch r := any(result).(type) {
	case int:
		return int64(r), err
	case float64:
		if math.IsNaN(r) || math.IsInf(r, 0) {
			return nil, err
		}
	}
	return result, err
}
