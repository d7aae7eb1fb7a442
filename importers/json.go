package importers

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxValueSize is the most bytes that a decoder of NewJSONDecoder holds for one value.
const MaxValueSize = 64 << 20

// NewJSONDecoder returns a decoder of a data file. It allows a repeated name, which its caller finds at less cost.
func NewJSONDecoder(r io.Reader) *jsontext.Decoder {
	if _, isHeld := r.(*bytes.Buffer); isHeld { // the decoder reads that in place
		return jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true))
	}
	source := &jsonSource{file: r}
	source.decoder = jsontext.NewDecoder(source, jsontext.AllowDuplicateNames(true))
	return source.decoder
}

// A jsonSource stops a decoder whose buffer has grown past the limit without the end of a value.
type jsonSource struct {
	file    io.Reader
	decoder *jsontext.Decoder
	read    int64
}

func (s *jsonSource) Read(p []byte) (int, error) {
	room := MaxValueSize - (s.read - s.decoder.InputOffset())
	if room <= 0 {
		return 0, fmt.Errorf("a value is over the limit of %d MB", MaxValueSize>>20)
	}
	n, err := s.file.Read(p[:min(int64(len(p)), room)])
	s.read += int64(n)
	return n, err
}

var errJSONDepth = errors.New("it is nested past the limit of 10000")

// JSONMistake returns the cause of a decoder's syntax error, naming the limit if that is what it met.
func JSONMistake(cause error) error {
	if cause.Error() == "exceeded max depth" { // the library exports neither the error nor the number
		return errJSONDepth
	}
	return cause
}
