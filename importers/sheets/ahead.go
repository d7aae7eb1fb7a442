package sheets

import (
	"bufio"
	"cmp"
	"io"
)

// aheadSize is how far unpacking runs ahead of parsing.
const aheadSize = 256 << 10

// An ahead reads on a thread of its own. Closing it ends that, and leaves the source open.
type ahead struct {
	*bufio.Reader
	pipe *io.PipeReader
	done chan struct{}
}

func readAhead(source io.Reader) io.ReadCloser {
	in, out := io.Pipe()
	a := &ahead{bufio.NewReaderSize(in, aheadSize), in, make(chan struct{})}
	go func() {
		defer close(a.done)
		w := bufio.NewWriterSize(out, aheadSize)
		_, err := w.ReadFrom(source)
		out.CloseWithError(cmp.Or(w.Flush(), err))
	}()
	return a
}

func (a *ahead) Close() error {
	err := a.pipe.Close()
	<-a.done
	return err
}
