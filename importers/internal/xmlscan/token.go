package xmlscan

import (
	"bytes"
	"strconv"
	"unicode/utf8"
)

// The classes of bytes.
const (
	blank = 1 << iota
	endsName
	// special bytes end the plain part of an attribute's value.
	special
)

var classes = [256]uint8{
	' ': blank | endsName, '\t': blank | endsName | special, '\r': blank | endsName | special, '\n': blank | endsName | special,
	'=': endsName, '/': endsName, '>': endsName, '<': endsName | special, '"': endsName | special, '\'': endsName | special, '&': special,
}

// token reads the start of text. Its size is 0 if it needs more, or has failed.
func (s *Scanner) token(text []byte) (kind token, size int) {
	s.unescaped = s.unescaped[:0]
	switch {
	case len(text) > 0 && text[0] != '<':
		if size = bytes.IndexByte(text, '<'); size < 0 && s.ended && len(s.open) == 0 {
			size = len(text)
		} else if size < 0 {
			return ignored, 0
		}
		if s.text = text[:size]; bytes.IndexByte(s.text, '&') >= 0 {
			s.text = s.unescape(s.text, false)
		}
		return characters, size
	case len(text) < len("<a>"):
		return ignored, 0
	case text[1] == '/':
		return endTag, s.endTag(text)
	case text[1] == '?':
		return ignored, through(text, "<?", "?>")
	case text[1] != '!':
		return startTag, s.startTag(text)
	case bytes.HasPrefix(text, []byte("<!--")):
		return ignored, through(text, "<!--", "-->")
	case bytes.HasPrefix(text, []byte("<![CDATA[")):
		if size = through(text, "<![CDATA[", "]]>"); size > 0 {
			s.text = text[len("<![CDATA[") : size-len("]]>")]
		}
		return characters, size
	case len(text) >= len("<![CDATA["):
		s.Failf("a DOCTYPE is not read, and its entities are not expanded; remove it")
	}
	return ignored, 0
}

// through returns the size of text up to and with its closing mark, or 0.
func through(text []byte, opening, closing string) int {
	if at := bytes.Index(text[len(opening):], []byte(closing)); at >= 0 {
		return len(opening) + at + len(closing)
	}
	return 0
}

func afterBlanks(text []byte, at int) int {
	for at < len(text) && classes[text[at]]&blank != 0 {
		at++
	}
	return at
}

// cutName returns where the name at a position ends, and where it starts after its prefix.
func cutName(text []byte, at int) (local, end int) {
	for local = at; at < len(text) && classes[text[at]]&endsName == 0; at++ {
		if text[at] == ':' {
			local = at + 1
		}
	}
	return local, at
}

func (s *Scanner) endTag(text []byte) (size int) {
	_, nameEnd := cutName(text, len("</"))
	end := nameEnd
	if end == len(text) || text[end] != '>' {
		if end = bytes.IndexByte(text, '>'); end < 0 {
			return 0
		}
	}
	name := text[len("</"):end]
	if end != nameEnd {
		name = bytes.TrimSpace(name)
	}
	switch {
	case len(s.open) == 0:
		s.Failf("</%.60s> closes nothing", name)
	case !bytes.Equal(name, s.innermost()):
		s.Failf("</%.60s> stands where <%.60s> must close", name, s.innermost())
	default:
		s.pop()
	}
	return end + 1
}

func (s *Scanner) startTag(text []byte) (size int) {
	local, end := cutName(text, 1)
	s.Name, s.Attributes = text[local:end], s.Attributes[:0]
	for at := afterBlanks(text, end); at > 0 && at < len(text); at = afterBlanks(text, at) {
		switch {
		case len(s.Name) == 0:
			s.Failf("a < must start a tag; in text, write &lt;")
			return 0
		case text[at] == '>':
			s.push(text[1:end])
			return at + 1
		case text[at] == '/' && at+1 < len(text) && text[at+1] == '>':
			s.push(text[1:end])
			s.selfClosing = true
			return at + 2
		}
		at = s.attribute(text, at)
	}
	return 0
}

// attribute reads the attribute at a position, and returns where it ends, or 0.
func (s *Scanner) attribute(text []byte, start int) (end int) {
	local, nameEnd := cutName(text, start)
	equals := afterBlanks(text, nameEnd)
	quote := afterBlanks(text, equals+1)
	if quote >= len(text) {
		return 0
	}
	if local == nameEnd || text[equals] != '=' || text[quote] != '"' && text[quote] != '\'' {
		s.Failf(`the tag <%.60s> is damaged: its attributes must be written name="value"`, s.Name)
		return 0
	}
	plain := true
	for end = quote + 1; end < len(text); end++ {
		switch c := text[end]; {
		case classes[c]&special == 0:
		case c == text[quote]:
			name, value := text[local:nameEnd], text[quote+1:end]
			if !plain {
				value = s.unescape(value, true)
			}
			s.Attributes = append(s.Attributes, Attribute{name, value, local > start || string(name) == "xmlns"})
			return end + 1
		case c == '<':
			s.Failf("the value of %.60s never closes, or has a < where it needs &lt;", text[local:nameEnd])
			return 0
		default:
			plain = false
		}
	}
	return 0
}

var predefined = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

// unescape replaces references to characters. In an attribute, line ends and tabs become spaces.
func (s *Scanner) unescape(text []byte, inAttribute bool) []byte {
	start := len(s.unescaped)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '&':
			name, _, closed := bytes.Cut(text[i+1:min(i+40, len(text))], []byte(";"))
			r := character(name)
			if r == 0 || !closed {
				s.Failf("&%.20s is no character: entities are not expanded, and a plain & is written &amp;", name)
				return text
			}
			s.unescaped, i = utf8.AppendRune(s.unescaped, r), i+len(name)+1
		case c == '\r' && i+1 < len(text) && text[i+1] == '\n':
		case inAttribute && classes[c]&blank != 0:
			s.unescaped = append(s.unescaped, ' ')
		default:
			s.unescaped = append(s.unescaped, c)
		}
	}
	return s.unescaped[start:]
}

// character returns what a reference stands for, or 0.
func character(name []byte) rune {
	digits, ok := bytes.CutPrefix(name, []byte("#"))
	if !ok {
		return predefined[string(name)]
	}
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	if n, err := strconv.ParseUint(string(digits), base, 31); err == nil && utf8.ValidRune(rune(n)) {
		return rune(n)
	}
	return 0
}
