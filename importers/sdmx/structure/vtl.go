package structure

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
)

// A scheme is a VTL artefact: transformations, rulesets, operators, mappings or personalised names.
type scheme struct {
	Artefact
	*element
}

func (s *Set) items(names ...string) (all []*element) {
	for _, scheme := range s.schemes {
		all = append(all, scheme.All(names...)...)
	}
	return all
}

// HasTransformations reports whether s has a VTL script of its own.
func (s *Set) HasTransformations() bool { return s.items("Transformation") != nil }

type (
	vtlDataset struct {
		Name       string         `json:"name"`
		Components []vtlComponent `json:"DataStructure"`
	}
	vtlComponent struct {
		Name     string      `json:"name"`
		Role     format.Role `json:"role"`
		Type     format.Kind `json:"type"`
		Nullable bool        `json:"nullable"`
		Across   []string    `json:"across,omitempty"`
	}
	vtlDomain struct {
		Name   string   `json:"name"`
		Type   string   `json:"type"`
		Values []string `json:"setlist"`
	}
)

// VTLStructures returns, as VTL's JSON, a dataset for each dataflow and
// structure under its id or alias, and a value domain for each code list.
func (s *Set) VTLStructures() ([]byte, error) {
	var file struct {
		Datasets []vtlDataset `json:"datasets"`
		Domains  []vtlDomain  `json:"value_domains"`
	}
	taken := map[string]bool{}
	addDataset := func(name string, d *DataStructure) {
		if d != nil && !taken[name] {
			taken[name], file.Datasets = true, append(file.Datasets, vtlDataset{name, s.vtlComponents(d)})
		}
	}
	for _, mapping := range s.items("VtlMapping") {
		to := mapping.First("ToVtlMapping")
		if method := cmp.Or(to.Get("method"), "Basic"); method != "Basic" || to.First("ToVtlSubSpace") != nil {
			return nil, mapping.Errorf("the mapping %s is not supported: only the Basic method is, on a whole dataflow", mapping.Get("id"))
		}
		if flow := find(s.Dataflows, referenceIn(mapping.First("Dataflow")).Reference); flow != nil {
			addDataset(mapping.Get("alias"), find(s.Structures, flow.Structure))
		}
	}
	for _, flow := range s.Dataflows {
		addDataset(flow.ID, find(s.Structures, flow.Structure))
	}
	for _, d := range s.Structures {
		addDataset(d.ID, d)
	}
	for _, list := range s.completeCodelists() {
		// An id that several lists share names none of them.
		domain := vtlDomain{Name: list.ID, Type: format.String.String()}
		if slices.ContainsFunc(s.Codelists, func(other *Codelist) bool { return other != list && other.ID == list.ID }) {
			domain.Name = list.String()
		}
		for _, code := range list.Codes {
			domain.Values = append(domain.Values, code.ID)
		}
		file.Domains = append(file.Domains, domain)
	}
	return json.MarshalIndent(file, "", " ")
}

func (s *Set) vtlComponents(d *DataStructure) (components []vtlComponent) {
	for _, c := range d.Components {
		c, _ = s.resolve(c)
		components = append(components, vtlComponent{c.ID, c.Role, c.kind(), c.Role != format.Identifier, c.Across})
	}
	return components
}

// VTLScript returns the operators, rulesets and transformations of s as one script, or "".
func (s *Set) VTLScript() string {
	var b strings.Builder
	add := func(text string) { b.WriteString(strings.TrimSuffix(s.renamed(text), ";") + "\n;\n") }
	for _, item := range s.items("UserDefinedOperator", "Ruleset") {
		add(item.First("OperatorDefinition", "RulesetDefinition").Text())
	}
	for _, t := range s.items("Transformation") {
		assignment := ":="
		if isTrue(t.Get("isPersistent")) {
			assignment = "<-"
		}
		add(fmt.Sprintf("%s %s %s", t.First("Result").Text(), assignment, t.First("Expression").Text()))
	}
	return b.String()
}

// renamed returns VTL text with the ids of artefacts for their URNs and
// aliases, and the standard's names for personalised ones.
func (s *Set) renamed(text string) string {
	names := map[string]string{}
	for _, flow := range s.Dataflows {
		names[flow.String()], names[flow.Agency+":"+flow.ID] = "'"+flow.ID+"'", "'"+flow.ID+"'"
	}
	for _, mapping := range s.items("VtlMapping") {
		if target := mapping.First("Concept", "Codelist"); target != nil {
			r := referenceIn(target)
			names[mapping.Get("alias")] = "'" + cmp.Or(r.item, r.ID) + "'"
		}
	}
	for _, p := range s.items("NamePersonalisation") {
		names[p.First("PersonalisedName").Text()] = "'" + strings.ToLower(p.First("VtlDefaultName").Text()) + "'"
	}
	// Strings and comments are matched only to be passed over.
	tokens := regexp.MustCompile(`"[^"]*"|(?s:/\*.*?\*/)|//.*|'[^']*'|[\pL\d_.]+`)
	return tokens.ReplaceAllStringFunc(text, func(token string) string {
		name := strings.Trim(token, "'")
		if _, artefact, isURN := strings.Cut(name, "="); isURN && token[0] == '\'' {
			name = artefact
		}
		return cmp.Or(names[name], token)
	})
}
