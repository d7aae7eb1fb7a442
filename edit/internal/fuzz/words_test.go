package fuzz

import (
	"crypto/sha256"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// word matches a token of any of the languages, with the blanks after it.
var word = regexp.MustCompile(`(?s)(?:[\pL_][\pL\d_]*|\d+(?:\.\d+)?|"[^"\n]{0,40}"|'[^'\n+:]{0,40}'|:=|<-|<>|[<>]=|.)\s*`)

// extremes are values at which arithmetic and sizes go wrong.
var extremes = []string{
	"0", "1", "-1", "39", "400", "65536", "2147483648", "9223372036854775807", "-9223372036854775808", "1e308", "1e-400", "0.0",
	strings.Repeat("9", 38), "0." + strings.Repeat("0", 37) + "1", `""`, "''", "null", "true", "[]", "{}",
}

// A vocabulary has the words of a language, by their class. Changing whole words
// gets past a parser far more often than changing bytes does.
type vocabulary map[byte][]string

func vocabularyOf(texts []string) vocabulary {
	v := vocabulary{}
	for _, text := range texts {
		for _, w := range word.FindAllString(text, -1) {
			v[classOf(w)] = append(v[classOf(w)], w)
		}
	}
	for class, words := range v {
		slices.Sort(words)
		v[class] = slices.Compact(words)
	}
	return v
}

func classOf(w string) byte {
	switch c := w[0]; {
	case c >= '0' && c <= '9':
		return '0'
	case c|0x20 >= 'a' && c|0x20 <= 'z':
		return 'a'
	case strings.IndexByte(`"'(){}[],;`, c) >= 0:
		return c
	}
	return '+'
}

// reword changes a few words of a text, as chosen by the dice. No dice, no change.
func (v vocabulary) reword(text string, dice []byte) string {
	if len(dice) == 0 {
		return text
	}
	random, words := rand.New(rand.NewChaCha8(sha256.Sum256(dice))), word.FindAllString(text, -1)
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for n := 1 + random.IntN(2); n > 0 && len(words) > 0; n-- {
		at := random.IntN(len(words))
		for tries := 0; tries < 2 && !strings.Contains(`a0"'`, string(classOf(words[at]))); tries++ {
			at = random.IntN(len(words))
		}
		end, class := min(at+1+random.IntN(8), len(words)), classOf(words[at])
		switch way := random.IntN(10); {
		case way < 3:
			words[at] = pick(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return classOf(w) != class }))
		case way < 6 && v[class] != nil:
			words[at] = pick(v[class])
		case way < 8 && class == '"':
			words[at] = strconv.Quote(pick(extremes)) + " "
		case way < 8:
			words[at] = pick(extremes) + words[at][len(strings.TrimRight(words[at], " \t\n")):]
		case way < 9:
			words = slices.Delete(words, at, end)
		default:
			words = slices.Insert(words, at, slices.Clone(words[at:end])...)
		}
	}
	return strings.Join(words, "")
}
