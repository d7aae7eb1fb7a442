package gesmes

import (
	"bytes"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
)

func sample(t *testing.T, name string) *io.SectionReader {
	t.Helper()
	const samples = "../../../shared/formats/gesmes/"
	if _, err := os.Stat(samples); err != nil {
		t.Skip("no shared samples")
	}
	content, err := os.ReadFile(samples + name)
	require.NoError(t, err)
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

// The figures of the observations are tested through the loader.
func TestSharedMessagesAndAttributes(t *testing.T) {
	figures, err := io.ReadAll(sample(t, "EXPECTED.tsv"))
	require.NoError(t, err)
	for _, line := range strings.Split(strings.TrimRight(string(figures), "\n"), "\n")[1:] {
		want := strings.Split(line, "\t")
		w := &walker{scanner: newScanner(sample(t, want[0]), format.Layout{})}
		for err = nil; err == nil; {
			err = w.next()
		}
		require.ErrorIs(t, err, io.EOF, want[0])
		assert.Equal(t, want[1], strconv.Itoa(w.messages), want[0])
		if want[3] != "0" {
			r, err := NewReader(sample(t, want[0]), &format.Format{})
			require.NoError(t, err)
			assert.Equal(t, want[6], strconv.Itoa(r.(*Reader).attributes.unused()), want[0]) // none is used yet
		}
	}
	r, err := NewReader(sample(t, "made_delete.ges"), &format.Format{})
	require.NoError(t, err)
	assert.Equal(t, 4+1, r.(*Reader).deletions)
}

func TestSharedStructures(t *testing.T) {
	read := func(name string) *Structures {
		s, err := ReadStructures(sample(t, name))
		require.NoError(t, err)
		return s
	}
	lists, codes := read("code_list.edi").CodeLists, 0
	for _, list := range lists {
		codes += len(list.Codes)
	}
	require.Len(t, lists, 14)
	assert.Equal(t, 61, codes)
	assert.Equal(t, Item{"EMI", "CL_FREQ", "Frequency code list"}, lists[0].Item)
	assert.Len(t, read("concepts.edi").Concepts, 20)

	families := read("key_family.edi").KeyFamilies
	require.Len(t, families, 1)
	require.Len(t, families[0].Components, 21)
	assert.Equal(t, Component{
		Concept: "FREQ", CodeList: "CL_FREQ", Role: format.Identifier, Position: 1, Length: 1, Exact: true, Mandatory: true,
	}, *families[0].Components[0])
	assert.Equal(t, Component{Concept: "OBS_COM", Role: format.Attribute, Length: 70, Level: "observation"}, *families[0].Components[20])
}

func TestRanges(t *testing.T) {
	for text, want := range map[string]string{
		"09991000:702":         "0999 1000",
		"2010220111:704":       "2010-S2 2011-S1",
		"2009420101:708":       "2009-Q4 2010-Q1",
		"199512199601:710":     "1995-12 1996-01",
		"200952201001:716":     "2009-W52 2009-W53 2010-W01",
		"202452202501:716":     "2024-W52 2025-W01",
		"1900022819000301:711": "1900-02-28 1900-03-01",
		"201009291637:203":     "2010-09-29T16:37",
		"202453:616":           "",
		"202400:610":           "",
		"20230229:102":         "",
		"20242023:702":         "",
		"2024:608":             "",
	} {
		digits, code, _ := strings.Cut(text, ":")
		s, ok := parseSpan([]byte(digits), []byte(code))
		var got []string
		for i := 0; ok && i < s.count; i++ {
			got = append(got, string(s.appendPeriod(nil, s.first+i)))
		}
		if assert.Equal(t, want, strings.Join(got, " "), text) && ok {
			assert.Equal(t, text, s.text())
		}
	}
}
