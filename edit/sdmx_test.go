package edit_test

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
	"github.com/editgo/edit-go/importers/sdmx/structure"
)

const sdmxSamples = "../../shared/formats/sdmx/"

func TestSDMXSamples(t *testing.T) {
	table, err := os.ReadFile(sdmxSamples + "EXPECTED.tsv")
	if err != nil {
		t.Skip("there is no ../shared/formats/sdmx")
	}
	var rows [][]string
	for line := range strings.Lines(string(table)) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	for _, row := range rows[1:] {
		want := map[string]string{}
		for i, name := range rows[0] {
			want[name] = row[i]
		}
		t.Run(want["file"], func(t *testing.T) {
			switch {
			case want["structure_file"] != "":
				checkSDMXData(t, want)
			case want["observations"] == "0":
				_, err := edit.Infer(t.Context(), "data", edit.Path(sdmxSamples+want["file"]), format.Layout{})
				require.ErrorContains(t, err, "no data set")
				require.ErrorContains(t, err, regexp.MustCompile(`code \d+`).FindString(want["spot"]))
			default:
				checkSDMXStructure(t, want)
			}
		})
	}
}

func checkSDMXData(t *testing.T, want map[string]string) {
	dsd := edit.File(sdmxSamples + want["structure_file"])
	inputs := edit.Inputs{"data": edit.Path(sdmxSamples + want["file"])}
	run := func(sources ...edit.Source) *edit.Result {
		prog, err := edit.Compile(sources...)
		require.NoError(t, err)
		res, err := engine.Run(t.Context(), prog, inputs)
		require.NoError(t, err)
		t.Cleanup(func() { _ = res.Close() })
		return res
	}
	type finding struct{ Rule, Values string }
	outside, duplicates, res := map[string]int{}, 0, run(dsd)
	for _, log := range []string{"errors", "format_errors"} {
		for f, err := range edit.Records[finding](res.Dataset(log)) {
			require.NoError(t, err)
			if strings.HasSuffix(f.Rule, "_code") {
				outside[f.Values]++
			} else if f.Rule == "duplicate" {
				duplicates++
			}
		}
	}
	var counts []string
	for value, n := range outside {
		counts = append(counts, fmt.Sprintf("%s x%d", value, n))
	}
	require.ElementsMatch(t, slices.DeleteFunc(strings.Split(want["values_outside_codelist"], "; "), func(s string) bool { return s == "0" }), counts)
	require.Equal(t, want["duplicate_keys"], strconv.Itoa(duplicates))

	// The records are read as text, since one publisher's values do not fit its own structure.
	formats, err := edit.Formats(dsd)
	require.NoError(t, err)
	keys := len(formats[0].Keys)
	require.Equal(t, want["dimensions"], strconv.Itoa(keys))
	plain := &format.Format{Name: "plain"}
	for _, field := range formats[0].Fields[:keys+1] {
		plain.Fields = append(plain.Fields, format.Field{Name: field.Name, Kind: format.String})
	}
	copied := run(edit.Text("p.edit", edittext.Format(plain)+"PROGRAM p { INPUT plain data; STEPS { DATAOPERATION c { COPY { INPUT data; OUTPUT e; } } } }"))
	series, values, empty := map[string]bool{}, map[string]any{}, 0
	for row, err := range copied.Dataset("e").Rows() {
		require.NoError(t, err)
		key := strings.ReplaceAll(strings.Trim(fmt.Sprint(row[:keys-1]), "[]"), " ", ".")
		if series[key], values[fmt.Sprint(key, " ", row[keys-1])] = true, row[keys]; row[keys] == nil {
			empty++
		}
	}
	require.Equal(t, []string{want["series"], want["observations"], want["empty_values"]}, strings.Fields(fmt.Sprint(len(series), copied.Dataset("e").Len, empty)))
	key, value, _ := strings.Cut(want["spot"], " = ")
	require.Equal(t, decimal.RequireFromString(value).String(), decimal.RequireFromString(values[key].(string)).String())
}

func checkSDMXStructure(t *testing.T, want map[string]string) {
	message, err := os.ReadFile(sdmxSamples + want["file"])
	require.NoError(t, err)
	var set structure.Set
	require.NoError(t, set.Read(bytes.NewReader(message)))
	var dimensions, attributes, facts []string
	lists, codes := 0, 0
	for _, list := range set.Codelists {
		lists, codes = lists+1+list.Repeats, codes+len(list.Codes)
	}
	for _, d := range set.Structures {
		ids := map[format.Role][]string{}
		for _, c := range d.Components {
			if ids[c.Role] = append(ids[c.Role], c.ID); set.CodelistOf(c) != nil {
				facts = append(facts, fmt.Sprintf("%s uses %s (codes: %d)", c.ID, set.CodelistOf(c).ID, len(set.CodelistOf(c).Codes)))
			}
		}
		dimensions, attributes = append(dimensions, strconv.Itoa(len(ids[format.Identifier]))), append(attributes, strconv.Itoa(len(ids[format.Attribute])))
		facts = append(facts, fmt.Sprintf("%s:%s key %s", d.Agency, d.ID, strings.Join(ids[format.Identifier], ".")))
	}
	require.Equal(t, []string{want["dimensions"], want["attributes"], want["codelists"], want["codes"]},
		[]string{strings.Join(dimensions, ","), strings.Join(attributes, ","), strconv.Itoa(lists), strconv.Itoa(codes)})

	for _, c := range set.Constraints {
		var sizes []string
		for _, s := range c.Regions[0].Selections {
			if sizes = append(sizes, fmt.Sprint(len(s.Choices[0].Values), " ", s.Component)); c.Allowed {
				facts = append(facts, "constraint "+c.ID+" (Allowed) lists "+strings.Join(sizes, ", "))
			}
		}
	}
	for _, h := range set.Hierarchies {
		children := map[string][]string{}
		for _, code := range h.Codes {
			children[code.Parent] = append(children[code.Parent], code.ID)
		}
		facts = append(facts, fmt.Sprintf("%d code references, %d at top level", len(h.Codes), len(children[""])))
		for parent, ids := range children {
			facts = append(facts, parent+" has children "+strings.Join(ids, ","))
		}
	}
	var results []string
	for _, m := range regexp.MustCompile(`(?m)^(\w+) (:=|<-) `).FindAllStringSubmatch(set.VTLScript(), -1) {
		results = append(results, m[1])
	}
	facts = append(facts, fmt.Sprintf("%d rulesets, %d transformations with results %s",
		len(regexp.MustCompile(`define \w+ ruleset`).FindAllString(set.VTLScript(), -1)), len(results), strings.Join(results, ", ")))
	require.Subset(t, facts, strings.Split(want["spot"], "; "))

	_, err = edit.Import(edit.File(sdmxSamples + want["file"]))
	require.NoError(t, err)
}
