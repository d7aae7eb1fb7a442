package edit_test

import (
	"testing"

	"github.com/editgo/edit-go/edit/edittest"
)

func TestLanguage(t *testing.T) { edittest.Run(t, "../testdata") }
