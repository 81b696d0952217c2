package patch

import (
	"path"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report"
)

// Diff returns the changes as a unified diff, byte for byte. Each path begins with dir.
func (result *Result) Diff(dir string) string {
	var text strings.Builder
	for _, change := range result.Changes {
		text.WriteString(result.secrets.Diff(path.Join(dir, change.Path), change.Old, change.New))
	}
	return text.String()
}

// secrets are values that no diff may show, should someone have typed one into the code.
type secrets struct{ report.Secrets }

func secretsOf(j *Job) secrets {
	found := report.Secrets{}
	for _, item := range j.Drift.Items {
		found.AddLive(item)
	}
	for _, resource := range j.Check.Baseline.Resources {
		found.AddStored(j.Check.Survey.Catalog, resource.Type, resource.Attributes, resource.Sensitive)
	}
	return secrets{found}
}

func (s secrets) shownBy(before, after []byte) bool { return s.ShownBy(before, after) }
