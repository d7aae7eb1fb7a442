package edittest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// A test file is read up to the point of running it, and written back.
func FuzzTestFile(f *testing.F) {
	f.Add("# A case.\nstatus failed\nrule r 1 1 0\nparam P=1\nlayout d.separator=;\n-- p.edit --\nx\n-- a.xml as d --\n-- want d --\nK\n===\nerror no\n")
	f.Add("\ufeffuse rules.edit\r\nall\r\n-- want errors --\r\n===\r\n===\r\n")
	path := filepath.Join(f.TempDir(), "test.txt")
	f.Fuzz(func(t *testing.T, text string) {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
		file, err := readTest(path)
		require.NoError(t, err)
		for _, c := range file.cases {
			_, _ = c.setup()
			c.split()
		}
		require.NoError(t, file.write())
	})
}
