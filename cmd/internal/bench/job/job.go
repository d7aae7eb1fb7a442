// Package job is what the benchmark shares with the processes that it times.
package job

import (
	"bufio"
	"fmt"
	"os"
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
