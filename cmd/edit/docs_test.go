package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const repository = "../.."

var (
	// A block has the file that the words before it name, if any, then its language and its text.
	blockPattern = regexp.MustCompile("(?ms)(?:`([\\w./]+)`:\n\n)?^```(\\w*)\n(.*?)^```$")
	wordPattern  = regexp.MustCompile(`#.*|(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	quotePattern = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
)

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}

func eachPage(t *testing.T, test func(t *testing.T, dir, text string)) {
	t.Helper()
	for _, pattern := range []string{"README.md", "docs/*.md", "examples/*/README.md"} {
		paths, err := filepath.Glob(filepath.Join(repository, pattern))
		require.NoError(t, err)
		for _, path := range paths {
			t.Run(filepath.ToSlash(path[len(repository)+1:]), func(t *testing.T) { test(t, filepath.Dir(path), read(t, path)) })
		}
	}
}

// commands returns the words of each line of a block.
func commands(block string) (all [][]string) {
	block = strings.NewReplacer("\\\n", " ", "go run ./cmd/edit", "edit").Replace(block)
	for line := range strings.Lines(block) {
		var words []string
		for _, word := range wordPattern.FindAllString(line, -1) {
			if word[0] == '#' || word == ">" || word == "|" {
				break
			}
			words = append(words, quotePattern.ReplaceAllString(word, "$1$2"))
		}
		if len(words) > 1 {
			all = append(all, words)
		}
	}
	return all
}

// Every command in the docs must be well formed, even if its files are only imagined.
func TestCommandsInDocs(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		for _, block := range blockPattern.FindAllStringSubmatch(text, -1) {
			for _, words := range commands(block[3]) {
				if words[0] == "edit" {
					cmd, args, err := rootCommand().Find(words[1:])
					require.NoError(t, err)
					assert.NoError(t, errors.Join(cmd.ParseFlags(args), cmd.ValidateArgs(cmd.Flags().Args())), words)
				}
			}
		}
	})
}

// A page's commands are run from the first that names the examples. A text block is then what
// the last one printed, and a block after a file's name is that file. In both, … stands for any text.
func TestExamplesInDocs(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		var dir, printed string
		for _, block := range blockPattern.FindAllStringSubmatch(text, -1) {
			switch file, language, content := block[1], block[2], block[3]; {
			case language == "sh" && (dir != "" || strings.Contains(content, "examples/")):
				if dir == "" {
					dir = t.TempDir()
					require.NoError(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(repository, "examples"))))
				}
				dir, printed = runBlock(t, dir, content)
			case dir != "" && file != "":
				assert.Regexp(t, shown(content), read(t, dir, file))
			case dir != "" && language == "text":
				assert.Regexp(t, shown(content), printed)
			}
		}
	})
}

func runBlock(t *testing.T, dir, block string) (_, printed string) {
	t.Helper()
	for _, words := range commands(block) {
		switch words[0] {
		case "cd":
			dir = filepath.Join(dir, words[1])
		case "edit":
			cmd := exec.CommandContext(t.Context(), "edit", words[1:]...)
			cmd.Dir = dir
			output, _ := cmd.CombinedOutput()
			require.Contains(t, []int{exitPassed, exitFailed}, cmd.ProcessState.ExitCode(), "%s\n%s", words, output)
			printed = string(output)
		}
	}
	return dir, printed
}

func shown(text string) string {
	return `(?s)^` + strings.NewReplacer("…\n", ".*", "…", ".*").Replace(regexp.QuoteMeta(text)) + `$`
}

func TestLinksInDocs(t *testing.T) {
	link, heading, dropped := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	eachPage(t, func(t *testing.T, dir, text string) {
		for _, match := range link.FindAllStringSubmatch(blockPattern.ReplaceAllString(text, ""), -1) {
			_, err := os.Stat(filepath.Join(dir, match[1]))
			require.NoError(t, err)
			if match[2] == "" {
				continue
			}
			target := text
			if match[1] != "" {
				target = read(t, dir, match[1])
			}
			var anchors []string
			for _, title := range heading.FindAllStringSubmatch(target, -1) {
				anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
			}
			assert.Contains(t, anchors, match[2], match[0])
		}
	})
}

func TestEveryFlagIsInDocs(t *testing.T) {
	var mentioned []string
	mention := regexp.MustCompile(`--[a-z-]+`)
	eachPage(t, func(_ *testing.T, _, text string) { mentioned = append(mentioned, mention.FindAllString(text, -1)...) })
	for _, cmd := range rootCommand().Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { assert.Contains(t, mentioned, "--"+flag.Name, cmd.Name()) })
	}
}

// The Go in the docs is fragments, which cannot be compiled. What they name must be there.
func TestGoNamesInDocs(t *testing.T) {
	declared := map[string]bool{}
	for _, dir := range []string{"edit", "edit/report", "edit/edittest", "edit/inbox", "edit/server", "importers/remote", "importers/s3"} {
		paths, err := filepath.Glob(filepath.Join(repository, dir, "*.go"))
		require.NoError(t, err)
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			require.NoError(t, err)
			ast.FileExports(file)
			for node := range ast.Preorder(file) {
				switch n := node.(type) {
				case *ast.FuncDecl:
					if n.Recv == nil {
						declared[file.Name.Name+"."+n.Name.Name] = true
					}
				case *ast.TypeSpec:
					declared[file.Name.Name+"."+n.Name.Name] = true
				case *ast.ValueSpec:
					declared[file.Name.Name+"."+n.Names[0].Name] = true
				}
			}
		}
	}
	mention := regexp.MustCompile(`\b(?:edit|report|edittest|inbox|server|remote|s3)\.[A-Z]\w*`)
	eachPage(t, func(t *testing.T, _, text string) {
		if strings.HasPrefix(text, "# Python") {
			return
		}
		for _, name := range mention.FindAllString(text, -1) {
			assert.True(t, declared[name], name)
		}
	})
}
