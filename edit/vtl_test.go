package edit_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

var vtlScripts = flag.Int("vtl-scripts", 40, "how many scripts TestVTLCombinations runs")

const everyType = `{"name": "d", "components": [
  {"name": "K", "role": "Identifier", "data_type": "String"}, {"name": "T", "role": "Identifier", "data_type": "TimePeriod"},
  {"name": "I", "role": "Measure", "data_type": "Integer"}, {"name": "N", "role": "Measure", "data_type": "Number"},
  {"name": "S", "role": "Measure", "data_type": "String"}, {"name": "B", "role": "Measure", "data_type": "Boolean"},
  {"name": "D", "role": "Measure", "data_type": "Date"}, {"name": "P", "role": "Measure", "data_type": "TimePeriod"},
  {"name": "L", "role": "Measure", "data_type": "Time"}, {"name": "U", "role": "Measure", "data_type": "Duration"},
  {"name": "V", "role": "ViralAttribute", "data_type": "String"}]}`

const everyTypeHeader = "K,T,I,N,S,B,D,P,L,U,V\n"

var everyTypeData = []string{
	"a,2020Q1,1,1.5,1,true,2020-01-31,2020M1,2020-01-01/2020-12-31,A,x\na,2020Q3,3,2.25,2,false,2020-03-31,2020D5,2020-02-01/2020-02-01,P2M3D,y\n" +
		"b,2020,,,,,,,,,\nb,2020Q1,2,99999999999.125,3,true,2021-01-31,2021W01,2021-01-01/2021-03-31,W,x\n",
	"a,2020,,,,,,,,,\n",
	"",
}

const vtlDefinitions = `
define viral propagation p (variable V) is when "x" then "x"; when "y" and null then "z"; else "y" end viral propagation;
define hierarchical ruleset h (variable condition T rule K) is
  c = a + b [period_indicator(T) = "Q"]; when getyear(T) > 2000 then e = c - a; a <= b end hierarchical ruleset;
define datapoint ruleset r (variable K) is K = "a" errorcode "e"; when K = "b" then null end datapoint ruleset;
`

// The forms of expressions, in which $ is a component expression, @ a dataset and ? any of the words after it.
var (
	scalarForms = strings.Split(`$ ?+,-,*,/,=,<,>=,and,or,xor $|?-,not $|replace($, $, $)|?mod,power,log,round,trunc,nvl,random,datediff,match_characters,instr,substr ($, $)|`+
		`?abs,ceil,exp,sqrt,ln,round,length,upper,isnull,getyear,getmonth,dayofyear,daytoyear,monthtoday,period_indicator ($)|`+
		`between($, $, $)|if $ then $ else $|cast($, ?string,integer,number,boolean,date,time,time_period,duration )|dateadd($, $, $)|`+
		`$ in {?1,"1",true,null }|time_agg("A", _, $, last)|instr($, $, $, $)|string_distance(?hamming,jaro_winkler , $, $)|`+
		`?sum,avg,min,count,median,var_samp,first_value ($ over (order by ?K,N,P,U,L,B ))|lag($ over (order by T))|`+
		`max($ over (partition by K order by ?T,D,N,I range between 1 preceding and 2 following))|ratio_to_report($ over (partition by K))`, "|")
	scalarLeaves = strings.Fields(`I N S B D P L U K T I N 2 0.5 "1" true null`)
	datasetForms = strings.Split(`@ ?+,/,=,<,and @|nvl(@, @)|if @ > 1 then @ else ?@,1,null |?union,intersect,symdiff,exists_in (@, @)|`+
		`?sum,max,count,avg,median,stddev_pop (@ ?,group_by_K,group_except_K,group_all_time_agg("A") )|?sum,max,last_value (@ over (order by T))|`+
		`?fill_time_series,flow_to_stock,stock_to_flow,period_indicator,check (@)|timeshift(@, -1)|@[sub K = "a"]|@[pivot K, X]|@[unpivot M, Y]|`+
		`hierarchy(@, h ?non_null,non_zero,partial_zero,always_null ?rule,dataset,rule_priority ?computed,all )|check_datapoint(@, r ?all,invalid )|`+
		`check_hierarchy(@, h ?non_null,non_zero,partial_null,always_zero ?dataset,dataset_priority ?invalid,all_measures )|`+
		`?inner_join,left_join,full_join (@ as x, @ as y drop x#X)|check(@ > 1 imbalance @)|@[calc identifier Z := X][drop V]|@ * max(@)#X|`+
		`@[calc identifier Z := X][sub T = "2020Q1"]|@[filter X = X]`, "|")
)

