package edit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/functions/outlier/outliertest"
)

func outlierCases(t *testing.T, name string) []map[string]string {
	return outliertest.Cases[map[string]string](t, "../../shared/outliers/"+name)
}

func having(records []map[string]string, field, value string) []map[string]string {
	return slices.DeleteFunc(slices.Clone(records), func(r map[string]string) bool { return r[field] != value })
}

// A screened is a record with what the outlier functions made of it.
type screened struct {
	ID, G, P         string
	X, A             *float64
	Flag, Mild       bool
	Score, Low, High *float64
}

// screen runs assignments on records, and returns them with the run's status.
func screen(t *testing.T, records []screened, assignments string) ([]screened, edit.Status) {
	t.Helper()
	res := runOn(t, engine, rules(t, `FIELDS { ID { TYPE STRING; } G { TYPE STRING; } P { TYPE PERIOD; } X { TYPE DOUBLE; } A { TYPE DOUBLE; }
		FLAG { TYPE BOOLEAN; } MILD { TYPE BOOLEAN; } SCORE { TYPE DOUBLE; } LOW { TYPE DOUBLE; } HIGH { TYPE DOUBLE; } }`,
		"RECORD r { "+assignments+" }"), edit.Structs(records))
	return collect(t, edit.Records[screened](res.Dataset("d"))), res.Status()
}

func optionalFloat(text string) *float64 {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil
	}
	return &f
}

func assertFigure(t *testing.T, want string, got *float64) {
	t.Helper()
	if f := optionalFloat(want); f != nil && assert.NotNil(t, got) {
		assert.InDelta(t, *f, *got, 1e-9*max(1, math.Abs(*f)))
	}
}

// banffCall returns the arguments of a reference case, under one of its limits.
func banffCall(c map[string]string, limit string) string {
	call := map[string]string{"current": "X", "ratio": "X, A"}[c["form"]]
	call += fmt.Sprintf(", limit: %s, accept_negative: %t, accept_zero: %t", limit, c["accept_negative"] == "1", c["accept_zero"] == "1")
	for _, option := range []string{"side", "sigma", "mdm", "exponent", "min_obs", "start_centile"} {
		if value := c[option]; optionalFloat(value) != nil {
			call += fmt.Sprintf(", %s: %s", option, value)
		} else if value != "" {
			call += fmt.Sprintf(", %s: '%s'", option, value)
		}
	}
	return "(" + call + ");"
}

func TestOutliersAgreeWithBanff(t *testing.T) {
	data := outlierCases(t, "cross_section_data.csv")
	for _, method := range []struct{ files, test, impute, exclude string }{
		{"hb", "hidirogluBerthelot", "mii", "mei"}, {"sigmagap", "sigmaGap", "beta_i", "beta_e"},
	} {
		expected := outlierCases(t, method.files+"_expected.csv")
		for _, c := range outlierCases(t, method.files+"_cases.csv") {
			t.Run(c["case"], func(t *testing.T) {
				var records []screened
				for _, r := range having(data, "dataset", c["dataset"]) {
					records = append(records, screened{ID: r["id"], X: optionalFloat(r["value"]), A: optionalFloat(r["aux"])})
				}
				var assignments string
				if c[method.exclude] != "" {
					assignments = "MILD := " + method.test + banffCall(c, c[method.exclude])
				}
				if limit := c[method.impute]; limit != "" {
					assignments += "FLAG := " + method.test + banffCall(c, limit)
				}
				if limit := c["mii"]; limit != "" {
					assignments += "LOW := hbLower" + banffCall(c, limit) + "HIGH := hbUpper" + banffCall(c, limit)
				}
				if method.files == "hb" {
					assignments += "SCORE := hbScore" + banffCall(c, "1")
				}
				got, status := screen(t, records, assignments)
				wanted := having(expected, "case", c["case"])
				require.Len(t, got, len(wanted))
				assert.Equal(t, len(having(wanted, "status", "SKIPPED")) == len(wanted), status == edit.Warnings)
				for _, r := range got {
					want := having(wanted, "id", r.ID)[0]
					assert.Equal(t, strings.HasPrefix(want["status"], "ODI"), r.Flag, want)
					assert.Equal(t, strings.HasPrefix(want["status"], "ODE"), r.Mild && !r.Flag, want)
					if want["status"] == "SKIPPED" {
						assert.Nil(t, r.Score, want)
						continue
					}
					assertFigure(t, want["effect"], r.Score)
					assertFigure(t, c["imp_low"], r.Low)
					assertFigure(t, c["imp_high"], r.High)
				}
			})
		}
	}
}

