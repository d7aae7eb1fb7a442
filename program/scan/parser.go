package scan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/editgo/edit-go/program"
)

const (
	// MaxNesting is how deeply expressions may be nested.
	MaxNesting = 200
	// MaxChain is how many operators may be applied one after another, as in a + b + c.
	MaxChain = 10_000
)

// A Parser steps through tokens. A syntax error abandons the production that it
// is in, up to the nearest Try.
type Parser struct {
	*program.Reporter
	tokens []Token
	at     int
	depth  int
	// chained is the most operators that follow one another in what the present chain has so far.
	chained int
}

// abandoned is what a syntax error panics with. It never leaves Try.
type abandoned struct{}

// NewParser returns a parser at the first token of a source.
func NewParser(syntax *Syntax, source *program.Source, reporter *program.Reporter) *Parser {
	return &Parser{Reporter: reporter, tokens: syntax.Tokens(source, reporter)}
}

// Peek returns the token n places after the next, without taking any.
func (p *Parser) Peek(n int) Token { return p.tokens[min(p.at+n, len(p.tokens)-1)] }

// Next takes the next token.
func (p *Parser) Next() Token {
	token := p.Peek(0)
	if token.Kind != EOF {
		p.at++
	}
	return token
}

// Last returns the token taken last.
func (p *Parser) Last() Token { return p.tokens[max(p.at-1, 0)] }

// AtEnd reports whether there is nothing more to parse.
func (p *Parser) AtEnd() bool { return p.Peek(0).Kind == EOF || p.Full() }

// At reports whether the next token is one of the given keywords or symbols.
func (p *Parser) At(texts ...string) bool { return slices.ContainsFunc(texts, p.Peek(0).Is) }

// Accept takes the next token if it is the given keyword or symbol.
func (p *Parser) Accept(text string) bool {
	ok := p.Peek(0).Is(text)
	if ok {
		p.at++
	}
	return ok
}

// Expect takes one of the given keywords or symbols, and returns it as spelt there.
func (p *Parser) Expect(texts ...string) string {
	for _, text := range texts {
		if p.Accept(text) {
			return text
		}
	}
	wanted, hint := quote(texts[len(texts)-1]), ""
	if len(texts) > 1 {
		wanted = strings.Join(texts[:len(texts)-1], ", ") + " or " + texts[len(texts)-1]
	}
	if next := p.Peek(0); next.Kind == Word {
		hint = program.DidYouMean(next.Text, slices.Values(texts))
	}
	p.unexpected(wanted, hint)
	return ""
}

// Take takes a token of the given kind; what names it in the message if there is none.
func (p *Parser) Take(kind Kind, what string) Token {
	if p.Peek(0).Kind != kind {
		p.Unexpected(what)
	}
	return p.Next()
}

// Name takes a name.
func (p *Parser) Name(what string) Token {
	if !p.Peek(0).IsName() || p.Peek(0).Text == "" {
		p.Unexpected(what)
	}
	return p.Next()
}

// Unexpected fails because the next token is not what was wanted.
func (p *Parser) Unexpected(wanted string) { p.unexpected(wanted, "") }

func (p *Parser) unexpected(wanted, hint string) {
	switch next := p.Peek(0); next.Kind {
	case Invalid:
		p.Abandon()
	case EOF:
		p.Fail(next.Span, "expected %s, but the file ends", wanted)
	default:
		p.Fail(next.Span, "expected %s, not %s%s", wanted, quote(next.Span.Text()), hint)
	}
}

// Fail reports a syntax error and abandons the production.
func (p *Parser) Fail(at program.Span, message string, args ...any) {
	p.SyntaxErrorf(at, message, args...)
	p.Abandon()
}

// Abandon leaves the production, after an error that is already reported.
func (p *Parser) Abandon() { panic(abandoned{}) }

// Try runs a production, and reports whether it finished.
func (p *Parser) Try(production func()) (ok bool) {
	defer func(depth, chained int) {
		p.depth, p.chained = depth, chained
		if r := recover(); r != nil && r != (abandoned{}) {
			panic(r)
		}
	}(p.depth, p.chained)
	production()
	return true
}

// Nest enters one level of nesting, until the returned function or the end of Try.
func (p *Parser) Nest() (leave func()) {
	outer := p.depth
	if p.depth++; p.depth > MaxNesting {
		p.Fail(p.Peek(0).Span, "this is nested more than %d deep", MaxNesting)
	}
	return func() { p.depth = outer }
}

// StartChain comes before the first operand of a production that repeats an operator. Its result is for EndChain.
// Such a production does not nest, but each later stage recurses once for every operator.
func (p *Parser) StartChain() (outer int) {
	outer, p.chained = p.chained, 0
	return outer
}

// Link counts an operator of the present chain.
func (p *Parser) Link() {
	if p.chained++; p.chained > MaxChain {
		p.Fail(p.Last().Span, "this chain is over the limit of %d operators", MaxChain)
	}
}

// EndChain comes after the last operand.
func (p *Parser) EndChain(outer int) { p.chained = max(p.chained, outer) }

// List parses one or more items with commas between them.
func List[T any](p *Parser, item func() T) []T {
	items := []T{item()}
	for p.Accept(",") {
		items = append(items, item())
	}
	return items
}

func quote(text string) string {
	if strings.Contains(text, `"`) {
		return fmt.Sprintf("%.40s", text)
	}
	return strconv.Quote(fmt.Sprintf("%.40s", text))
}
