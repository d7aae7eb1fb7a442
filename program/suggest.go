package program

import (
	"fmt"
	"iter"
	"strings"
)

// DidYouMean returns `; did you mean "X"?` for the candidate nearest to name, or
// "" if none is near.
func DidYouMean(name string, candidates iter.Seq[string]) string {
	typed := []rune(strings.ToLower(name))
	best, least := "", min((len(typed)+1)/3, 3)+1
	for candidate := range candidates {
		runes := []rune(strings.ToLower(candidate))
		if max(len(runes)-len(typed), len(typed)-len(runes)) > least {
			continue
		}
		if d := distance(typed, runes); d < least || d == least && candidate < best {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, above, row = above, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			row[j] = min(above[j], row[j-1], above[j-1]) + 1
			if a[i-1] == b[j-1] {
				row[j] = above[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
