// Command bench times each feature of edit beside hand-written SQL, and prints the table of docs/performance.md.
//
//	go run ./cmd/internal/bench -run 'vtl/' -rows 1000000 -by cpu
//
// A case is a txtar file in the folder cases, and a shape of data one in the folder data: see [benchCase] and [shape].
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	small  = 1000
	medium = 1_000_000
	large  = 10_000_000
)

type settings struct {
	pattern            *regexp.Regexp
	sizes              []int
	interfaces         []string
	all, prepare, keep bool
	repeats, seed      int
	patience, timeout  time.Duration
	memory             int64
	by, dir            string
	edit, old, python  string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseFlags(args []string) (s settings, err error) {
	cache, _ := os.UserCacheDir() // with none, the folder is relative
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	pattern := flags.String("run", "", "take only the cases whose names match `REGEXP`")
	sizes := flags.String("rows", "", "take every case at these `SIZES`, such as 1000,1000000")
	interfaces := flags.String("through", "", "take every case through these `INTERFACES`, of "+strings.Join(interfaceNames, ","))
	memory := flags.String("memory", "1GB", "limit edit to `SIZE` from ten million rows on; 0 for no limit")
	flags.BoolVar(&s.all, "all", false, "take every case at every size through every interface")
	flags.BoolVar(&s.prepare, "prepare", false, "only build the programs and make the data")
	flags.BoolVar(&s.keep, "keep", false, "keep each case's files, and print the command that runs it")
	flags.IntVar(&s.repeats, "repeats", 5, "take the median of at most `N` rounds")
	flags.IntVar(&s.seed, "seed", 1, "the `SEED` of the data")
	flags.DurationVar(&s.patience, "time", 1500*time.Millisecond, "start no further round once a figure has taken this long")
	flags.DurationVar(&s.timeout, "timeout", time.Minute, "give up on a run after this long")
	flags.StringVar(&s.by, "by", "wall", "the time that the table shows: wall or cpu")
	flags.StringVar(&s.dir, "dir", filepath.Join(cache, "edit-bench"), "keep data and programs in `FOLDER`")
	flags.StringVar(&s.edit, "edit", "", "time this `BINARY` of the command, and build none")
	flags.StringVar(&s.old, "old", "", "also time this older `BINARY` of the command")
	flags.StringVar(&s.python, "python", "python3", "the `INTERPRETER`, 3.10 or later, for which the package is built")
	_ = flags.Parse(args) // it exits

	if s.pattern, err = regexp.Compile(*pattern); err != nil {
		return s, err
	}
	for _, size := range splitList(*sizes) {
		n, err := strconv.Atoi(size)
		if err != nil || n < small {
			return s, fmt.Errorf("-rows takes numbers from 1000 up, not %q", size)
		}
		s.sizes = append(s.sizes, n)
	}
	s.interfaces = splitList(*interfaces)
	for _, name := range s.interfaces {
		if !slices.Contains(interfaceNames, name) {
			return s, fmt.Errorf("-through takes %s, not %q", strings.Join(interfaceNames, ", "), name)
		}
	}
	if s.by != "wall" && s.by != "cpu" {
		return s, fmt.Errorf("-by takes wall or cpu, not %q", s.by)
	}
	bytes, err := humanize.ParseBytes(*memory)
	s.memory = int64(bytes)
	for _, path := range []*string{&s.dir, &s.edit, &s.old} {
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	return s, err
}

func splitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// plan lists the figures to take. What the flags leave open, each case chooses.
func (s settings) plan(cases []*benchCase) (figures []*figure) {
	for _, c := range cases {
		if !s.pattern.MatchString(c.name) {
			continue
		}
		interfaces, sizes := s.interfaces, s.sizes
		if len(interfaces) == 0 {
			if interfaces = c.interfaces; s.all {
				interfaces = interfaceNames
			}
		}
		for _, through := range interfaces {
			if len(s.sizes) == 0 {
				if sizes = []int{small, medium}; s.all || c.large && through == interfaces[0] {
					sizes = append(sizes, large)
				}
			}
			if c.job.Service {
				sizes = sizes[:1]
			}
			for _, size := range sizes {
				if c.suits(through) {
					figures = append(figures, &figure{benchCase: c, through: through, size: size})
				}
			}
		}
	}
	return figures
}

func run(ctx context.Context, args []string, table, log io.Writer) error {
	s, err := parseFlags(args)
	if err != nil {
		return err
	}
	cases, err := loadCases()
	if err != nil {
		return err
	}
	figures := s.plan(cases)
	if len(figures) == 0 {
		return errors.New("no case fits the flags")
	}
	b := &bench{settings: s, built: map[string]error{}}
	failed := 0
	for _, f := range figures {
		if f.err = b.take(ctx, f); ctx.Err() != nil {
			return ctx.Err()
		}
		if f.err != nil {
			failed++
		}
		fmt.Fprintln(log, f)
	}
	if !s.prepare {
		writeTables(table, figures, s.by)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d figures could not be taken", failed, len(figures))
	}
	return nil
}
