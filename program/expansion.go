package program

import "fmt"

// The limits on the calls of a program's own functions, each of which is written out in full.
const (
	MaxCalls    = 100_000
	MaxExpanded = 10 << 20
)

// An Expansion counts the calls that a front end has written out.
type Expansion struct{ calls, size int }

// Add counts a call of the function that has a body. Past a limit it returns which.
func (e *Expansion) Add(body Span) error {
	switch e.calls, e.size = e.calls+1, e.size+body.End-body.Start; {
	case e.calls > MaxCalls:
		return errCalls
	case e.size > MaxExpanded:
		return errExpanded
	}
	return nil
}

var (
	errCalls    = fmt.Errorf("the program's own functions are called more than %d times in all", MaxCalls)
	errExpanded = fmt.Errorf("the program's own functions, written out at each call, are over the limit of %d MB", MaxExpanded>>20)
)
