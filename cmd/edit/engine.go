package main

import (
	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	_ "github.com/editgo/edit-go/edit/postgres" // for --engine
	_ "github.com/editgo/edit-go/edit/spark"
)

// engineFlags says where programs run, and within which limits.
type engineFlags struct {
	server  string
	memory  byteSize
	threads int
}

// addTo adds the limits. A command that can use a server adds that flag itself.
func (f *engineFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.memory, "memory", "use about this `SIZE` of memory, such as 1GB, and temporary files for the rest")
	cmd.Flags().IntVar(&f.threads, "threads", 0, "use `N` threads, not one for each core")
}

func (f *engineFlags) open() (*edit.Engine, error) {
	return edit.Open(edit.Server(f.server), edit.Memory(int64(f.memory)), edit.Threads(f.threads))
}
