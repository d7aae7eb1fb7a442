package structure

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

const day = 24 * time.Hour

// A span is the time from start until just before end. Either is zero where it is open.
type span struct {
	start, end time.Time
	// unread is a bound that is no date or period.
	unread string
}

// readValidity reads the attributes validFrom and validTo, which are both inclusive.
func readValidity(e *element) (s span) {
	s.start, _ = s.readBound(e.Get("validFrom"))
	_, s.end = s.readBound(e.Get("validTo"))
	return s
}

func readTimeRange(e *element) (s span) {
	from, to := e.First("StartPeriod", "AfterPeriod"), e.First("EndPeriod", "BeforePeriod")
	fromStart, fromEnd := s.readBound(from.Text())
	toStart, toEnd := s.readBound(to.Text())
	if s.start = fromStart; isFalse(from.Get("isInclusive")) {
		s.start = fromEnd
	}
	if s.end = toEnd; isFalse(to.Get("isInclusive")) {
		s.end = toStart
	}
	return s
}

// readBound returns when a period or a second starts and ends, by the clock of its own time zone.
func (s *span) readBound(text string) (start, end time.Time) {
	const layout = "2006-01-02T15:04:05"
	if instant, err := time.Parse(layout, text[:min(len(text), len(layout))]); err == nil && !strings.Contains(text, "/") {
		return instant, instant.Add(time.Second)
	}
	if first, last, ok := format.ParseInterval(text); ok {
		return first, last.Add(day)
	}
	s.unread = cmp.Or(s.unread, text)
	return start, end
}

func (s span) isEndless() bool { return s == span{} }

// takes returns the condition that the date or period x is wholly in the span or, if generous, at least partly.
func (s span) takes(x string, generous bool) (string, error) {
	if s.unread != "" {
		return "", fmt.Errorf("%q is not a date or period%s", s.unread, format.Period.Because(s.unread))
	}
	first, next := fmt.Sprintf(`period(%s, "D")`, x), fmt.Sprintf(`period(%s + 1, "D")`, x)
	var tests []string
	compare := func(text string, bound time.Time, slack time.Duration) {
		const lastYear = 9999
		if at := bound.Add(slack); !bound.IsZero() && at.Year() <= lastYear {
			tests = append(tests, text+edittext.Quote(at.Format(time.DateOnly)))
		}
	}
	const roundUp = day - time.Second
	if generous {
		compare(next+" > ", s.start, 0)
		compare(first+" < ", s.end, roundUp)
	} else {
		compare(first+" >= ", s.start, roundUp)
		compare(next+" <= ", s.end, 0)
	}
	return fmt.Sprintf("nvl(%s, %s)", allOf(tests...), literal(generous)), nil
}
