package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// Lacks returns why the engine cannot carry out the operation of a call, or nil.
func (d *Dialect) Lacks(call *fn.Call) error {
	_, err := d.translate(call)
	return err
}

// translate returns a call with the same value, whose template is in this dialect.
func (d *Dialect) translate(call *fn.Call) (*fn.Call, error) {
	op := call.Op
	switch {
	case op.Go != nil && !d.native:
		return call, fmt.Errorf("%s runs in Go or JavaScript, which %s cannot call", op.Go.Title(), d.Title)
	case op.Go != nil:
		arguments := strings.ReplaceAll(String(op.Go.Name), "{", "{}")
		if len(call.Args) > 0 {
			arguments += ", {0...}"
		}
		return call.With(&fn.Op{SQL: GoDispatcher(call.Type().Kind) + "(" + arguments + ")"}, call.Args...), nil
	case d.native:
		return call, nil
	}
	if rewrite := d.rewrites[op.Name]; rewrite != nil {
		if rewritten := rewrite(call); rewritten != nil {
			return rewritten, nil
		}
		return call, fmt.Errorf("%s cannot compute %s", d.Title, op.Name)
	}
	t := &translation{dialect: d, call: call}
	sql, named := t.spell(op.Name, t.arguments("{0...}"))
	if !named {
		sql = t.template(op.SQL)
	} else if before, after, ok := strings.Cut(sql, "{usual}"); ok {
		sql = before + t.template(op.SQL) + after
	}
	switch {
	case t.lacking != "":
		return call, fmt.Errorf("%s has no %s", d.Title, t.lacking)
	case sql == op.SQL:
		return call, nil
	case op.Precedence != fn.Atomic:
		sql = "(" + sql + ")"
	}
	return call.With(&fn.Op{SQL: sql}, call.Args...), nil
}

// A translation turns the template of one call into another dialect.
type translation struct {
	dialect *Dialect
	call    *fn.Call
	// lacking is a function that the dialect does not list.
	lacking string
}

func (t *translation) template(sql string) string {
	var b strings.Builder
	for sql != "" {
		token := firstToken(sql)
		switch sql = sql[len(token):]; {
		case token[0] == '\'':
			token = t.dialect.Text(token[1 : len(token)-1])
		case token[0] == '(':
			token = "(" + t.template(token[1:len(token)-1]) + ")"
		case isWordByte(token[0]) && strings.HasPrefix(sql, "("):
			inside := firstToken(sql)
			sql, token = sql[len(inside):], t.function(token, inside[1:len(inside)-1])
		case token == strings.ToUpper(token) && t.dialect.spellings[token] != "":
			token = t.dialect.spellings[token]
		}
		b.WriteString(token)
	}
	return b.String()
}

func (t *translation) function(name, inside string) string {
	args := t.arguments(inside)
	if sql, ok := t.spell(name, args); ok {
		return sql
	}
	if name != "CAST" && !slices.Contains(t.dialect.alike, name) && t.lacking == "" {
		t.lacking = name
	}
	return name + "(" + strings.Join(args, ", ") + ")"
}

// arguments translates the arguments of a function, with a slot for each of the call's own.
func (t *translation) arguments(inside string) (args []string) {
	for inside != "" {
		end := 0
		for end < len(inside) && inside[end] != ',' {
			end += len(firstToken(inside[end:]))
		}
		if s, ok := onlySlot(inside[:end], len(t.call.Args)); ok {
			for i := s.first; i < s.end; i++ {
				args = append(args, "{"+strconv.Itoa(i)+"}")
			}
		} else {
			args = append(args, t.template(inside[:end]))
		}
		inside = strings.TrimPrefix(inside[end:], ", ")
	}
	return args
}

// spell puts arguments into the dialect's spelling of a function or operation, if it has one.
func (t *translation) spell(name string, args []string) (string, bool) {
	class := ""
	if len(args) > 0 {
		if s, ok := onlySlot(args[0], len(t.call.Args)); ok {
			class = classOf(t.call.Args[s.first].Type())
		}
	}
	spelling, ok := t.dialect.spelling(name, len(args), class)
	var b strings.Builder
	at := 0
	for s := range slots(spelling, len(args)) {
		b.WriteString(spelling[at:s.start])
		if at = s.stop; s.word != "" {
			b.WriteString(spelling[s.start:s.stop])
		}
		b.WriteString(join(args[s.first:s.end], s.separator, func(arg string) string {
			if len(firstToken(arg)) == len(arg) || s.separator == ", " && isEnclosed(spelling[:s.start], spelling[s.stop:]) {
				return arg
			}
			return "(" + arg + ")"
		}))
	}
	return b.String() + spelling[at:], ok
}

// spelling returns the first that there is of "name/2" for a call with two
// arguments, "name/float" for one whose first is of that class, and "name".
func (d *Dialect) spelling(name string, arguments int, class string) (string, bool) {
	for _, key := range []string{name + "/" + strconv.Itoa(arguments), name + "/" + class, name} {
		if spelling, ok := d.spellings[key]; ok {
			return spelling, true
		}
	}
	return "", false
}

func classOf(t format.Type) string {
	switch {
	case t.List:
		return "list"
	case t.IsApproximate():
		return "float"
	case t.IsExact():
		return "exact"
	case t.Kind == format.Date:
		return "date"
	case t.Kind == format.Boolean || t.Kind == format.Null:
		return "boolean"
	}
	return "text"
}

// onlySlot returns the slot for arguments that is the whole of sql, if there is one.
func onlySlot(sql string, n int) (slot, bool) {
	for s := range slots(sql, n) {
		return s, s.start == 0 && s.stop == len(sql) && s.word == ""
	}
	return slot{}, false
}

// firstToken returns the word, string, slot, bracketed part or single character that starts a template.
func firstToken(sql string) string {
	end := 1
	switch first := sql[0]; {
	case first == '\'':
		end += strings.IndexByte(sql[1:], '\'') + 1
	case first == '{':
		end += strings.IndexByte(sql, '}')
	case first == '(':
		for sql[end] != ')' {
			end += len(firstToken(sql[end:]))
		}
		end++
	case isWordByte(first):
		for end < len(sql) && isWordByte(sql[end]) {
			end++
		}
	}
	return sql[:end]
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
