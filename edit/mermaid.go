package edit

import (
	"fmt"
	"strings"
	"unicode"
)

// Mermaid returns Graph as a Mermaid flowchart. A step labels its arrows, unless it has the name of what it computes.
func (p *Program) Mermaid() string {
	var nodes, arrows strings.Builder
	numbers := map[string]int{}
	node := func(name string) int {
		if numbers[name] == 0 {
			numbers[name] = len(numbers) + 1
			fmt.Fprintf(&nodes, "  n%d[%s]\n", numbers[name], mermaidText(name))
		}
		return numbers[name]
	}
	for _, edge := range p.edges {
		label := ""
		if edge.Step != edge.To && edge.Step != "" {
			label = "|" + mermaidText(edge.Step) + "|"
		}
		fmt.Fprintf(&arrows, "  n%d -->%s n%d\n", node(edge.From), label, node(edge.To))
	}
	return "flowchart LR\n" + nodes.String() + arrows.String()
}

// mermaidText quotes a name, with a code for each character that Mermaid could take for markup.
func mermaidText(name string) string {
	var b strings.Builder
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _.-", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return `"` + b.String() + `"`
}
