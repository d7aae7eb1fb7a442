package inbox_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/inbox"
)

func TestParseName(t *testing.T) {
	name := func(dataset, country, year, period string, version int, format string) inbox.Name {
		return inbox.Name{Dataset: dataset, Country: country, Year: year, Period: period, Version: version, Format: format}
	}
	for file, want := range map[string]inbox.Name{
		"URBANREG_DE_A3_EL_2004_0000_V0001_N.XLS": name("URBANREG_DE_A3", "EL", "2004", "0000", 1, "XLS"),
		"CENSUS_INS21ES_A_DK_2021_0000.sdmx.xml":  name("CENSUS_INS21ES_A", "DK", "2021", "0000", 0, "SDMX.XML"),
		"bop_fdi_a_fr_2009_0000_v0012.ges":        name("BOP_FDI_A", "FR", "2009", "0000", 12, "GES"),
		"STS_EMPL_M_LT_2008_0004_EU_révisé 2.csv": name("STS_EMPL_M", "LT", "2008", "0004", 0, "CSV"),
		"STS_EMPL_N_LT_0000_0317_VALID":           name("STS_EMPL_N", "LT", "0000", "0317", 0, ""),
	} {
		got, err := inbox.ParseName(file)
		require.NoError(t, err, file)
		assert.Equal(t, want, got)
	}
	for file, want := range map[string]string{
		"sales.csv":                        "it has 1 of these 6 parts",
		"STS_EMPL_M_LT.2008_0004.csv":      "it has 4 of these 6 parts",
		"STS__M_LT_2008_0004.csv":          `the structure is "", not 1 to 7 letters or digits`,
		"S-S_EMPL_M_LT_2008_0004.csv":      `the domain is "S-S"`,
		"STS_EMPL_M_LTU_2008_0004.csv":     `the country is "LTU", not 2 letters`,
		"STS_EMPL_M_LT_08_0004.csv":        `the year is "08", not 4 digits`,
		"STS_EMPL_M_LT_2008_0004 (1).csv":  `the period is "0004 (1)", not 4 digits`,
		"STATISTIC_EMPL_M_LT_2008_0004.gs": `the domain is "STATISTIC"`,
	} {
		_, err := inbox.ParseName(file)
		assert.ErrorContains(t, err, want, file)
	}
}

func TestPattern(t *testing.T) {
	name, err := inbox.ParseName("STS_EMPL_M_LT_2008_0004.csv")
	require.NoError(t, err)
	for _, p := range []inbox.Pattern{
		{Dataset: "STS_EMPL_M"}, {Dataset: "*"}, {Dataset: "sts_*_?"},
		{Dataset: "STS_*", Countries: []string{"EE", "lt"}, Formats: []string{"ges", "csv"}},
	} {
		require.NoError(t, p.Check())
		assert.True(t, p.Matches(name), p)
	}
	for _, p := range []inbox.Pattern{
		{Dataset: "STS_EMPL_Q"}, {Dataset: "*", Countries: []string{"LV"}}, {Dataset: "*", Formats: []string{"csv.gz"}},
	} {
		require.NoError(t, p.Check())
		assert.False(t, p.Matches(name), p)
	}
	for _, p := range []inbox.Pattern{
		{}, {Dataset: "STS"}, {Dataset: "STS_EMPL_M_*"}, {Dataset: "STS_[_M"},
		{Dataset: "*", Countries: []string{"LTU"}}, {Dataset: "*", Formats: []string{".csv"}},
	} {
		assert.Error(t, p.Check(), p)
	}
}
