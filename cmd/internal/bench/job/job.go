// Package job is what the benchmark shares with the processes that it times.
package job

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// A Job is one run of a program, from files to a folder.
type Job struct {
	Definitions []string
	Inputs      map[string]string
	Out, Cache  string
	// To is the form of the results, and Report the path of a report.
	To, Report string
	Header     map[string]string
	Split      bool
	// Service takes the inputs from memory, and the findings one by one.
	Service bool
	Memory  int64
}

// Serve calls run for each line of standard input, and answers with an empty line or the quoted error.
func Serve(run func() error) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		answer := ""
		if err := run(); err != nil {
			answer = strconv.Quote(err.Error())
		}
		fmt.Println(answer)
	}
}

// A Finding is one of those that a service gets.
type Finding struct {
	Dataset, Rule, Severity, Message, Keys, Values string
	Row                                            int64
	Unknown                                        bool
}

// WriteFindings writes errors.csv in a folder, so that it can be compared with the SQL's.
func WriteFindings(dir string, findings []Finding) error {
	records := [][]string{{"DATASET", "RULE", "SEVERITY", "MESSAGE", "ROW", "KEYS", "OUTCOME", "VALUES"}}
	for _, f := range findings {
		outcome := "false"
		if f.Unknown {
			outcome = "unknown"
		}
		records = append(records, []string{f.Dataset, f.Rule, f.Severity, f.Message, strconv.FormatInt(f.Row, 10), f.Keys, outcome, f.Values})
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "errors.csv"), text.Bytes(), 0o666)
}
