package workspace

import (
	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

// Diff shows the change to a person: line ends and encodings do not count, and
// a secret that was typed into the file is masked.
func (c Change) Diff(secrets report.Secrets) string {
	if c.Secret {
		return "Secret values in " + c.Path + " differ; they are not shown.\n"
	}
	before, _ := textfile.Decode(c.Old) // what cannot be decoded shows as replaced
	after, _ := textfile.Decode(c.New)
	return secrets.Mask(secrets.Diff(c.Path, before, after))
}
