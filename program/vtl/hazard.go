package vtl

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// SQL cannot name an expression that may stop the run, so it repeats it wherever
// it is used, and nested ones would grow exponentially. Operators therefore work
// on harmless values, and all the hazards of an expression are tested once, around it.

// A hazard ends the run with a message where a test is true.
type hazard struct {
	at      syntax.Expr
	test    fn.Expr
	message []fn.Expr
}

// maxHazards bounds those of an expression, which double where a value is used in two branches.
const maxHazards = 1000

type hazards []*hazard

// A hazardous is a value that can be computed for any row, and means something only where no hazard applies.
type hazardous struct {
	harmless fn.Expr
	hazards  hazards
}

// defuse returns the harmless part of x, and adds its hazards to those found.
func (l *lowering) defuse(x fn.Expr, found *hazards) fn.Expr {
	parts, ok := l.parted[x]
	if !ok {
		return x
	}
	for _, h := range parts.hazards {
		if !slices.Contains(*found, h) {
			*found = append(*found, h)
		}
	}
	return parts.harmless
}

// defuseWhere is defuse for an expression that counts only where a test is true.
func (l *lowering) defuseWhere(x, test fn.Expr, found *hazards) fn.Expr {
	if test == fn.True {
		return l.defuse(x, found)
	}
	var own hazards
	x = l.defuse(x, &own)
	for _, h := range own {
		if both := fn.And(test, h.test); both != fn.False {
			*found = append(*found, &hazard{h.at, both, h.message})
		}
	}
	return x
}

// arm returns x, but ends the run at the first of the hazards that applies.
func (l *lowering) arm(x fn.Expr, found hazards) fn.Expr {
	if x = l.defuse(x, &found); len(found) == 0 {
		return x
	} else if len(found) > maxHazards {
		l.fail(found[maxHazards].at, "its expression is over the limit of %d operations that may stop the run, counted for each branch", maxHazards)
	}
	stops := make([]fn.When, len(found))
	for i, h := range found {
		stops[i] = fn.When{Test: h.test, Then: fn.Stop(x.Type(), h.message...)}
	}
	armed := fn.Case(x, stops...)
	if armed != x {
		l.parted[armed] = hazardous{x, found}
	}
	return armed
}

// warn adds a hazard to those found. Analysis reports it if it is sure to apply.
func (l *lowering) warn(found *hazards, at syntax.Expr, bad fn.Expr, message string, details ...fn.Expr) {
	if bad == fn.False || fn.IsNullLiteral(bad) {
		return
	}
	if bad == fn.True && l.current.branches == 0 && !l.HasData() {
		text, _ := fn.ValueOf[string](fn.Concat(details...))
		l.fail(at, "%s%s", message, text)
	}
	*found = append(*found, &hazard{at, bad, append([]fn.Expr{fn.Str(at.Span().String() + ": " + message)}, details...)})
}

// guard returns x, but ends the run where bad is true.
func (l *lowering) guard(at syntax.Expr, x, bad fn.Expr, message string, details ...fn.Expr) fn.Expr {
	var found hazards
	x = l.defuse(x, &found)
	l.warn(&found, at, bad, message, details...)
	return l.arm(x, found)
}
