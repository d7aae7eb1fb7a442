package xmlrules_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/importers/xmlrules"
)

func TestCommentCannotSwallowTheNextRule(t *testing.T) {
	translate := func(condition string) error {
		_, err := xmlrules.EDIT("r", []byte(`<rules xmlns="urn:edit:rules:1" name="r" format="f">
			<record name="one"><condition>`+condition+`</condition></record>
			<record name="two"><condition>X > 1 /* note */</condition></record></rules>`))
		return err
	}
	require.ErrorContains(t, translate("X > 0 /* open"), "line 2: a comment in <condition> never closes")
	require.NoError(t, translate(`K = "/*" /* it's closed */ // and /* this`))
}
