package edittext

import (
	"strconv"
	"strings"
)

// Checks are rules on records, and the lookups that they use.
type Checks struct {
	Lookups []string
	Rules   []Rule
	names   Names
}

// A Rule is a condition on a record. With no Condition, it only says in an
// Info finding that something is not checked, so that nothing passes unseen.
type Rule struct {
	Name, Condition, Message string
	// Shown are the fields whose values a finding lists.
	Shown []string
	// OnDataset is set for a condition on all the records together.
	OnDataset bool
	// Informs is set if its findings are Info, and no errors.
	Informs bool
	// Line is where the outside definition has it, or 0.
	Line int
}

// Add adds a rule, under a plain name that no other has.
func (c *Checks) Add(r Rule) {
	r.Name = c.names.New(r.Name)
	c.Rules = append(c.Rules, r)
}

// Checks adds the clauses for some checks.
func (t *Translation) Checks(c Checks) {
	if t.Names("LOOKUP", c.Lookups); c.Rules == nil {
		return
	}
	t.Block("RULES", func() {
		for _, r := range c.Rules {
			t.rule(r)
		}
	})
}

func (t *Translation) rule(r Rule) {
	kind, message := "RECORD ", Quote(r.Message)
	if r.Condition == "" {
		r.OnDataset, r.Informs, r.Condition = true, true, "FALSE"
	}
	if r.Informs {
		message += ` SEVERITY "Info"`
	}
	if r.OnDataset {
		kind = "DATASET "
	}
	if r.Shown != nil {
		message += " (" + List(r.Shown, Name) + ")"
	}
	t.From(r.Line)
	t.Block(kind+Name(r.Name), func() {
		t.Linef("CONDITION %s;", r.Condition)
		t.Linef("ERRMSG %s;", message)
	})
	t.From(0)
}

// IfGiven returns a condition that also holds where a field is empty.
func IfGiven(field, condition string) string { return "isNull(" + Name(field) + ") OR " + condition }

// Names gives out plain names that differ in more than letter case. Its zero value is ready to use.
type Names struct{ taken map[string]bool }

// New returns a name that is as like the wanted one as it can be.
func (n *Names) New(wanted string) string {
	if n.taken == nil {
		n.taken = map[string]bool{}
	}
	name := Identifier(wanted)
	for i := 2; n.taken[strings.ToLower(name)]; i++ {
		name = Identifier(wanted) + "_" + strconv.Itoa(i)
	}
	n.taken[strings.ToLower(name)] = true
	return name
}
