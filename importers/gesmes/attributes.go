package gesmes

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
)

// attributes has the values that follow the data of a file's datasets.
type attributes struct {
	// names lists those that have no column in an observation.
	names []string
	// targets is by dataset, key and period, as appendTarget joins them.
	targets map[string]*target
	// patterns says which parts are given, "x", in the keys of targets. The widest targets come first.
	patterns        []string
	forObservations bool

	// The targets and the column that the next CDV or FTX is for.
	open   []*target
	column int
}

// A target is a dataset, a group, a series or an observation.
type target struct {
	// values is by column, counted from the period's.
	values map[int]string
	used   atomic.Bool
}

// maxTargets is the most periods that one attribute may be given to.
const maxTargets = 100_000

// appendTarget appends a part of a target's name.
func appendTarget[T string | []byte](name []byte, part T) []byte {
	return append(append(name, part...), 0)
}

// note takes one segment after FNS, in a dataset whose keys have so many parts.
func (a *attributes) note(g segment, d *dataset, parts int) error {
	switch tag := g.at(0, 0); {
	case tag == "ARR":
		a.column = -1
		return a.aim(g.element(2), d, parts)
	case tag == "IDE" && a.open != nil:
		name := g.at(2, 0)
		if a.column = slices.Index(observationNames[:], name); a.column < statusColumn {
			if !slices.Contains(a.names, name) {
				a.names = append(a.names, name)
			}
			a.column = observationColumns + slices.Index(a.names, name)
		}
		for _, t := range a.open {
			t.values[a.column] = ""
		}
	case (tag == "CDV" || tag == "FTX") && a.open != nil && a.column >= 0:
		for _, t := range a.open {
			t.values[a.column] += valueOf(g)
		}
	case tag == "FNS" || tag == "REL":
		a.open = nil
	default:
		return errors.New("it is out of place among the attributes")
	}
	return nil
}

// valueOf returns the code of a CDV, or the text of an FTX.
func valueOf(g segment) string {
	if g.at(0, 0) == "CDV" {
		return g.at(1, 0)
	}
	return strings.Join(g.element(4), "")
}

// aim opens the targets that a key stands for.
func (a *attributes) aim(key []string, d *dataset, parts int) error {
	name, pattern := appendTarget(nil, d.id), ""
	for i := range parts {
		if i < len(key) && key[i] != "" {
			name, pattern = appendTarget(name, key[i]), pattern+"x"
		} else {
			name, pattern = appendTarget(name, ""), pattern+" "
		}
	}
	if !slices.Contains(a.patterns, pattern) {
		a.patterns = append(a.patterns, pattern)
		slices.SortStableFunc(a.patterns, func(p, q string) int { return strings.Count(p, "x") - strings.Count(q, "x") })
	}
	if len(key) <= parts {
		a.open = []*target{a.target(name)}
		return nil
	}
	s, ok := parseSpan([]byte(key[parts]), []byte(key[len(key)-1]))
	if !ok || len(key) != parts+2 || s.count > maxTargets {
		return errNoPeriod(parts)
	}
	a.open, a.forObservations = nil, true
	for i := range s.count {
		a.open = append(a.open, a.target(s.appendPeriod(name, s.first+i)))
	}
	return nil
}

func (a *attributes) target(name []byte) *target {
	if a.targets[string(name)] == nil {
		a.targets[string(name)] = &target{values: map[int]string{}}
	}
	return a.targets[string(name)]
}

// unused counts the values whose target has had no record.
func (a *attributes) unused() (n int) {
	for _, t := range a.targets {
		if !t.used.Load() {
			n += len(t.values)
		}
	}
	return n
}
