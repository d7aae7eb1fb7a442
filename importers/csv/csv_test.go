package csv_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/csv"
)

func read(r io.Reader, layout ...string) (rows [][]string, err error) {
	f := &format.Format{Fields: []format.Field{{Name: "A"}, {Name: "B"}}}
	for i := 0; i < len(layout); i += 2 {
		if err := f.Layout.Set(layout[i], layout[i+1]); err != nil {
			return nil, err
		}
	}
	reader, err := csv.NewReader(r, f)
	for err == nil {
		var cells importers.Cells
		var finish func() error
		if finish, err = reader.Next(&cells); err == nil {
			err = finish()
			rows = append(rows, cells.Strings(len(cells.Ends))...)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return rows, err
}

// The files are large enough for quotes and line ends to fall on the edges of batches.
func TestRandomFilesRoundTrip(t *testing.T) {
	pieces := []string{"a", "é", "12", " ", ",", ";", "\t", `"`, "\n", "some longer text"}
	for seed := range uint64(4) {
		rng := rand.New(rand.NewPCG(seed, 0))
		separator := []string{",", ";", "\t", "|"}[seed]
		want := [][]string{{"A", "B"}}
		var file strings.Builder
		file.WriteString("A" + separator + "B")
		for file.Len() < 2_500_000 {
			lineEnd := []string{"\n", "\r\n", "\r"}[rng.IntN(3)]
			row := make([]string, 2)
			for i := range row {
				for range rng.IntN(6) {
					row[i] += pieces[rng.IntN(len(pieces))]
				}
				cell := row[i]
				if strings.ContainsAny(cell, separator+"\n") || strings.HasPrefix(strings.TrimLeft(cell, " \t"), `"`) || rng.IntN(9) == 0 {
					cell = `"` + strings.NewReplacer(`"`, `""`, "\n", lineEnd).Replace(cell) + `"`
				}
				file.WriteString([]string{lineEnd, separator}[i] + cell)
			}
			want = append(want, row)
		}
		got, err := read(iotest.HalfReader(strings.NewReader(file.String())))
		require.NoError(t, err)
		require.Len(t, got, len(want))
		for i := range want {
			require.Equal(t, want[i], got[i], "seed %d, row %d", seed, i)
		}
	}
}

func TestEncodings(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("A;B\nŁ;€")
	require.NoError(t, err)
	for file, layout := range map[string][]string{
		utf16: nil, "\ufeffA;B\nŁ;€\x1a": {"encoding", "latin1"}, "title\"\r\nA;B\n\xa3;\x80": {"encoding", "windows-1250", "skip", "1"},
	} {
		rows, err := read(strings.NewReader(file), layout...)
		require.NoError(t, err)
		assert.Equal(t, [][]string{{"A", "B"}, {"Ł", "€"}}, rows)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	long := "A,B\r\n" + strings.Repeat("\"two\r\nlines\",1\r\n", 100_000)
	for file, want := range map[string]string{
		long + "Z\xfcrich,1":  `line 200002 is not UTF-8; name the file's encoding, as in LAYOUT { ENCODING "windows-1252"; }`,
		long + "1,\"open\n2,": "the quote on line 200002 never closes",
		"A\x00,\x00B\x00":     "line 1 has a zero byte",
	} {
		_, err := read(strings.NewReader(file))
		require.ErrorContains(t, err, want)
	}
	_, err := read(io.MultiReader(strings.NewReader(long), iotest.ErrReader(io.ErrUnexpectedEOF)))
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}
