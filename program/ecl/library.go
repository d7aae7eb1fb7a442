package ecl

import (
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/hpcc"
)

// standardLibrary returns the part of Std at a path.
func standardLibrary(l *lowering, path string) module {
	return func(name token) value {
		switch path := path + "." + name.Text; upper(path) {
		case "STD.STR":
			return standardLibrary(l, path)
		case "STD.STR.FIND":
			return builtIn((*lowering).find)
		case "STD.STR.GETNTHWORD":
			return builtIn((*lowering).nthWord)
		case "STD.STR.FINDREPLACE":
			return builtIn((*lowering).findReplace)
		case "STD.STR.TOUPPERCASE":
			return caseChange(hpcc.Upper)
		case "STD.STR.TOLOWERCASE":
			return caseChange(hpcc.Lower)
		default:
			if strings.Count(path, ".") == 1 {
				return standardLibrary(l, path) // importing it is harmless
			}
			l.refuse(name.Span, path)
			return nil
		}
	}
}

func (l *lowering) find(e *callExpr, in *scope) value {
	args, n := l.arguments(e, 2, 3), fn.Int(1)
	if len(args) == 3 {
		n = l.whole(args[2], in)
	}
	return count(hpcc.Find(l.text(args[0], in).expr, l.text(args[1], in).expr, n))
}

func (l *lowering) nthWord(e *callExpr, in *scope) value {
	args := l.arguments(e, 2, 2)
	return scalar{typ: stringType, expr: hpcc.Word(l.text(args[0], in).expr, l.whole(args[1], in)), trimmed: true}
}

func (l *lowering) findReplace(e *callExpr, in *scope) value {
	args := l.arguments(e, 3, 3)
	return text(hpcc.Replace(l.text(args[0], in).expr, l.text(args[1], in).expr, l.text(args[2], in).expr))
}

func caseChange(change func(fn.Expr) fn.Expr) builtIn {
	return func(l *lowering, e *callExpr, in *scope) value {
		s := l.anyString(l.arguments(e, 1, 1)[0], in)
		return s.with(change(s.expr))
	}
}
