package sqlgen

import (
	"sync"
	"unicode"

	fn "github.com/editgo/edit-go/functions"
)

// recasing returns the rewrite of upper or lower. The template gets the string, the letters
// that change, and what each becomes, since an engine's own change of case depends on its locale.
func recasing(template string, to func(rune) rune) func(*fn.Call) *fn.Call {
	op := &fn.Op{SQL: template}
	letters := sync.OnceValues(func() (before, after fn.Expr) {
		var old, changed []rune
		for _, cased := range unicode.CaseRanges {
			for r := rune(cased.Lo); r <= rune(cased.Hi); r++ {
				if to(r) != r {
					old, changed = append(old, r), append(changed, to(r))
				}
			}
		}
		if to('a') == 'A' { // Unicode gives this capital only one way, and DuckDB both
			old, changed = append(old, 'ß'), append(changed, 'ẞ')
		}
		return fn.Str(string(old)), fn.Str(string(changed))
	})
	return func(call *fn.Call) *fn.Call {
		before, after := letters()
		return call.With(op, call.Args[0], before, after)
	}
}
