//go:build !linux && !windows

package inbox

// hasWriter reports whether a process is known to have a file open for writing, which this system does not tell.
func hasWriter(string) bool { return false }