func expand(random *rand.Rand, form string, depth int) string {
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	var b strings.Builder
	for i := 0; i < len(form); i++ {
		switch deeper := depth > 0 && random.IntN(3) > 0; {
		case form[i] == '?':
			choices, _, _ := strings.Cut(form[i+1:], " ")
			choice := strings.NewReplacer("group_", "group ", "by_", "by ", "except_", "except ", "all_time", "all time").Replace(pick(strings.Split(choices, ",")))
			b.WriteString(expand(random, choice, depth))
			i += len(choices)
		case form[i] == '$' && deeper:
			b.WriteString("(" + expand(random, pick(scalarForms), depth-1) + ")")
		case form[i] == '$':
			b.WriteString(pick(scalarLeaves))
		case form[i] == '@' && deeper:
			b.WriteString("(" + expand(random, pick(datasetForms), depth-1) + ")")
		case form[i] == '@':
			b.WriteString("d[calc X := " + expand(random, pick([]string{"$", "I", "N"}), 1) + "][keep X, V]")
		default:
			b.WriteByte(form[i])
		}
	}
	return b.String()
}

// Whatever analysis accepts either runs, or stops with a message that points into the script.
func TestVTLCombinations(t *testing.T) {
	engine, err := edit.Open()
	require.NoError(t, err)
	defer engine.Close()
	random := rand.New(rand.NewPCG(1, 2))
	for ran := 0; ran < *vtlScripts; {
		statement := "r <- " + expand(random, datasetForms[ran/2%len(datasetForms)], 1) + ";"
		if ran%2 == 0 {
			statement = "r <- d[calc X := " + expand(random, scalarForms[ran/2%len(scalarForms)], 1) + "];"
		}
		prog, err := edit.Compile(edit.Text("s.vtl", statement+vtlDefinitions), edit.Text("s.json", everyType))
		if _, refused := errors.AsType[edit.Diagnostics](err); refused {
			continue
		}
		require.NoError(t, err)
		ran++
		data := everyTypeData[max(random.IntN(5)-2, 0)]
		res, err := engine.Run(t.Context(), prog, edit.Inputs{"d": edit.Reader(strings.NewReader(everyTypeHeader + data))})
		if err == nil {
			err = errors.Join(res.Dataset("r").WriteCSV(t.Context(), &strings.Builder{}), res.Close())
		}
		if err != nil && !strings.HasPrefix(err.Error(), "s.vtl:") {
			t.Errorf("%s\n on %d bytes: %.300v", statement, len(data), err)
		}
	}
}

func TestVTLCallsGoAndReportsFindings(t *testing.T) {
	prog, err := edit.Compile(edit.Text("s.json", everyType), edit.Func("even", func(n int) bool { return n%2 == 0 }), edit.Text("s.vtl", `
		define datapoint ruleset r (variable I) is pairs: eval(even(I) language "Go" returns boolean) errorcode "odd" end datapoint ruleset;
		quarters := d[filter K = "a"];
		errors <- check_datapoint(quarters, r);`))
	require.NoError(t, err)
	assert.Equal(t, "flowchart LR\n  n1[\"d\"]\n  n2[\"quarters\"]\n  n3[\"errors\"]\n  n1 --> n2\n  n2 --> n3\n", prog.Mermaid())

	engine, err := edit.Open()
	require.NoError(t, err)
	defer engine.Close()
	res, err := engine.Run(t.Context(), prog, edit.Inputs{"d": edit.Reader(strings.NewReader(everyTypeHeader + everyTypeData[0]))})
	require.NoError(t, err)
	defer res.Close()
	var found []string
	for f, err := range res.Findings() {
		require.NoError(t, err)
		found = append(found, fmt.Sprintf("%s/%s %d: %s: %s: %s", f.Step, f.Rule, f.Row, f.Message, f.Keys, f.Values))
	}
	assert.Equal(t, []string{"errors/pairs 1: odd: K=a; T=2020-Q1: I=1", "errors/pairs 2: odd: K=a; T=2020-Q3: I=3"}, found)
	assert.Len(t, res.Datasets(), 1, "a temporary result is given only with All")
}
