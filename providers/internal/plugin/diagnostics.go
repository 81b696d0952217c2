package plugin

import (
	"errors"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/import-infra/import-infra/mappings"
)

// diagnostics returns the errors in a response, each as one line. Warnings are left out.
func (m message) diagnostics(name protoreflect.Name) []mappings.Diagnostic {
	var found []mappings.Diagnostic
	for diagnostic := range m.each(name) {
		if diagnostic.choice("severity") != "ERROR" {
			continue
		}
		text := diagnostic.text("summary")
		if detail := diagnostic.text("detail"); detail != "" {
			text += ": " + detail
		}
		found = append(found, mappings.Diagnostic{
			Path:    diagnostic.inner("attribute").path(),
			Message: strings.Join(strings.Fields(text), " "),
		})
	}
	return found
}

// asError puts diagnostics on one line. It is nil if there are none.
func asError(diagnostics []mappings.Diagnostic) error {
	if len(diagnostics) == 0 {
		return nil
	}
	var lines []string
	for _, diagnostic := range diagnostics {
		lines = append(lines, diagnostic.String())
	}
	slices.Sort(lines)
	return errors.New(strings.Join(slices.Compact(lines), "; "))
}
