package filetest

import (
	"archive/tar"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/editgo/edit-go/edit"
)

func TestTrueDecimalsAmongTypedCommas(t *testing.T) {
	const fields = "K STRING, X DOUBLE"
	typed := [][]any{{"K", "X"}, {"a", "1,5"}, {"b", "2,5"}}
	late := workbook(t, map[string][][]any{"Data": slices.Concat(typed, slices.Repeat([][]any{{"c", 1}}, 1200), [][]any{{"d", 2.644}})}, nil)
	assert.Contains(t, refusal(t, fields, text(late)), `LAYOUT { DECIMAL ","; }`)
	both := written(t, run(t, fields, text(late), edit.Layout("d", "decimal", ",")))
	assert.Equal(t, "K,X\na,1.5\nb,2.5\n"+strings.Repeat("c,1\n", 1200)+"d,2.644\n", both)

	elsewhere := workbook(t, map[string][][]any{"Data": typed, "Notes": {{"version", 1.5}}}, nil)
	assert.Equal(t, "K,X\na,1.5\nb,2.5\n", written(t, run(t, fields, text(elsewhere))))
}

func TestHiddenSheets(t *testing.T) {
	const fields = "K STRING"
	hide := func(f *excelize.File) error { return f.SetSheetVisible("Old", false) }
	sheets := map[string][][]any{"Old": {{"K"}, {"old"}}, "New": {{"K"}, {"new"}}}
	assert.Equal(t, "K\nnew\n", written(t, run(t, fields, text(workbook(t, sheets, hide)))))
	assert.Equal(t, "K\nold\n", written(t, run(t, fields, text(workbook(t, sheets, hide)), edit.Layout("d", "sheet", "Old"))))
	sheets["New"] = [][]any{{"Please fill in"}}
	assert.Equal(t, "K\nold\n", written(t, run(t, fields, text(workbook(t, sheets, hide)))))
}

func TestBulkTSVSavedAgain(t *testing.T) {
	const (
		fields = "unit STRING, geo STRING, T PERIOD, V DOUBLE, FLAGS STRING"
		want   = "unit,geo,T,V,FLAGS\nA,BE,2020,1.5,p\nA,BE,2021,,c\n"
	)
	for _, content := range []string{
		"\"unit,geo\\TIME_PERIOD\"\t2020 \t2021\n\"A,BE\"\t1.5 p\t: c\n",
		"unit,geo\\TIME_PERIOD;2020 ;2021;;\r\nA,BE;1.5 p;: c;;\r\n;;;;\r\n",
		`"unit,geo\time","2020","2021"` + "\n" + `"A,BE","1.5 p",": c"`,
		"unit,geo\\TIME_PERIOD,2020 ,2021\nA,BE,1.5 p,: c\n",
	} {
		assert.Equal(t, want, written(t, run(t, fields, text(content))), content)
	}
	const commas = "unit,geo\\TIME_PERIOD;2020;2021\nA,BE;1,500 p;: c\n"
	assert.Contains(t, refusal(t, fields, text(commas)), "line 2 has the value 1,500 p")
	assert.Equal(t, want, written(t, run(t, fields, text(commas), edit.Layout("d", "decimal", ","))))
}

func TestFixedLosesNoRecords(t *testing.T) {
	const fields = "A STRING 1, B STRING 1, N NUMBER 3"
	fixed := edit.Layout("d", "fixed", "yes")
	assert.Equal(t, "A,B,N\nX,Y,1\nA,B,3\n", written(t, run(t, fields, text("XY  1\nAB  3\n"), fixed)))
	assert.Equal(t, "A,B,N\nX,Y,1\n", written(t, run(t, fields, text("AB  N\nXY  1"), fixed)))
	assert.Contains(t, refusal(t, fields, text("XY  1ZZ  2"), fixed), "no line ends")
}

func TestOtherKindsOfFileAreNamed(t *testing.T) {
	var archive strings.Builder
	w := tar.NewWriter(&archive)
	require.NoError(t, w.WriteHeader(&tar.Header{Name: "d.csv"}))
	require.NoError(t, w.Close())
	for content, want := range map[string]string{
		archive.String():           "this is a .tar",
		"BZh91AY&SY\x00":           "only .gz and .zip",
		"PK\x05\x06\x00\x00":       "the archive has no file",
		"$FL2@(#) IBM SPSS":        "SPSS",
		"<stata_dta><header>":      "Stata",
		"\x72\x02\x01\x00\x02\x00": "Stata",
		strings.Repeat("\x00", 12) + "\xc2\xea\x81\x60\xb3\x14": "SAS",
		"HEADER RECORD*******LIBRARY":                           "SAS",
		"X\n\x00\x00\x00\x03":                                   "R data",
		"ARROW1\x00\x00\xff":                                    "Feather",
		"UNA:+.? ":                                              "cut off",
		"UNH+M1+GESMES:2:1:E6'BGM+7":                            "must start with UNB",
	} {
		assert.Contains(t, refusal(t, "A STRING", text(content)), want)
	}
}
