package inbox_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/inbox"
)

// A name that is accepted has nothing that could lead out of a folder, and reads back from its parts.
func FuzzParseName(f *testing.F) {
	f.Add("BOP_FDI_A_FR_2009_0000_V0002.GES", "BOP_*")
	f.Add("sbs_ind_q_el_2024_0001_extra.sdmx.xml", "s?s_ind_q")
	f.Fuzz(func(t *testing.T, file, pattern string) {
		name, err := inbox.ParseName(file)
		if err != nil {
			return
		}
		stem := name.Expand("{DATASET}_{COUNTRY}_{YEAR}_{PERIOD}")
		require.Empty(t, strings.Trim(stem, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))
		again, err := inbox.ParseName(fmt.Sprintf("%s_V%04d", stem, name.Version))
		require.NoError(t, err)
		again.Format = name.Format
		require.Equal(t, name, again)
		if p := (inbox.Pattern{Dataset: pattern}); p.Check() == nil {
			p.Matches(name)
		}
	})
}
