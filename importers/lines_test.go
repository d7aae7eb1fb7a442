package importers

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
)

// Whatever the line ends and the size of a batch, each line comes once, with its number.
func TestLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		var text strings.Builder
		var want, got []string
		skip := random.IntN(5)
		for number := range random.IntN(60) {
			line := "x" + strings.Repeat("y", random.IntN(3)*random.IntN(600))
			if text.WriteString(line + []string{"\n", "\r\n", "\r"}[random.IntN(3)]); number >= skip {
				want = append(want, fmt.Sprint(number+1, line))
			}
		}
		lines := NewLines(iotest.HalfReader(strings.NewReader(text.String())), format.Layout{Skip: skip})
		for {
			batch, number, err := lines.Next(nil, 1+random.IntN(2000))
			if err != nil {
				require.ErrorIs(t, err, io.EOF)
				break
			}
			for ; len(batch) > 0; number++ {
				var line []byte
				line, batch = CutLine(batch)
				got = append(got, fmt.Sprint(number, string(line)))
			}
		}
		require.Equal(t, want, got)
	}
}
