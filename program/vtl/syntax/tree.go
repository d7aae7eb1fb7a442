// Package syntax parses VTL 2.2. It knows no names and no types.
package syntax

import (
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// A Script is the statements and definitions of any number of sources.
type Script struct {
	Statements   []*Statement
	Operators    []*Operator
	Rulesets     []*Ruleset
	Propagations []*Propagation
	// Mentioned counts how often each name, in small letters, is used as an operand.
	Mentioned map[string]int
}

// A Node is a part of a script.
type Node struct{ At program.Span }

// Span returns where n is written.
func (n Node) Span() program.Span { return n.At }

// An Expr is an expression at any level: scalar, component or dataset.
type Expr interface{ Span() program.Span }

// A Statement assigns a result.
type Statement struct {
	Name       *Name
	Persistent bool
	Value      Expr
	// MayCheck is set if Value has a validation operator or calls a user's operator.
	MayCheck bool
}

// A Name names anything. A component may be qualified by a dataset or an alias.
type Name struct {
	Node
	Text string
	// Exact is set for a quoted name, whose letter case matters.
	Exact bool
	Of    *Name
}

// Is reports whether n names something that is spelt so.
func (n *Name) Is(spelling string) bool {
	return n.Text == spelling || !n.Exact && strings.EqualFold(n.Text, spelling)
}

func (n *Name) String() string {
	if n.Of != nil {
		return n.Of.Text + "#" + n.Text
	}
	return n.Text
}

// A Literal is a constant.
type Literal struct {
	Node
	Kind  format.Kind
	Value format.Value
}

// A Call applies a built-in operator, infix or not. An omitted argument is nil.
type Call struct {
	Node
	Operator string
	Args     []Expr
	// Option is the keyword, if any, that is among the arguments.
	Option string
}

// A UserCall applies an operator that the script defines. An omitted argument is nil.
type UserCall struct {
	Node
	Name *Name
	Args []Expr
}

// Membership is Dataset#Component.
type Membership struct {
	Node
	Dataset   Expr
	Component *Name
}

// In tests whether a value is among Items, or in the named Set.
type In struct {
	Node
	Value   Expr
	Negated bool
	Items   []Expr
	Set     *Name
}

// A Conditional is if or case. It has one more result than conditions.
type Conditional struct {
	Node
	Conditions, Results []Expr
}

// A Cast converts a value.
type Cast struct {
	Node
	Value Expr
	To    *Type
	Mask  *Literal
}

// An Eval calls an external routine.
type Eval struct {
	Node
	Routine  *Name
	Args     []Expr
	Language *Literal
	Returns  *Type
}

// An Aggregate reduces groups. Operand is nil in count().
type Aggregate struct {
	Node
	Operator string
	Operand  Expr
	Grouping *Grouping
}

// A Grouping is group by, group except or group all. The last is Except with no Names.
// It is a partition too, where except all is the zero Grouping.
type Grouping struct {
	Except bool
	Names  []*Name
	// Time is a call of time_agg with no operand, or nil.
	Time   *Call
	Having Expr
}

// An Analytic computes over a window. Operand is nil in rank.
type Analytic struct {
	Node
	Operator        string
	Operand         Expr
	Offset, Default Expr
	Partition       *Grouping
	Order           []OrderItem
	Window          *Window
}

// An OrderItem is one key of order by.
type OrderItem struct {
	Name       *Name
	Descending bool
}

// A Window is the data points or the range around the current data point.
type Window struct {
	Node
	Range    bool
	From, To Limit
}

// A Limit is one end of a Window.
type Limit struct {
	// Direction is -1 for preceding, 1 for following and 0 for the current data point.
	Direction int
	// Distance is nil if the limit is unbounded.
	Distance Expr
}

// Clauses is Dataset[Clause].
type Clauses struct {
	Node
	Dataset Expr
	Clause  *Clause
}

// A Clause is one clause, in brackets or in a join.
type Clause struct {
	Node
	Keyword string
	// Value is the expression of filter and apply.
	Value Expr
	// Operands has the names that apply uses.
	Operands []*Name
	Items    []Item
	Grouping *Grouping
}

// An Item is one component of a Clause. In rename, Value is its new *Name.
type Item struct {
	Role  string
	Name  *Name
	Value Expr
}

// A Join is one of the four joins.
type Join struct {
	Node
	Operator string
	Operands []JoinOperand
	Using    []*Name
	Defaults []Item
	Clauses  []*Clause
}

// A JoinOperand is a dataset of a Join. Alias may be nil.
type JoinOperand struct {
	Value Expr
	Alias *Name
}

// A Check is the operator check.
type Check struct {
	Node
	Outcome
	Value, Imbalance Expr
	Output           string
}

// An Outcome is the errorcode and errorlevel of a rule. Each may be nil.
type Outcome struct{ Code, Level *Literal }

// A RulesetCall is check_datapoint, check_hierarchy or hierarchy.
type RulesetCall struct {
	Node
	Operator string
	Dataset  Expr
	Ruleset  *Name
	// Components are those after components or condition.
	Components          []*Name
	Rule                *Name
	Mode, Input, Output string
}

// A Ruleset is a datapoint ruleset or, if it has a Subject, a hierarchical one.
type Ruleset struct {
	Name      *Name
	OnDomains bool
	Variables []Variable
	Subject   *Name
	Rules     []*Rule
	// Operands has the names that its conditions use.
	Operands []*Name
}

// A Variable is one variable or value domain of a ruleset. Alias is Name if there is no other.
type Variable struct{ Name, Alias *Name }

// A Rule is a Condition on a data point, or a Relation between Left and the sum of Right.
type Rule struct {
	Node
	Outcome
	Name            *Name
	When, Condition Expr
	Left            *Name
	Relation        string
	Right           []Term
}

// A Term is one code item on the right of a hierarchical rule.
type Term struct {
	Code     *Name
	Negative bool
	When     Expr
}

// A Propagation says how values of a viral attribute combine.
type Propagation struct {
	Name, Subject *Name
	OnDomain      bool
	Aggregate     string
	Cases         []PropagationCase
	Else          *Literal
}

// A PropagationCase gives the result for a pair that has one value, or is two.
type PropagationCase struct {
	Values []*Literal
	Result *Literal
}

// An Operator is defined by the script.
type Operator struct {
	Name       *Name
	Parameters []Parameter
	Returns    *Type
	Body       Expr
	// HasFreeNames is set if Body has operands other than the parameters.
	HasFreeNames bool
}

// A Parameter is one parameter of an Operator.
type Parameter struct {
	Name    *Name
	Type    *Type
	Default Expr
}

// Form is the sort of thing that a Type describes.
type Form uint8

// The forms of type.
const (
	ScalarForm Form = iota
	ComponentForm
	DatasetForm
	SetForm
	RulesetForm
)

// A Type is a data type as written.
type Type struct {
	Node
	Form Form
	// Keyword is the basic type, the role or the sort of ruleset. A scalar type without one has a Domain.
	Keyword string
	Domain  *Name
	// Condition, Values and NotNull restrict a scalar type.
	Condition Expr
	Values    []Expr
	NotNull   bool
	// Element is the scalar type of a component or set, or nil.
	Element    *Type
	Components []ComponentType
	// Signature has the variables or value domains of a ruleset, those of a hierarchical one after its subject.
	Signature []*Name
}

// A ComponentType is a named component of a dataset type, or a number of them.
type ComponentType struct {
	Type *Type
	Name *Name
	// Count is "_", "_+" or "_*" if there is no Name.
	Count string
}
