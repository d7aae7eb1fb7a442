package script

import (
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// An outlierMethod is what a test shares with the functions that give its figures.
type outlierMethod struct {
	// name is that of its test.
	name    string
	options []string
	// ratios is set if it takes a denominator, and ordered if it takes ORDER.
	ratios, ordered bool
	lower           func(c *outlierCall) fn.Expr
}

func outlierForms() (forms []form) {
	add := func(m outlierMethod, figures ...string) {
		for _, name := range append(figures, m.name) {
			forms = append(forms, form{name, func(l *lowering, e *callExpr, s *scope) fn.Expr { return l.callOutlier(m, name, e, s) }})
		}
	}
	shared := []string{"limit", "side", "min_obs", "accept_negative", "accept_zero"}
	add(outlierMethod{"hidirogluBerthelot", append([]string{"exponent", "mdm"}, shared...), true, false, hidirogluBerthelot},
		"hbScore", "hbLower", "hbUpper")
	add(outlierMethod{"sigmaGap", append([]string{"sigma", "start_centile"}, shared...), true, false, sigmaGap})
	add(outlierMethod{"terror", []string{"limit", "nback", "transform", "fct", "model", "mean", "outliers", "frequency"}, false, true, terror},
		"terrorScore", "terrorForecast")
	return forms
}

// An outlierCall is a call of an outlier function that is being lowered.
type outlierCall struct {
	*lowering
	method outlierMethod
	// function is the name that was called, as it is declared.
	function string
	call     *callExpr
	scope    *scope
	grouping
	args    []fn.Expr
	options map[string]expr
}

func (l *lowering) callOutlier(m outlierMethod, function string, e *callExpr, s *scope) fn.Expr {
	c := &outlierCall{lowering: l, method: m, function: function, call: e, scope: s, options: l.options(e, m.options...)}
	var ok bool
	if c.grouping, ok = l.across(e, s, m.ordered); !ok {
		return fn.Null
	}
	if len(e.args) != 1 && (len(e.args) != 2 || !m.ratios) {
		takes := "one value"
		if m.ratios {
			takes += ", or a value and a denominator"
		}
		l.Errorf(e.span(), "%s takes %s; options have names, as in limit: 4", function, takes)
		return fn.Null
	}
	for _, arg := range e.args {
		c.args = append(c.args, l.expect(arg, l.value(arg, s), format.Number, function))
	}
	return m.lower(c)
}

// A judgement is a method applied to the groups of a frame. The calls that differ
// only in what they ask of it share one, for as long as no field is assigned.
type judgement struct {
	signature string
	fields    []fn.Expr

	// figures are what the method has added to the frame, for it to read.
	figures any
	// groups has a row for each group, whose first record is row.
	groups program.Rel
	row    fn.Expr
	// warning's condition is true for a group that was judged, and otherwise null.
	warning program.Check
}

// judge returns the figures that apply adds to the frame under some settings, and
// warns of the groups that it leaves out if the call is the test itself.
func judge[T any](c *outlierCall, settings any, apply func(j *judgement) T) T {
	s, signature := c.scope, fmt.Sprintf("%s %v %q %q", c.method.name, settings, c.labels, c.order.Name)
	for _, arg := range c.call.args {
		signature += fmt.Sprintf(" %q", oneLine(arg.span(), c.spellings))
	}
	var fields []fn.Expr
	for _, f := range s.dataset.Fields {
		fields = append(fields, f.Value)
	}
	i := slices.IndexFunc(s.judgements, func(j *judgement) bool { return j.signature == signature && slices.Equal(j.fields, fields) })
	if i < 0 {
		j := &judgement{signature: signature, fields: fields}
		j.figures = apply(j)
		j.warning.Fields = namedFields(s.dataset, c.call.args)
		i, s.judgements = len(s.judgements), append(s.judgements, j)
	}
	if c.function == c.method.name && s.unjudged != nil {
		s.unjudged(s.judgements[i])
	}
	return s.judgements[i].figures.(T)
}

// unjudged returns the function that warns, under a rule's name, of the groups that a judgement left out.
func (l *lowering) unjudged(r *program.Rule, log func() *program.Log) func(*judgement) {
	var warnings *program.Rule
	var reported []*judgement
	return func(j *judgement) {
		if slices.Contains(reported, j) {
			return
		}
		if reported = append(reported, j); warnings == nil {
			warnings = l.AddRule(&program.Rule{
				Step: l.step, Name: r.Name, Dataset: r.Dataset, Severity: program.Warning,
				Message: j.warning.Message, Condition: r.Condition, Unjudged: true,
			})
		}
		check, inspection := j.warning, l.Inspect(&program.Frame{Rel: j.groups}, j.row)
		check.Rule, check.Log = warnings, log()
		inspection.Check(check)
		inspection.Close()
	}
}
