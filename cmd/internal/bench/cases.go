package main

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/tools/txtar"

	"github.com/editgo/edit-go/cmd/internal/bench/job"
)

//go:embed cases data macros.sql worker.py
var files embed.FS

// A benchCase is one job, as definitions for edit, with the program in p.edit, p.vtl or p.ecl, and as hand.sql,
// which writes the same files to its working folder. The first line of its archive says what it times,
// and the others are settings:
//
//	inputs: firms nace   the shapes of data, which also name the inputs
//	file: firms.parquet  what make.sql makes of the first input, to take its place
//	per: 50              divides the number of rows, where each is that much more work
//	large: yes           by default, also at ten million rows
//	through: cli go      the interfaces by default, if not cli alone
//	only: go             the only interfaces that can run it
//	beside: its lines    what hand.sql does if it cannot do the same; only what both give is then compared
//	warm: yes            the first run never counts
//	to, header, report, split, service  as in [job.Job]
//
// Every file is a text/template. In SQL, {{.firms}} reads an input, {{.file}} is the path of the file, and
// {{findings "firms" 3}} is [findings].
type benchCase struct {
	name, about, beside, file string
	inputs, interfaces, only  []string
	per                       int
	large, warm               bool
	job                       job.Job
	files                     map[string]string
}

func loadCases() (cases []*benchCase, err error) {
	paths, err := fs.Glob(files, "cases/*/*.txt")
	for _, p := range paths {
		c, err := loadCase(p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p, err)
		}
		cases = append(cases, c)
	}
	return cases, err
}

func loadCase(p string) (*benchCase, error) {
	comment, members, err := readArchive(p)
	if err != nil {
		return nil, err
	}
	about, settings, _ := strings.Cut(comment, "\n")
	name := strings.TrimSuffix(strings.TrimPrefix(p, "cases/"), ".txt")
	c := &benchCase{name: name, about: about, files: members, per: 1, interfaces: []string{"cli"}}
	for line := range strings.Lines(settings) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case "inputs":
			c.inputs = strings.Fields(value)
		case "file":
			c.file = value
		case "per":
			c.per, err = strconv.Atoi(value)
		case "large":
			c.large = true
		case "through":
			c.interfaces = strings.Fields(value)
		case "only":
			c.only, c.interfaces = strings.Fields(value), strings.Fields(value)
		case "beside":
			c.beside = value
		case "warm":
			c.warm = true
		case "to":
			c.job.To = value
		case "header":
			name, value, _ := strings.Cut(value, "=")
			c.job.Header = map[string]string{name: value}
		case "report":
			c.job.Report = value
		case "split":
			c.job.Split = true
		case "service":
			c.job.Service = true
		default:
			err = fmt.Errorf("unknown setting %q", key)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

func readArchive(p string) (comment string, members map[string]string, err error) {
	text, err := files.ReadFile(p)
	archive := txtar.Parse([]byte(strings.ReplaceAll(string(text), "\r\n", "\n")))
	members = map[string]string{}
	for _, f := range archive.Files {
		members[f.Name] = string(f.Data)
	}
	return strings.TrimSpace(string(archive.Comment)), members, err
}

// suits reports whether the case can run through an interface.
func (c *benchCase) suits(through string) bool {
	plain := c.job.Report == "" && !c.job.Split && c.job.Header == nil && !c.warm
	return (c.only == nil || slices.Contains(c.only, through)) && (plain || through == "cli" || through == "go")
}

// rows returns how many rows the case has at a size.
func (c *benchCase) rows(size int) int {
	if c.job.Service {
		return 100
	}
	return max(size/c.per, min(size, small))
}

// definitions returns the case's own, and those of a shape that go with them.
func (c *benchCase) definitions(shapes []*shape) map[string]string {
	all := map[string]string{}
	var extensions []string
	for name, text := range c.files {
		if name != "hand.sql" && name != "make.sql" {
			all[name], extensions = text, append(extensions, path.Ext(name))
		}
	}
	for _, s := range shapes {
		for language, name := range map[string]string{".edit": s.name + ".edit", ".vtl": s.name + ".json"} {
			if slices.Contains(extensions, language) {
				all[name] = cmp.Or(all[name], s.files[name])
			}
		}
	}
	return all
}

func expand(text string, values map[string]any) (string, error) {
	t, err := template.New("").Option("missingkey=error").Funcs(template.FuncMap{"findings": findings, "upto": upto, "add": add}).Parse(text)
	var out strings.Builder
	if err == nil {
		err = t.Execute(&out, values)
	}
	return out.String(), err
}

func add(a, b int) int { return a + b }

// upto returns the numbers from 1 to n.
func upto(n int) (numbers []int) {
	for i := range n {
		numbers = append(numbers, i+1)
	}
	return numbers
}

// findings ends a statement that starts COPY (WITH checks AS (…), where checks has ROW, KEYS and the conditions
// of the rules r1, r2 and so on, whose message is "failed". It looks further only at the rows that fail one.
func findings(dataset string, rules int) string {
	var names []string
	for _, n := range upto(rules) {
		names = append(names, "r"+strconv.Itoa(n))
	}
	return fmt.Sprintf(`
SELECT '%s' AS DATASET, 'r' || n AS RULE, 'Error' AS SEVERITY, 'failed' AS MESSAGE, "ROW", KEYS,
  if(ok IS NULL, 'unknown', 'false') AS OUTCOME, NULL AS "VALUES"
FROM (SELECT "ROW", KEYS, unnest(generate_series(1, %d)) AS n, unnest([%s]) AS ok FROM checks WHERE (%s) IS NOT TRUE)
WHERE ok IS NOT TRUE ORDER BY n, "ROW") TO 'errors.csv';`, dataset, rules, strings.Join(names, ", "), strings.Join(names, " AND "))
}
