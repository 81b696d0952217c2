package survey

import (
	"errors"
	"fmt"

	"github.com/import-infra/import-infra/providers"
)

// TokenForm lays out what the survey's scope and types need. The platform must have a TokenForm.
func (s *Survey) TokenForm() providers.TokenForm {
	kinds := RootKinds(s.Platform, s.Request.Scope)
	byKind := map[string][]string{}
	for _, flag := range s.Platform.Flags {
		if flag.Root != "" && (len(kinds) == 0 || len(s.Request.Scope[flag.Name]) > 0) {
			byKind[flag.Root] = s.Catalog.Permissions(s.Selection.Types, []string{flag.Root})
		}
	}
	return s.Platform.TokenForm(byKind)
}

// WithTokenLink adds the way to make a token to an error that says that there is none. s may be nil.
func (s *Survey) WithTokenLink(err error) error {
	if s == nil || s.Platform.TokenForm == nil || !errors.Is(err, s.Platform.NoCredentials) {
		return err
	}
	return fmt.Errorf("%w. `import-infra permissions`, with the same scope, lists what to tick by hand "+
		"in the form that this link fills in: %s", err, s.TokenForm().UserLink)
}
