package mask

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A part is one time unit of a mask, or some fixed text.
type part struct {
	// unit is the special character, monthName, dayName or meridiem; or 0 for fixed text.
	unit byte
	// least and most bound its digits. For a name, most is its length if it is cut.
	least, most int
	// text is the fixed text, or the special word as it is written.
	text string
}

// The units that are words.
const (
	monthName = 'N'
	dayName   = 'n'
	meridiem  = 'a'
)

const specials = "CYSQMWDhmsdp"

var specialWord = regexp.MustCompile(`^(?:(MONTH|Month|month|DAY|Day|day)(\d*)|AM/PM|am/pm)`)

// splitParts returns the parts of a mask, on each side of its slash if that parts an interval.
func splitParts(text string, isInterval bool) [][]part {
	sides := [][]part{nil}
	for text != "" {
		p, size := nextPart(text)
		if last := len(sides) - 1; isInterval && text[0] == '/' && last == 0 {
			sides = append(sides, nil)
		} else {
			sides[last] = append(sides[last], p)
		}
		text = text[size:]
	}
	return sides
}

func nextPart(text string) (p part, size int) {
	if m := specialWord.FindStringSubmatch(text); m != nil {
		p = part{unit: meridiem, text: m[0]}
		if m[1] != "" {
			if p.unit, p.text = dayName, m[1]; strings.EqualFold(m[1], "month") {
				p.unit = monthName
			}
			p.most, _ = strconv.Atoi(m[2]) // no number is no limit
		}
		return p, len(m[0])
	}
	rest := text
	if inside, after, closed := strings.Cut(text[1:], "}"); text[0] == '{' && closed && inside != "" &&
		strings.Contains(specials, inside[:1]) && strings.Trim(inside, inside[:1]) == "" {
		p.unit, p.most, rest = inside[0], len(inside), after
	} else if strings.Contains(specials, text[:1]) {
		p.unit = text[0]
	}
	switch {
	case p.unit != 0:
		p.least = len(rest) - len(strings.TrimLeft(rest, string(p.unit)))
		p.most += p.least
		return p, len(text) - len(rest) + p.least
	case text[0] == 'q': // as in the manual's "YYYY\Qq"
		return part{unit: 'Q', least: 1, most: 1}, 1
	case text[0] == 'P':
		return part{unit: 'P'}, 1
	case text[0] == '\\' && len(text) > 1:
		return part{text: text[1:2]}, 2
	}
	return part{text: text[:1]}, 1
}

// fields has the number of each unit. That of P is its letter, and that of a day's name counts from Monday.
type fields map[byte]int

// names returns the words for the values of a part from 1, as the part spells them.
func (p part) names() (names []string) {
	switch p.unit {
	case meridiem:
		return strings.Split(p.text, "/")
	case monthName:
		for month := time.January; month <= time.December; month++ {
			names = append(names, month.String())
		}
	default:
		for day := range 7 {
			names = append(names, time.Weekday((day+1)%7).String())
		}
	}
	for i, name := range names {
		if p.most > 0 {
			name = name[:min(len(name), p.most)]
		}
		if p.text == strings.ToUpper(p.text) {
			name = strings.ToUpper(name)
		} else if p.text == strings.ToLower(p.text) {
			name = strings.ToLower(name)
		}
		names[i] = name
	}
	return names
}

func (p part) isWord() bool { return p.unit == monthName || p.unit == dayName || p.unit == meridiem }

// scan reads the part from the start of text into f, and returns the rest.
// A count may have more digits than its mask where other text ends it.
func (p part) scan(text string, f fields, isCount bool) (rest string, ok bool) {
	switch {
	case p.unit == 0:
		return strings.CutPrefix(text, p.text)
	case p.unit == 'P':
		if text == "" {
			f['P'] = 'A' // a year needs no letter
			return text, true
		}
		f['P'] = int(text[0])
		return text[1:], strings.Contains("ASHQMWD", text[:1])
	case p.isWord():
		for i, name := range p.names() {
			if len(text) >= len(name) && strings.EqualFold(text[:len(name)], name) {
				f[p.unit] = i + 1
				return text[len(name):], true
			}
		}
		return text, false
	}
	least, most := p.least, p.most
	if isCount {
		least, most = min(least, 1), 7
	}
	n := min(len(text)-len(strings.TrimLeft(text, "0123456789")), most)
	if n > 0 {
		f[p.unit], _ = strconv.Atoi(text[:n])
	}
	if p.unit == 'Y' && p.most == 2 && !isCount {
		f['y'] = 1
	}
	return text[n:], n >= least
}

// print returns the part's text for the values in f.
func (p part) print(f fields, isCount bool) string {
	n := f[p.unit]
	switch {
	case p.unit == 0:
		return p.text
	case p.unit == 'P':
		return string(rune(n))
	case p.isWord():
		return p.names()[n-1]
	case p.unit == 'Y' && p.most == 2 && !isCount:
		n %= 100
	case n == 0 && p.least == 0:
		return ""
	}
	return fmt.Sprintf("%0*d", p.least, n)
}
