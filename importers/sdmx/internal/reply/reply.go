// Package reply reads what an SDMX service says in place of, or beside, what it was asked for.
package reply

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/editgo/edit-go/importers/internal/xmlscan"
)

// IsError reports whether a document with this root is an SDMX error message or a SOAP fault.
func IsError(root string) bool { return root == "Error" || root == "Fault" || root == "Envelope" }

// Error returns what such a document says.
func Error(root *xmlscan.Element) error {
	return fmt.Errorf("it is a service's error reply: %s", Text(root))
}

// Text returns the codes and texts of an error message, a fault or a footer.
func Text(e *xmlscan.Element) string {
	var parts []string
	for _, message := range e.Find("ErrorMessage", "Message", "faultcode", "faultstring") {
		if code := message.Get("code"); code != "" {
			parts = append(parts, "code "+code)
		}
		for _, text := range append(message.All("Text"), message) {
			if text.Text() != "" {
				parts = append(parts, strings.Join(strings.Fields(text.Text()), " "))
			}
		}
	}
	return strings.Join(parts, "; ")
}

// Footer returns what a footer says, and whether that is an error. Services misspell
// or leave out the severity, so the code of a failed request is one too.
func Footer(footer *xmlscan.Element) (text string, failed bool) {
	for _, message := range footer.All("Message") {
		code, _ := strconv.Atoi(message.Get("code"))
		failed = failed || message.Get("severity") == "Error" || IsFailure(code)
	}
	return Text(footer), failed
}

// IsFailure reports whether an HTTP or SDMX code says that a reply is not all that was asked for.
func IsFailure(code int) bool { return code == 130 || 400 <= code && code < 600 }
