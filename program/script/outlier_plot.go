package script

import (
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// plotted returns the Outlier of a plot, which it completes and gives to the rule if that has none yet.
func (c *outlierCall) plotted(p program.Plot) fn.Expr {
	s := c.scope
	if s.rule == nil || s.rule.Plot != nil {
		return p.Outlier
	}
	args := make([]string, len(c.call.args))
	for i, arg := range c.call.args {
		args[i] = oneLine(arg.span(), nil)
	}
	if p.Measure == "" {
		p.Measure = strings.Join(args, " / ")
	} else {
		p.Measure += "(" + strings.Join(args, ", ") + ")"
	}
	if p.Keys == nil {
		p.Keys = c.keys
	}
	d := s.dataset
	p.Rel, p.KeyText = s.frame.Rel, c.keyText(c.keys)
	p.Row, p.RecordKeys, p.Order = d.Row, d.KeyText(d.Keys), d.Order
	s.rule.Plot = &p
	return p.Outlier
}

// bounded returns a plot of values, with the bounds on the sides that are tested.
func bounded(z, lower, upper fn.Expr, side string) program.Plot {
	switch side {
	case "LEFT":
		upper = fn.Null
	case "RIGHT":
		lower = fn.Null
	}
	return program.Plot{Value: z, Lower: lower, Upper: upper, Forecast: fn.Null}
}
