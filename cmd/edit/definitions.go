package main

import (
	"os"
	"path/filepath"

	"github.com/editgo/edit-go/edit"
)

func definitionFiles(args []string) (sources []edit.Source) {
	for _, path := range expanded(args) {
		sources = append(sources, edit.File(path))
	}
	return sources
}

// expanded replaces each glob with its files, which the shells of Windows leave to the command.
func expanded(args []string) (paths []string) {
	for _, arg := range args {
		matches := []string{arg}
		if _, err := os.Lstat(arg); err != nil {
			if found, _ := filepath.Glob(arg); found != nil {
				matches = found
			}
		}
		paths = append(paths, matches...)
	}
	return paths
}
