package patch

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings/model"
)

// leastContext is the fewest lines of context with which git applies a diff.
const leastContext = 1

// Diff returns the changes as a unified diff, byte for byte. Each path begins with dir.
func (result *Result) Diff(dir string) string {
	var text strings.Builder
	for _, change := range result.Changes {
		name := path.Join(dir, change.Path)
		diff := workspace.Unified(name, change.Old, change.New, workspace.UsualContext)
		if result.secrets.in(diff) {
			diff = workspace.Unified(name, change.Old, change.New, leastContext)
		}
		text.WriteString(diff)
	}
	return text.String()
}

// secrets are values that no diff may show, should someone have typed one into the code.
type secrets []string

func secretsOf(j *Job) (found secrets) {
	const shortest = 6 // a shorter one would be found in any text
	add := func(text string) {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); len(line) >= shortest && !strings.HasPrefix(line, "-----") {
				found = append(found, line, strings.Trim(model.Quote(line), `"`))
			}
		}
	}
	for _, item := range j.Drift.Items {
		for variable := range model.Find[model.Variable](item.Attributes) {
			add(variable.Secret)
		}
	}
	for _, resource := range j.Check.Baseline.Resources {
		for _, marked := range resource.Sensitive {
			text, _ := valueAt(resource.Attributes, marked).(model.String)
			add(string(text))
		}
	}
	for _, finding := range j.Drift.Findings { // the secret that the state has may be an older one
		if finding.Instance != nil && j.Check.Survey.Catalog.Type(finding.Type) != nil {
			for _, secret := range j.Check.Survey.Catalog.SecretsIn(finding.Type, finding.Instance.Attributes) {
				add(secret)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func (s secrets) in(text string) bool {
	return slices.ContainsFunc(s, func(secret string) bool { return strings.Contains(text, secret) })
}

// shownBy reports whether even the shortest diff between two contents shows a secret that the first holds.
func (s secrets) shownBy(before, after []byte) bool {
	held := slices.DeleteFunc(slices.Clone(s), func(secret string) bool { return !bytes.Contains(before, []byte(secret)) })
	return len(held) > 0 && held.in(workspace.Unified("", before, after, leastContext))
}
