package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// String is the figure's line in the log, which has all that was measured.
func (f *figure) String() string {
	line := fmt.Sprintf("%-24s %-6s %8d", f.name, f.through, f.rows(f.size))
	edit, sql := f.edit.median(), f.sql.median()
	if edit.wall > 0 && sql.wall > 0 {
		line += fmt.Sprintf("  wall %5.2f  cpu %5.2f", ratio(edit.wall, sql.wall), ratio(edit.cpu, sql.cpu))
	}
	for i, s := range []sample{edit, sql, f.old.median()} {
		if s.wall > 0 {
			line += fmt.Sprintf("  | %s %7s, cpu %7s, %4d MB", []string{"edit", "sql", "old"}[i], duration(s.wall), duration(s.cpu), s.peak/1e6)
		}
	}
	if err := errors.Join(f.err, f.old.err); err != nil {
		line += "\n\t" + strings.ReplaceAll(fmt.Sprintf("%.1000s", err), "\n", "\n\t")
	}
	if f.again != "" {
		line += "\n\t" + f.again
	}
	return line
}

// writeTables writes a Markdown table for the command line, and one for the other interfaces.
func writeTables(w io.Writer, figures []*figure, by string) {
	for _, cli := range []bool{true, false} {
		part := slices.DeleteFunc(slices.Clone(figures), func(f *figure) bool { return (f.through == "cli") != cli })
		if len(part) > 0 {
			writeTable(w, part, by)
		}
	}
}

func writeTable(w io.Writer, figures []*figure, by string) {
	var sizes []int
	for _, f := range figures {
		sizes = append(sizes, f.size)
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	writeRow := func(cells []string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }

	header := []string{"Case", "What"}
	for _, size := range sizes {
		header = append(header, humanize.Comma(int64(size))+" rows")
	}
	writeRow(header)
	writeRow(slices.Repeat([]string{"---"}, len(header)))
	for len(figures) > 0 {
		first := figures[0]
		row := append([]string{first.title(), first.what()}, make([]string, len(sizes))...)
		for ; len(figures) > 0 && figures[0].title() == first.title(); figures = figures[1:] {
			row[2+slices.Index(sizes, figures[0].size)] = figures[0].cell(by)
		}
		writeRow(row)
	}
	fmt.Fprintln(w)
}

func (f *figure) title() string {
	if f.through == "cli" {
		return f.name
	}
	return f.name + ", " + f.through
}

func (c *benchCase) what() string {
	what := c.about
	if c.per > 1 {
		what += fmt.Sprintf("; 1/%d of the rows", c.per)
	}
	if c.beside != "" {
		what += "; *beside " + c.beside + "*"
	}
	return what
}

// cell gives edit's time, its multiple of the SQL's, that of the older binary, and from a million rows the memory.
func (f *figure) cell(by string) string {
	if f.err != nil {
		return failure(f.err)
	}
	of := func(s *side) time.Duration {
		if by == "cpu" {
			return s.median().cpu
		}
		return s.median().wall
	}
	cell := fmt.Sprintf("%s, %.2f×", duration(of(&f.edit)), ratio(of(&f.edit), of(&f.sql)))
	if f.old.err != nil {
		cell += " (was: " + failure(f.old.err) + ")"
	} else if f.old.runner != nil {
		cell += fmt.Sprintf(" (was %.2f×)", ratio(of(&f.old), of(&f.sql)))
	}
	if peak := f.edit.median().peak; peak > 0 && f.size >= medium {
		cell += fmt.Sprintf(", %d MB", peak/1e6)
	}
	return cell
}

func failure(err error) string {
	for _, known := range []error{errTimeout, errDiffers} {
		if errors.Is(err, known) {
			return known.Error()
		}
	}
	return "error"
}

func ratio(a, b time.Duration) float64 { return a.Seconds() / b.Seconds() }

func duration(d time.Duration) string {
	switch {
	case d < 20*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
