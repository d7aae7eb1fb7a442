package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xwb1989/sqlparser"

	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// sqlparser speaks MySQL and keeps no positions. So it is shown only keywords
// and punctuation: every name and constant goes to it as "t" and the number of
// its token, and standard forms that it lacks go as ones that it has.

var syntax = &scan.Syntax{
	Symbols:      []string{"||", "<>", "!=", "<=", ">=", "::", "<", ">", "=", "+", "-", "*", "/", "%", "(", ")", ",", ";", "."},
	StringQuotes: "'",
	NameQuotes:   "\"`",
	Own: func(text string) (token scan.Token, size int, mistake string) {
		if strings.HasPrefix(text, "--") {
			line, _, _ := strings.Cut(text, "\n")
			return token, len(line), ""
		}
		if strings.HasPrefix(text, "//") {
			return token, 2, `SQL has no "//": a comment starts with "--", and floor(a / b) divides whole numbers`
		}
		return token, 0, ""
	},
}

var (
	reserved = strings.Fields(`SELECT DISTINCT FROM WHERE HAVING UNION AS ON USING JOIN INNER OUTER CROSS NATURAL
		AND OR NOT IN IS LIKE BETWEEN EXISTS CASE WHEN THEN ELSE`)
	// These are keywords only after a value, and can name a field anywhere else.
	suffixes = strings.Fields("END ASC DESC LIMIT OFFSET ESCAPE LEFT RIGHT")
	// separators lists the keywords that part the arguments of some functions.
	separators = map[string][]string{
		"CAST": {"AS"}, "TRY_CAST": {"AS"}, "SUBSTRING": {"FROM", "FOR"}, "EXTRACT": {"FROM"}, "POSITION": {"IN"},
	}
)

// unreadable lists what follows a value in standard SQL and has no form in sqlparser.
var unreadable = []struct{ words, message string }{
	{"OVER", "OVER is not supported: group in a subquery and join it"},
	{"FULL JOIN", "FULL JOIN is not supported: use the MERGE operation, or a UNION of two outer joins"},
	{"FULL OUTER", "FULL JOIN is not supported: use the MERGE operation, or a UNION of two outer joins"},
	{"INTERSECT", "INTERSECT is not supported: use IN or EXISTS"},
	{"EXCEPT", "EXCEPT is not supported: use NOT EXISTS"},
	{"FILTER (", "FILTER is not supported: put a CASE inside the aggregate"},
	{"FETCH FIRST", "FETCH is not supported: use LIMIT"},
	{"ILIKE", "ILIKE is not supported: use lower(s) LIKE"},
	{"WITH ROLLUP", "ROLLUP is not supported: use the AGGREGATE operation with CUBE"},
	{"::", `"::" is not supported: use CAST(x AS type)`},
}

func parse(text string, locate func(program.Span) program.Span, reporter *program.Reporter) *Query {
	var scanned program.Reporter
	q := &Query{tokens: syntax.Tokens(&program.Source{Text: text}, &scanned)}
	for i := range q.tokens {
		q.tokens[i].Span = locate(q.tokens[i].Span)
	}
	if mistakes, ok := errors.AsType[program.Diagnostics](scanned.Err()); ok {
		first := slices.IndexFunc(q.tokens, func(t scan.Token) bool { return t.Kind == scan.Invalid })
		reporter.SyntaxErrorf(q.tokens[first].Span, "%s", mistakes[0].Message)
		return nil
	}
	t := &translator{tokens: q.tokens}
	if mistake := t.translate(); mistake != "" {
		reporter.SyntaxErrorf(q.tokens[t.at].Span, "%s", mistake)
		return nil
	}
	statement, err := sqlparser.Parse(t.text.String())
	if q.statement, _ = statement.(sqlparser.SelectStatement); err == nil && q.statement != nil {
		return q
	}
	at := t.culprit(err)
	reporter.SyntaxErrorf(q.tokens[at].Span, "%s", t.unexpected(at))
	return nil
}

// A translator writes tokens as text for sqlparser.
type translator struct {
	tokens []scan.Token
	at     int
	text   strings.Builder
	// ends has the length of text after each token.
	ends []int
	// calls has, for each open bracket, the word before it in capitals.
	calls      []string
	afterValue bool
	// tableEnds has the tokens that close a bracket after FROM or JOIN.
	tableEnds []int
	operators int
}

// translate stops at the first token that cannot be read, and says why.
func (t *translator) translate() (mistake string) {
	if !t.sees("SELECT") && !t.sees("(") && !t.sees("WITH") {
		return "a query starts with SELECT"
	}
	for t.tokens[t.at].Kind != scan.EOF {
		if mistake := t.refusal(); mistake != "" {
			return mistake
		}
		if t.seesOperator() {
			if t.operators++; t.operators > scan.MaxChain {
				return fmt.Sprintf("the query is over the limit of %d operators", scan.MaxChain)
			}
		}
		text, tokens, isValue := t.next()
		t.text.WriteString(text + " ")
		for range tokens {
			t.ends = append(t.ends, t.text.Len())
		}
		t.at, t.afterValue = t.at+tokens, isValue
	}
	return ""
}

// seesOperator reports whether the next token adds a level to sqlparser's tree. The sign of an item in a list is let off.
func (t *translator) seesOperator() bool {
	next := t.tokens[t.at]
	if next.Kind == scan.Symbol {
		return !strings.Contains("(),;.", next.Text) && !t.follows(",")
	}
	return slices.ContainsFunc([]string{"AND", "OR", "NOT", "IS", "CASE", "JOIN", "UNION"}, next.Is)
}

// sees reports whether the next tokens are the given words.
func (t *translator) sees(words string) bool {
	at := t.at
	for word := range strings.FieldsSeq(words) {
		if !t.tokens[at].Is(word) {
			return false
		}
		at++
	}
	return true
}

