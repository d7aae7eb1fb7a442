package structure

import (
	"regexp"
	"strings"
)

// extendCodelists gives lists the codes of those that they extend, as far as those are at hand and complete.
func (s *Set) extendCodelists() {
	for progress := true; progress; {
		progress = false
		for _, list := range s.Codelists {
			// Of two codes with one id, the list's own counts, and then that of the later extension.
			for len(list.extensions) > 0 {
				last := len(list.extensions) - 1
				base := find(s.Codelists, referenceIn(list.extensions[last].First("Codelist")).Reference)
				if base == nil || !base.isComplete() {
					break
				}
				list.addCodes(base.selected(list.extensions[last]))
				list.extensions, progress = list.extensions[:last], true
			}
		}
	}
}

// selected returns the codes that an extension takes from l, with its prefix.
func (l *Codelist) selected(extension *element) (codes []Code) {
	var members Selection
	selection := extension.First("InclusiveCodeSelection", "ExclusiveCodeSelection")
	for _, value := range selection.All("MemberValue") {
		members.addValue(value)
	}
	listed := map[string]bool{}
	for _, choice := range members.Choices {
		ids := l.matching(choice.Values)
		for _, parent := range l.matching(choice.parents) {
			ids = append(ids, l.descendants(parent)...)
		}
		for _, id := range ids {
			listed[id] = true
		}
	}
	prefix, takesListed := extension.Get("prefix"), extension.First("InclusiveCodeSelection") != nil
	for _, code := range l.Codes {
		if listed[code.ID] != takesListed {
			continue
		}
		if code.Parent != "" && listed[code.Parent] == takesListed {
			code.Parent = prefix + code.Parent
		} else {
			code.Parent = ""
		}
		code.ID = prefix + code.ID
		codes = append(codes, code)
	}
	return codes
}

// matching returns some ids, with the codes that fit in place of each one that has a wildcard.
func (l *Codelist) matching(values []string) (ids []string) {
	for _, value := range values {
		if !strings.Contains(value, "%") {
			ids = append(ids, value)
			continue
		}
		pattern := regexp.MustCompile("^" + wildcards(value) + "$")
		for _, code := range l.Codes {
			if pattern.MatchString(code.ID) {
				ids = append(ids, code.ID)
			}
		}
	}
	return ids
}
