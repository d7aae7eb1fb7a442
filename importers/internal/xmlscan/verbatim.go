package xmlscan

// AppendText moves to the end of the open element, and appends all the text in it, blanks included.
func (s *Scanner) AppendText(text []byte) []byte {
	for depth := len(s.open); len(s.open) >= depth && s.err == nil; {
		if s.next() == characters {
			text = append(text, s.text...)
		}
	}
	return text
}
