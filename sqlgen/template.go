package sqlgen

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	fn "github.com/editgo/edit-go/functions"
)

// A fragment is the SQL of an expression.
type fragment struct {
	sql        string
	precedence fn.Precedence
	// layer is how many SELECTs must come before it, to define the names that it uses.
	layer int
}

// A slot is a place in a template for the arguments from first up to end, or for what a word stands for.
type slot struct {
	start, stop int // in the template
	first, end  int
	separator   string
	word        string
}

// slots returns the slots of a template that is applied to n arguments. fn.Op describes them.
func slots(template string, n int) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		for at := 0; ; {
			open := strings.IndexByte(template[at:], '{')
			if open < 0 {
				return
			}
			s := slot{start: at + open}
			s.stop = s.start + strings.IndexByte(template[s.start:], '}') + 1
			inside, separator, rest := strings.Cut(template[s.start+1:s.stop-1], "...")
			if inside == "" || inside[0] > '9' {
				s.word = cmp.Or(inside, "{")
			} else {
				s.first, _ = strconv.Atoi(inside)
				if s.end, s.separator = s.first+1, cmp.Or(separator, ", "); rest {
					s.end = n
				}
			}
			if at = s.stop; !yield(s) {
				return
			}
		}
	}
}

// fill puts the arguments of a call into its template. over is the clause of the window that it is computed over, if any.
func (d *Dialect) fill(call *fn.Call, args []fragment, over string) fragment {
	template, op := call.Op.SQL, call.Op
	if template == "{0}" {
		return args[0]
	}
	if over != "" && !strings.Contains(template, "{over}") {
		template += "{over}"
	}
	var b strings.Builder
	result, at := fragment{precedence: op.Precedence}, 0
	for s := range slots(template, len(args)) {
		b.WriteString(template[at:s.start])
		switch at = s.stop; s.word {
		case "type":
			b.WriteString(d.Type(call.Type()))
		case "digits":
			b.WriteString(strconv.Itoa(call.Type().WholeDigits()))
		case "over":
			b.WriteString(over)
		default:
			b.WriteString(s.word)
		}
		enclosed := s.separator == ", " && isEnclosed(template[:s.start], template[s.stop:])
		for i, arg := range args[s.first:s.end] {
			if i > 0 {
				b.WriteString(s.separator)
			}
			wrap(&b, arg.sql)
			if !enclosed && needsBrackets(arg.precedence, op.Precedence, s.start+i == 0) {
				arg.sql = "(" + arg.sql + ")"
			}
			b.WriteString(arg.sql)
			result.layer = max(result.layer, arg.layer)
		}
	}
	result.sql = b.String() + template[at:]
	return result
}

// wrap starts a new line between two parts of an expression, if the next would make this one long.
func wrap(b *strings.Builder, next string) {
	const width = 100
	sql := b.String()
	next, _, _ = strings.Cut(next, "\n")
	if line := len(sql) - strings.LastIndexByte(sql, '\n'); line > width/3 && line+len(next) > width && strings.HasSuffix(sql, " ") {
		b.WriteString("\n    ")
	}
}

// isEnclosed reports whether the text around a slot ends any expression in it.
func isEnclosed(before, after string) bool {
	opens := func(s string) bool { return strings.HasSuffix(before, s) }
	closes := func(s string) bool { return strings.HasPrefix(after, s) }
	return slices.ContainsFunc([]string{"(", "[", ", ", "CASE ", "WHEN ", "THEN ", "ELSE ", "WHERE "}, opens) &&
		slices.ContainsFunc([]string{")", "]", ",", " WHEN ", " THEN ", " ELSE ", " END", " AS "}, closes)
}

func needsBrackets(inner, outer fn.Precedence, leftmost bool) bool {
	leftToRight := leftmost && (outer == fn.Additive || outer == fn.Multiplicative)
	return inner != fn.Atomic && (outer == fn.Atomic || inner < outer || inner == outer && !leftToRight)
}
