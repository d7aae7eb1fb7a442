// Package fuzz has only tests: the fuzz targets and the limits of the parsers
// and readers. It needs no cgo. docs/limits.md says how to run them.
package fuzz
