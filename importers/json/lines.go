package json

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/editgo/edit-go/importers"
)

// Most of JSON Lines is read in chunks, side by side, by copies of the Reader that
// know the keys so far. A chunk with a new key or a mistake is handed back, with
// those after it, for the Reader itself to take in order.

const (
	chunkSize = 1 << 20
	// mostChunkCells hands back a chunk of short records that stand for very many nulls.
	mostChunkCells = 8 * importers.BatchCells
)

// chunks is the state of reading in chunks.
type chunks struct {
	// pending has been read from the source, and is in no chunk.
	pending []byte
	// last is closed when every chunk so far has been taken or handed back.
	last     chan struct{}
	back     []byte
	stopping atomic.Bool
}

var errNewKey = errors.New("it has a new key")

// mayChunk reports whether the decoder stands between two records of JSON Lines, and past what was handed back.
func (r *Reader) mayChunk() bool {
	return r.held == nil && r.decoder.StackDepth() == 0 && r.offset() >= r.orderlyUntil
}

func (r *Reader) offset() int64 { return r.base + r.decoder.InputOffset() }

// startChunks takes over from the decoder.
func (r *Reader) startChunks() {
	r.chunks = &chunks{pending: slices.Concat(r.decoder.UnreadBuffer(), r.source.back), last: make(chan struct{})}
	r.base, r.source.back = r.offset(), nil
	close(r.chunks.last)
}

// stopChunks gives the decoder all that no chunk has taken.
func (r *Reader) stopChunks() {
	<-r.chunks.last
	r.source.back = append(r.chunks.back, r.chunks.pending...)
	r.orderlyUntil, r.chunks = r.base+int64(len(r.source.back))+1, nil
	r.decoder = importers.NewJSONDecoder(r.source)
}

// nextChunk is Next for a chunk. It returns nil if the Reader must go on by itself.
func (r *Reader) nextChunk(cells *importers.Cells) (finish func() error) {
	c := r.chunks
	if c.stopping.Load() {
		return nil
	}
	buffer, _ := chunkBuffers.Get().(*bytes.Buffer)
	buffer.Reset()
	buffer.Write(c.pending)
	_, _ = io.CopyN(buffer, r.source, chunkSize) // the source gives its error again
	end := bytes.LastIndex(buffer.Bytes(), []byte("\n{")) + 1
	if c.pending = append(c.pending[:0], buffer.Bytes()[end:]...); end == 0 {
		return nil
	}
	text, earlier, done := buffer.Bytes()[:end], c.last, make(chan struct{})
	c.last = done
	return func() error {
		defer close(done)
		defer chunkBuffers.Put(buffer)
		copied := &Reader{decoder: importers.NewJSONDecoder(bytes.NewBuffer(text)), header: r.header, members: r.members, lastSet: make([]int, len(r.header)), isCopy: true}
		whole := copied.readAll(cells)
		if <-earlier; !whole || c.stopping.Load() {
			c.back = append(c.back, text...)
			c.stopping.Store(true)
			cells.Reset()
			return nil
		}
		for column, record := range copied.lastSet {
			if record > 0 {
				r.lastSet[column] = r.records + record
			}
		}
		r.records, r.base = r.records+copied.records, r.base+int64(len(text))
		return nil
	}
}

var chunkBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readAll reports whether it has added every record of a chunk.
func (r *Reader) readAll(cells *importers.Cells) bool {
	for len(cells.Spans) < mostChunkCells {
		if err := r.readRecord(cells); err != nil {
			return errors.Is(err, io.EOF)
		}
		cells.Spans = append(cells.Spans, r.row...)
		cells.EndRow()
	}
	return false
}

// A source is a file with some text put back before it. Its first error stays.
type source struct {
	back []byte
	file io.Reader
	err  error
}

func (s *source) Read(p []byte) (n int, _ error) {
	if len(s.back) > 0 {
		n = copy(p, s.back)
		s.back = s.back[n:]
		return n, nil
	}
	if s.err == nil {
		n, s.err = s.file.Read(p)
	}
	return n, s.err
}
