package importers_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/editgo/edit-go/importers"
)

func TestANullBetweenMarkedCellsHasNoMark(t *testing.T) {
	var c importers.Cells
	marks := []func() importers.Span{c.EmptyString, c.StatedMissing}
	for _, before := range marks {
		for _, after := range marks {
			_, null, _ := before(), c.Keep(nil), after()
			assert.False(t, c.IsEmptyString(null) || c.IsStatedMissing(null))
		}
	}
}
