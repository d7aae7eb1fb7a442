package edit_test

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

func TestCancelWhileAReaderWaits(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, w := io.Pipe()
	defer w.Close()
	go func() {
		_, _ = io.WriteString(w, "ID,NAME,A,B\n")
		cancel()
	}()
	_, err := engine.Run(ctx, rules(t, firmFormat, firmRules), edit.Inputs{"d": edit.Reader(r)})
	require.ErrorIs(t, err, context.Canceled)
}
