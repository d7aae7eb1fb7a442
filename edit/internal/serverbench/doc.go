// Package serverbench holds only tests. They run the two workloads of ../shared/bench on each
// server, hold their findings against DuckDB's, and time them beside hand-written SQL there:
//
//	go test ./edit/internal/serverbench -bench . -benchtime 3x -scale 1
package serverbench
