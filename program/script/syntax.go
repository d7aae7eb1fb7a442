package script

import (
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// The syntax tree. It knows no names or types.

type token = scan.Token

type definitions struct {
	formats   []*formatDecl
	programs  []*programDecl
	functions []*functionDecl
	lookups   []*lookupDecl
}

type formatDecl struct {
	name        token
	description string
	keys        []token
	layout      []layoutOption
	fields      []*fieldDecl
	closed      bool
	// rules hold for every input of the format, and may use the lookups.
	rules   []*ruleDecl
	lookups []token
}

type layoutOption struct {
	name   token
	values []string
}

type fieldDecl struct {
	name   token
	field  format.Field
	length *token
	across []token
}

// A variable is a parameter of a program or a function.
type variable struct {
	name token
	kind format.Kind
}

type functionDecl struct {
	name   token
	params []variable
	result format.Kind
	body   expr
	// source is set in place of body for a function in JavaScript.
	source *scriptSource
}

type programDecl struct {
	name          token
	inputs        []inputDecl
	parameters    []variable
	parameterSets []parameterSetDecl
	steps         []step
}

type inputDecl struct{ format, name token }

type parameterSetDecl struct {
	name   token
	values []parameterValue
}

type parameterValue struct {
	name  token
	value expr
}

// A step is a validation or a data operation.
type step struct {
	name   token
	action action
}

type action interface{ lower(l *lowering) }

type validation struct {
	input   token
	lookups []token
	errors  *token
	format  *token
	rules   []*ruleDecl
}

type ruleDecl struct {
	kind string // its keyword
	name token

	keys, transposed []token
	children         *childrenDecl
	script           *scriptDecl

	condition expr
	message   *messageDecl
	// A body of plain assignments has them in then, and no condition.
	then, otherwise []assignment
	branches        bool // it has THEN or ELSE, even if empty
}

func (r *ruleDecl) assigns() bool {
	return len(r.then)+len(r.otherwise) > 0 || r.script != nil && r.script.clean
}

// childrenDecl is CHILDREN name, or CHILDREN name IN tree (code, parent).
type childrenDecl struct {
	name token
	tree *treeDecl
}

type treeDecl struct{ dataset, code, parent token }

type messageDecl struct {
	text     string
	severity *token
	values   []expr
}

type assignment struct{ target, value expr }

type expr interface{ span() program.Span }

// place gives a node its span.
type place program.Span

func (p place) span() program.Span { return program.Span(p) }

type (
	literalExpr struct {
		place
		token token
	}
	nameExpr struct {
		place
		name token
	}
	// childExpr is children.FIELD.
	childExpr struct {
		place
		field token
	}
	// cellExpr is FIELD[…][…]. An index with no values is *.
	cellExpr struct {
		place
		field   token
		indexes [][]expr
	}
	callExpr struct {
		place
		name    token
		args    []expr
		options []callOption
		across  *acrossDecl
	}
	unaryExpr struct {
		place
		operator token
		operand  expr
	}
	// chainExpr is operands with operators of one precedence between them. A
	// long sum is then no deeper than a short one.
	chainExpr struct {
		place
		operands  []expr
		operators []token
	}
	bracketExpr struct {
		place
		inner expr
	}
)

// A callOption is "name: value" among the arguments of a call.
type callOption struct {
	name  token
	value expr
}

// acrossDecl is the BY and ORDER of a call. BY ALL has no keys.
type acrossDecl struct {
	place
	keys  []expr
	order *token
}

// operands returns the expressions directly inside e, but for indexes, options, BY and ORDER.
func operands(e expr) []expr {
	switch e := e.(type) {
	case *callExpr:
		return e.args
	case *unaryExpr:
		return []expr{e.operand}
	case *chainExpr:
		return e.operands
	case *bracketExpr:
		return []expr{e.inner}
	case *loweredExpr:
		return []expr{e.about}
	}
	return nil
}
