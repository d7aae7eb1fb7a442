// Package lategc puts off the first garbage collection. It would come while the
// other packages start, and take a twentieth of a small run.
package lategc

import (
	"os"
	"runtime"
	"runtime/debug"
)

func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The first collection comes at 4 MB times this percentage. After it, all is as usual.
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
