package main

import (
	"fmt"
	"regexp"
	"strings"
)

// withLayoutFlags adds the flags that do what an error advises in a LAYOUT. Only a
// format that was written by hand has one, and a flag serves for any.
func withLayoutFlags(err error) error {
	var input string
	if named := regexp.MustCompile(`^input (\S+?)(?: \(|: )`).FindStringSubmatch(err.Error()); named != nil {
		input = named[1] + "."
	}
	option := regexp.MustCompile(`([A-Z]+) ("[^"]*"|[^\s;]+)`)
	var choices []string
	for _, layout := range regexp.MustCompile(`LAYOUT \{ (.*?) \}`).FindAllStringSubmatch(err.Error(), -1) {
		var flags []string
		for _, setting := range option.FindAllStringSubmatch(layout[1], -1) {
			flags = append(flags, "--layout "+input+strings.ToLower(setting[1])+"="+setting[2])
		}
		if flags != nil {
			choices = append(choices, strings.Join(flags, " "))
		}
	}
	if choices == nil {
		return err
	}
	return fmt.Errorf("%w\nOn the command line, that is %s", err, strings.Join(choices, " or "))
}
