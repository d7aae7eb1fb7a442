package format

import "regexp"

// A Pitfall is a way of writing a value that looks right but is not read, so that a message must say why.
type Pitfall struct {
	// Pattern is a regular expression for the whole text.
	Pattern string
	Reason  string
}

var (
	timeOfDay = Pitfall{`.*[0-9][T ]([0:]*[1-9][0-9]?:|0?0:[0:.]*[1-9]).*`, "it has a time of day"}
	trimester = Pitfall{`(.*/)?[0-9]{4}-[Tt][0-9].*`, `in SDMX, -T is four months, which is not supported; ` +
		`for quarters, write Q or give the file LAYOUT { QUARTER "T"; }`}
)

// Pitfalls returns those of a kind.
func (k Kind) Pitfalls() []Pitfall {
	switch k {
	case Date:
		return []Pitfall{timeOfDay}
	case Period, Interval:
		return []Pitfall{timeOfDay, trimester}
	}
	return nil
}

// Because returns the end of a message on a text that is not of the kind: a colon and the reason, or nothing.
func (k Kind) Because(text string) string {
	for _, p := range k.Pitfalls() {
		if fits, _ := regexp.MatchString("^(?:"+p.Pattern+")$", text); fits {
			return ": " + p.Reason
		}
	}
	return ""
}
