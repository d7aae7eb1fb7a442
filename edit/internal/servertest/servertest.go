// Package servertest finds the servers that tests run on.
package servertest

import (
	"os"
	"strings"
	"testing"
)

// URL returns the address of the "postgres", "spark" or "s3" that the environment names, or skips the test.
func URL(t testing.TB, server string) string {
	t.Helper()
	variable := "EDIT_TEST_" + strings.ToUpper(server)
	url := os.Getenv(variable)
	if url == "" {
		t.Skipf("%s names no server", variable)
	}
	return url
}
