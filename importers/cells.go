package importers

// BatchCells is about how many cells a batch has, where its size is not set in bytes.
const BatchCells = 1 << 17

// Full reports whether a batch that is built row by row should be handed on.
func (c *Cells) Full() bool {
	return len(c.Spans)+len(c.Ends) >= BatchCells || len(c.Text) >= 16*BatchCells
}

// Keep adds to the text of the batch, and returns where it is. Any number of cells can share the span.
func (c *Cells) Keep(text []byte) Span {
	start := len(c.Text)
	c.Text = append(c.Text, text...)
	return c.Since(start)
}

// Since returns the span from a position to the end of the text.
func (c *Cells) Since(start int) Span { return Span{Start: uint32(start), End: uint32(len(c.Text))} }

// AddRow adds a whole row.
func (c *Cells) AddRow(texts []string) {
	for _, text := range texts {
		c.Add(text)
	}
	c.EndRow()
}
