package ecl

import (
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

type token = scan.Token

// An expr is any expression: types, records, datasets and actions are expressions too.
type expr interface{ span() program.Span }

// A node is the place of an expression.
type node struct{ at program.Span }

func (n node) span() program.Span { return n.at }

type (
	// A leafExpr is a name or a constant.
	leafExpr struct {
		node
		token
	}
	// A selectExpr is of.name.
	selectExpr struct {
		node
		of   expr
		name token
	}
	// A callExpr calls a function or filters a dataset. An argument that is left out is nil.
	callExpr struct {
		node
		callee expr
		args   []expr
	}
	// An indexExpr is of[first], or of[first..last] in which either may be nil.
	indexExpr struct {
		node
		of, first, last expr
		isRange         bool
	}
	// A prefixExpr is a sign, NOT or SET OF.
	prefixExpr struct {
		node
		operator string
		operand  expr
	}
	binaryExpr struct {
		node
		operator    string
		left, right expr
	}
	castExpr struct {
		node
		typ, operand expr
	}
	setExpr struct {
		node
		items []expr
	}
	// A recordExpr is a record or, in an inline dataset, the values of a row.
	recordExpr struct {
		node
		members []member
	}
	// A blockExpr is the FUNCTION, MODULE or TRANSFORM of a definition, or an inline TRANSFORM.
	blockExpr struct {
		node
		keyword    string
		statements []statement
		// result is what a FUNCTION returns, or the record of an inline TRANSFORM.
		result expr
		skips  []expr
	}
)

// A member is a field of a record, or a parameter. Any of its parts may be missing.
type member struct {
	typ   expr
	name  token
	value expr
}

// A statement is a definition, an assignment in a TRANSFORM, an import or an action.
type statement struct {
	member
	kind statementKind
	// visibility is "EXPORT", "SHARED" or "".
	visibility  string
	params      []member
	isFunction  bool
	persist     *callExpr
	independent bool
	// at is a definition up to any PERSIST. It is zero for an import.
	at program.Span
}

type statementKind uint8

const (
	defines statementKind = iota
	// assigns sets SELF.name or, with no name, the rest of SELF.
	assigns
	acts
)

// keyword returns the word that e is, in capitals, or that it calls; otherwise "".
func keyword(e expr) string {
	if call, ok := e.(*callExpr); ok {
		e = call.callee
	}
	if leaf, ok := e.(*leafExpr); ok && (leaf.Kind == scan.Word || leaf.Kind == scan.Symbol) {
		return upper(leaf.Text)
	}
	return ""
}

// bareWord is keyword for a word with no arguments.
func bareWord(e expr) string {
	if _, ok := e.(*leafExpr); ok {
		return keyword(e)
	}
	return ""
}

// argumentsOf returns the arguments of e if it is a call.
func argumentsOf(e expr) []expr {
	if call, ok := e.(*callExpr); ok {
		return call.args
	}
	return nil
}
