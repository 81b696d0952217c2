package generate

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
)

// Output is what a Job comes to. Nothing has been written yet.
type Output struct {
	Changes []workspace.Change
	Report  *Report
	modules []*module
}

func (o *Output) add(m *module, changes []workspace.Change) {
	o.modules = append(o.modules, m)
	o.Changes = append(o.Changes, changes...)
	o.Report.add(m.report)
}

// Undone returns the changes that would undo an edit, and the refusal to make
// them. Both are nil if there are none, or if the Job is forced.
func (o *Output) Undone() ([]workspace.Change, error) {
	var edited []workspace.Change
	var names []string
	for _, change := range o.Changes {
		if change.Edited && !o.Report.job.Force {
			edited = append(edited, change)
			names = append(names, filepath.Join(o.Report.job.Out, change.Path))
		}
	}
	if len(edited) == 0 {
		return nil, nil
	}
	files := strings.Join(names, ", ")
	for _, m := range o.modules {
		if m.lockIsMissing() {
			return edited, m.missingLock("an edit to " + files + ", which would have to change, cannot be seen")
		}
	}
	return edited, fmt.Errorf("%s would have to change, and you have edited or deleted that; nothing was written. "+
		"`import-infra patch` brings live changes into edited files; --force overwrites them", files)
}

// Diff shows changes to a person, without the lock files, and without a secret
// that someone has typed into the code.
func (o *Output) Diff(changes []workspace.Change) string {
	secrets := o.secrets()
	var diff strings.Builder
	for _, change := range changes {
		if path.Base(change.Path) != workspace.LockFile {
			diff.WriteString(change.Diff(secrets))
		}
	}
	return diff.String()
}

// secrets gathers the live secrets, and the older ones that the states and the secrets files may have.
func (o *Output) secrets() report.Secrets {
	secrets := report.Secrets{}
	seen := map[*state]bool{}
	for _, m := range o.modules {
		for _, item := range m.items {
			secrets.AddLive(item)
		}
		for _, value := range workspace.StoredSecrets(m.path, m.secretsFile()) {
			secrets.Add(value)
		}
		for _, source := range m.states.sources {
			if !seen[source.state] {
				seen[source.state] = true
				source.addSecrets(secrets, m.job.Survey.Catalog)
			}
		}
	}
	return secrets
}
