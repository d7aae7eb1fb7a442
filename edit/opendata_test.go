package edit_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

func TestOpenDataExample(t *testing.T) {
	const example = "../examples/opendata/"
	prog, err := edit.Compile(edit.File(example+"cities.edit"), edit.File(example+"city_population.json"))
	require.NoError(t, err)
	for _, c := range []struct {
		name, workbook string
		records        int64
		largest        string
	}{
		// Four cities in three years, less an empty cell.
		{"own", example + "cities.xlsx", 4*3 - 1, "[[Riverton Sudria 9411] [Eastport Norland 1398] [Highfield Sudria 802]]"},
		// The United Nations' 1,692 cities, every five years from 1950 to 2030.
		{
			"published", "../../shared/formats/sheets/global-city-population-estimates.xls", 1692 * 17,
			"[[Tokyo Japan 38001] [Delhi India 25703] [Shanghai China 23741]]",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := os.Stat(c.workbook); err != nil && c.name == "published" {
				t.Skip("there is no ../shared/formats")
			}
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, c.workbook) }))
			defer server.Close()
			res, err := engine.Run(t.Context(), prog, edit.Inputs{"workbook": edit.Path(server.URL + "/download")})
			require.NoError(t, err)
			defer res.Close()
			require.Equal(t, edit.Passed, res.Status())
			require.Equal(t, c.records, res.Dataset("population").Len)
			require.Equal(t, c.largest, fmt.Sprint(collect(t, res.Dataset("largest").Rows())))
		})
	}
}
