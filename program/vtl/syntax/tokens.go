package syntax

import (
	"regexp"
	"strings"

	"github.com/editgo/edit-go/program/scan"
)

var tokens = &scan.Syntax{
	Symbols: strings.Fields(":= <- <= >= <> || ( ) [ ] { } , ; : . # + - * / = < > ~"),
	// The shared scanner sees quotes only to report those that never close.
	StringQuotes: `"`, NameQuotes: "'",
	Own: func(text string) (scan.Token, int, string) {
		token, size := scanToken(text)
		return token, size, ""
	},
}

// reserved has the words that are names only in quotes or in other letter case.
var reserved = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`_ abs aggr aggregate all all_measures always_null always_zero and any apply as
		asc attribute avg between boolean by calc case cast ceil check check_datapoint check_hierarchy component
		components computed condition count cross_join current current_date customPivot damerau_levenshtein data
		datapoint datapoint_on_valuedomains datapoint_on_variables dataset dataset_priority date dateadd datediff
		dayofmonth dayofyear daytomonth daytoyear default define desc diff drop duration else end errorcode errorlevel
		eval except exists_in exp false fill_time_series filter first first_value float floor flow_to_stock following
		from full_join getmonth getyear group hamming having hierarchical hierarchical_on_valuedomains
		hierarchical_on_variables hierarchy identifier if imbalance in indexof inner_join input instr integer intersect
		invalid is isnull jaro_winkler keep key lag language last last_value lead left_join length levenshtein list ln
		log lower ltrim match_characters max measure median merge min mod monthtoday non_null non_zero not not_in null
		number nvl on operator or order output over partial_null partial_zero partition period_indicator pivot point
		points power preceding propagation random range rank ratio_to_report rename replace returns round rows rtrim
		rule rule_priority ruleset scalar set setdiff single sqrt stddev_pop stddev_samp stock_to_flow string
		string_distance structure sub substr sum symdiff then time time_agg time_period timeshift to trim true trunc
		type unbounded union unpivot upper using Value valuedomain var_pop var_samp variable viral when with xor
		yeartoday`) {
		words[word] = true
	}
	return words
}()

// scanToken scans words, numbers and quotes. A keyword is a symbol, since it is
// reserved and its letter case matters; a name is a QuotedName or a Word.
func scanToken(text string) (scan.Token, int) {
	switch c := text[0]; {
	case isLetter(c):
		word := text[:run(text, isNamePart)]
		if reserved[word] {
			return scan.Token{Kind: scan.Symbol, Text: word}, len(word)
		}
		return scan.Token{Kind: scan.Word, Text: word}, len(word)
	case isDigit(c):
		size := run(text, isDigit)
		if rest, ok := strings.CutPrefix(text[size:], "."); ok && run(rest, isDigit) > 0 {
			size += 1 + run(rest, isDigit)
		}
		return scan.Token{Kind: scan.Number, Text: text[:size]}, size
	case c == '.':
		return scan.Token{Kind: scan.Symbol, Text: "."}, 1
	case c == '"':
		if inside, _, closed := strings.Cut(text[1:], `"`); closed {
			return scan.Token{Kind: scan.String, Text: inside}, len(inside) + 2
		}
	case c == '\'':
		if quoted := quotedName.FindString(text); quoted != "" {
			return scan.Token{Kind: scan.QuotedName, Text: strings.ReplaceAll(quoted[1:len(quoted)-1], `\'`, "'")}, len(quoted)
		}
	}
	return scan.Token{}, 0
}

var (
	quotedName = regexp.MustCompile(`^'(\\'|[^'])*'`)
	// sdmxReference is what follows the agency in AGENCY:ID(1.0):ITEM.
	sdmxReference = regexp.MustCompile(`^:[A-Za-z_][\w.]*(\((\d+(\.\d+)*(\.[_+*~])?|[_+*~])\))?(:[\w.]+)?`)
)

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }
func isNamePart(c byte) bool { return isLetter(c) || isDigit(c) || c == '.' }

// run returns how many bytes at the start of text are in a class.
func run(text string, in func(byte) bool) int {
	n := 0
	for n < len(text) && in(text[n]) {
		n++
	}
	return n
}