func TestTerrorAgreesWithJDemetra(t *testing.T) {
	points := outlierCases(t, "terror_series.csv")
	options := map[string]string{
		"airline_log":   "model: 'AIRLINE', mean: FALSE, outliers: FALSE, transform: 'LOG'",
		"airline_level": "model: 'AIRLINE', mean: FALSE, outliers: FALSE, transform: 'NONE'",
		"TR1":           "model: 'AIRLINE'",
		"TR3":           "model: 'AUTO'",
	}
	runs := map[string][]screened{}
	for _, want := range outlierCases(t, "terror_expected.csv") {
		call := fmt.Sprintf("(X, nback: %s, %s BY G ORDER P);", want["nback"], options[want["spec"]])
		id := want["series"] + call
		if runs[id] == nil {
			var records []screened
			for _, p := range having(points, "series", want["series"]) {
				period := p["year"] + map[string]string{"12": "M" + p["period"], "4": "Q" + p["period"]}[p["frequency"]]
				records = append(records, screened{G: p["series"], P: period, X: optionalFloat(p["value"])})
			}
			var status edit.Status
			runs[id], status = screen(t, records, "FLAG := terror"+call+"SCORE := terrorScore"+call+
				"MILD := terror"+strings.Replace(call, "X,", "X, limit: 5,", 1))
			assert.Equal(t, want["verdict"] == "not_tested", status == edit.Warnings, id)
		}
		got := runs[id]
		first := len(got) - int(*optionalFloat(want["nback"]))
		assert.False(t, slices.ContainsFunc(got[:first], func(r screened) bool { return r.Flag || r.Score != nil }), id)
		if want["verdict"] == "not_tested" {
			assert.Nil(t, got[first].Score, id)
			continue
		}
		r := got[first+int(*optionalFloat(want["step"]))-1]
		assert.Equal(t, want["verdict"] != "ok", r.Flag, id)
		assert.Equal(t, want["verdict"] == "likely", r.Mild, id)
		if tolerance := map[string]float64{"airline_log": 0.005, "airline_level": 0.005, "TR1": 0.05}[want["spec"]]; tolerance > 0 && want["series"] != "drivers" {
			assert.InDelta(t, *optionalFloat(want["score"]), *r.Score, tolerance, id)
		}
	}
}

// percentile is Banff's, of sorted values.
func percentile(z []float64, p float64) float64 {
	w, d := math.Modf(float64(len(z)+1) * p / 100)
	at := func(i float64) float64 { return z[min(max(int(i), 1), len(z))-1] }
	return at(w) + d*(at(w+1)-at(w))
}

// The plan finds quartiles by padding and gaps by buckets. Here they come from sorting, as they are defined.
func TestOutliersMatchTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, centile := range []float64{50, 62.5, 80, 99} {
		var records []screened
		groups := map[string][]float64{}
		for range 1500 {
			g, x := strconv.Itoa(random.IntN(120)), math.Round(3*random.NormFloat64()*random.ExpFloat64())
			records, groups[g] = append(records, screened{G: g, X: &x}), append(groups[g], x)
		}
		got, _ := screen(t, records, fmt.Sprintf(`FLAG := hidirogluBerthelot(X, limit: 2, mdm: 0.5, accept_negative: TRUE BY G);
			MILD := sigmaGap(X, limit: 0.6, start_centile: %v, accept_negative: TRUE BY G);`, centile))
		for _, r := range got {
			z, x := slices.Sorted(slices.Values(groups[r.G])), *r.X
			median := percentile(z, 50)
			floor, distances := math.Abs(0.5*median), make([]float64, len(z))
			far := x < median-2*max(median-percentile(z, 25), floor) || x > median+2*max(percentile(z, 75)-median, floor)
			for i, v := range z {
				distances[i] = math.Abs(v - median)
			}
			slices.Sort(distances)
			apart := false
			for i := 1; i < len(z); i++ {
				if z[i]-z[i-1] > 0.6*1.4826*percentile(distances, 50) {
					apart = apart || z[i] > percentile(z, centile) && x >= z[i] || z[i-1] < percentile(z, 100-centile) && x <= z[i-1]
				}
			}
			require.Equal(t, far && len(z) >= 10, r.Flag, "%v in %v", x, z)
			require.Equal(t, apart && len(z) >= 10, r.Mild, "%v in %v from %v", x, z, centile)
		}
	}
}

func TestSummaryCountsUnjudgedGroups(t *testing.T) {
	p, err := edit.Compile(edit.Text("p.edit", `FORMAT f { FIELDS { G { TYPE STRING; } X { TYPE DOUBLE; } } }
		PROGRAM p { INPUT f d; STEPS {
		  VALIDATION v { INPUT d; RULES { RECORD r { CONDITION NOT hidirogluBerthelot(X BY G); } } }
		  DATAOPERATION o { COPY { INPUT d; OUTPUT e; WHERE hidirogluBerthelot(X); } } } }`))
	require.NoError(t, err)
	res := runOn(t, engine, p, csv("G,X\na,1\na,2\nb,3\n"))
	none := new(int64)
	require.Equal(t, []edit.RuleSummary{
		{Step: "v", Name: "r", Severity: edit.Error, Passed: new(int64(3)), Failed: none, Unknown: none, Unjudged: 2},
		{Step: "o", Name: "o", Severity: edit.Warning, Passed: none, Failed: none, Unknown: none, Unjudged: 1},
	}, res.Summary().Rules)
}