func (t *translator) follows(words ...string) bool {
	return t.at > 0 && slices.ContainsFunc(words, t.tokens[t.at-1].Is)
}

func (t *translator) refusal() string {
	switch next := t.tokens[t.at+1]; {
	case t.sees("WITH") && next.IsName() && (t.at == 0 || t.follows("(")):
		return "WITH is not supported: put the SELECT in FROM, in brackets, or in an SQL step of its own"
	case t.sees(";") && next.Kind != scan.EOF:
		return "there can be only one SELECT"
	case t.sees("(") && len(t.calls) == scan.MaxNesting-1:
		return fmt.Sprintf("this is nested more than %d deep", len(t.calls))
	case t.sees("ALL ( SELECT") && !t.follows("UNION", "SELECT") || t.sees("ANY ( SELECT") || t.sees("SOME ( SELECT"):
		return "ALL, ANY and SOME are not supported: use IN or EXISTS, or compare with min or max"
	case t.sees("INTERVAL") && next.Kind == scan.String:
		return "INTERVAL is not supported: add a number of days to a date"
	case t.sees("TRIM ( BOTH") || t.sees("TRIM ( LEADING") || t.sees("TRIM ( TRAILING"):
		return "TRIM with BOTH, LEADING or TRAILING is not supported: trim(s) takes the spaces off both ends"
	case t.sees("GROUPING SETS") || t.follows("BY", ",") && (t.sees("ROLLUP (") || t.sees("CUBE (")):
		return "GROUPING SETS, ROLLUP and CUBE are not supported: use the AGGREGATE operation with CUBE"
	}
	for _, form := range unreadable {
		if t.afterValue && t.sees(form.words) {
			return form.message
		}
	}
	return ""
}

// next returns the text for some tokens, and whether they end a value.
func (t *translator) next() (text string, tokens int, isValue bool) {
	token, name := t.tokens[t.at], placeholder(t.at)
	var call string
	if len(t.calls) > 0 {
		call = t.calls[len(t.calls)-1]
	}
	switch {
	case token.Kind == scan.Symbol:
		return t.symbol(token.Text), 1, token.Is(")")
	case t.sees("DOUBLE PRECISION") || t.sees("CHARACTER VARYING"):
		return name, 2, true
	case token.Kind != scan.Word || t.follows(".") || t.follows("AS") && !token.Is("SELECT") && !token.Is("FROM"):
		return name, 1, true
	case t.afterValue && slices.ContainsFunc(separators[call], token.Is):
		return ",", 1, false
	case t.sees("GROUP BY") || t.sees("ORDER BY") || t.sees("UNION ALL"):
		return token.Text + " " + t.tokens[t.at+1].Text, 2, false
	case t.sees("SELECT ALL"):
		return token.Text, 2, false
	case t.sees("IS NOT DISTINCT FROM"):
		return "regexp", 4, false
	case t.sees("IS DISTINCT FROM"):
		return "not regexp", 3, false
	case t.afterValue && (t.sees("NULLS FIRST") || t.sees("NULLS LAST")):
		return ", " + name, 2, true // a sort key of its own, which amends the one before
	case token.Is("DATE") && t.tokens[t.at+1].Kind == scan.String:
		return name + "(" + placeholder(t.at+1) + ")", 2, true
	case t.follows("IS") || t.follows("NOT") && t.at > 1 && t.tokens[t.at-2].Is("IS"):
		return t.test(token)
	case slices.ContainsFunc(reserved, token.Is):
		return token.Text, 1, false
	case (t.afterValue || t.follows("NATURAL")) && slices.ContainsFunc(suffixes, token.Is):
		return token.Text, 1, token.Is("END") || token.Is("ASC") || token.Is("DESC")
	}
	return name, 1, true
}

// test is next for a word after IS.
func (t *translator) test(token scan.Token) (text string, tokens int, isValue bool) {
	switch word := strings.ToUpper(token.Text); word {
	case "NOT", "NULL", "TRUE", "FALSE":
		return word, 1, word != "NOT"
	case "UNKNOWN":
		return "NULL", 1, true
	}
	return placeholder(t.at), 1, true
}

func (t *translator) symbol(text string) string {
	switch {
	case text == "(":
		t.calls = append(t.calls, strings.ToUpper(t.tokens[max(t.at-1, 0)].Text))
	case text == ")" && len(t.calls) > 0:
		last := len(t.calls) - 1
		if t.calls[last] == "FROM" || t.calls[last] == "JOIN" {
			t.tableEnds = append(t.tableEnds, t.at)
		}
		t.calls = t.calls[:last]
	case text == "||":
		return "|" // which binds as loosely
	}
	return text
}

// culprit returns the number of the token at which sqlparser gave up. Its error has only an offset, just past that token.
func (t *translator) culprit(err error) int {
	var offset int
	if err != nil {
		_, rest, _ := strings.Cut(err.Error(), "position ")
		_, _ = fmt.Sscan(rest, &offset) // with no offset, the first token takes the blame
	}
	at, _ := slices.BinarySearch(t.ends, offset)
	return at
}

// unexpected says what is wrong at the token where sqlparser gave up.
func (t *translator) unexpected(at int) string {
	switch token := t.tokens[at]; {
	case slices.Contains(t.tableEnds, at-1):
		return "a subquery in FROM needs a name, as in (SELECT …) AS t"
	case token.Is("OFFSET"):
		return "OFFSET needs a LIMIT before it"
	case token.Kind == scan.EOF:
		return "the query ends too early"
	default:
		return fmt.Sprintf("%.40s is not expected here", token.Span.Text())
	}
}
