// Package fuzz has only tests: the fuzz targets and the limits of the parsers
// and readers. It needs no cgo. `go test` runs the seeds; to search, name one target:
//
//	go test ./edit/internal/fuzz -run '^$' -fuzz '^FuzzVTL$' -fuzztime 5m -fuzzminimizetime 0
package fuzz
