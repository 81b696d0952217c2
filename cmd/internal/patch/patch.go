// Package patch brings the findings of a drift check into configuration that people have
// written, by replacing as few bytes as it can. A wrong edit is its worst fault: what it
// is not sure of, it lists and leaves alone. It knows no platform.
//
// It knows no forms of code either. The evaluator says where each value was written, and from
// that come candidate edits, the likeliest first. A search makes many of them at once in memory,
// and evaluates the whole configuration again. It keeps an edit only if that gives the live
// value, and changes no other value and no address.
//
// A run makes one pass for each kind of edit, and each pass starts from the code that the one
// before left: objects made anew, unmanaged objects, values, lists, and missing objects.
package patch

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings/model"
)

// Job is one run of patch.
type Job struct {
	Dir string
	// Check must have a baseline that was read with origins.
	Check *drift.Check
	Drift *drift.Result
	// Only names the kinds of finding to act on. If it is empty, that is all.
	Only []drift.Status
	// RemoveMissing allows the code of objects that are gone to be removed.
	RemoveMissing bool

	ahead ahead
}

// Result is what a Job comes to. Nothing has been written yet.
type Result struct {
	// Changes have paths within the job's directory.
	Changes []workspace.Change
	Patched []Patched
	// Refusals count lines as the files are, and Remaining as they are after the changes.
	Refusals, Remaining []Refusal
	// PassedOver counts the findings that Only leaves out.
	PassedOver int

	secrets report.Secrets
	// reach is how many levels above the directory the files lie that its configuration reads.
	reach int
}

// Patched is an object whose code changes.
type Patched struct {
	// Status is Unmanaged for an object that was made anew, as it is imported.
	Status drift.Status
	// Module is the root module within the job's directory.
	Module, Address string

	finding *drift.Finding
	// parent is the address of the resource under which the object is listed, if there is one.
	parent string
	// settled are the places of a changed object that say what is live, and left those that still differ.
	settled, left []model.Path
}

// Refusal is something that is left for a person. It holds no secret.
type Refusal struct {
	Status drift.Status
	// File and Line are empty where there is no code to point at.
	File               string
	Line               int
	Subject, Attribute string
	Reason, Live       string
}

// withdrawals holds the reason why each of some findings is not to be acted on.
type withdrawals map[*drift.Finding]string

// Build works out the changes, after Begin.
func (j *Job) Build() (*Result, error) { return j.build(nil) }

func (j *Job) build(withdrawn withdrawals) (*Result, error) {
	result := &Result{secrets: j.secrets()}
	parts := []string{"."}
	partOf := func(string) string { return "." }
	if locks := j.Check.Baseline.Locks; len(locks) > 0 && len(locks[0].Parts) > 0 {
		parts = slices.Sorted(maps.Values(locks[0].Parts))
		partOf = func(root string) string { return locks[0].Parts[root] }
	}
	byPart := map[string][]*drift.Finding{}
	for i := range j.Drift.Findings {
		switch f := &j.Drift.Findings[i]; {
		case f.Status == drift.Unknown:
		case !j.actsOn(f):
			result.PassedOver++
		default:
			byPart[partOf(f.Root.ID)] = append(byPart[partOf(f.Root.ID)], f)
		}
	}
	for _, part := range parts {
		r := newRun(j, part, func(root string) bool { return partOf(root) == part })
		r.withdrawn = withdrawn
		r.secrets = result.secrets
		if err := r.patch(byPart[part], result); err != nil {
			return nil, err
		}
	}
	for _, f := range byPart[""] {
		refusal := Refusal{Status: f.Status, Subject: cmp.Or(f.Address, f.Type+" "+f.Key)}
		refusal.Reason = "no part of the directory holds " + f.Root.Name
		result.Refusals = append(result.Refusals, refusal)
		result.Remaining = append(result.Remaining, refusal)
	}
	return result, nil
}

// actsOn takes both findings about an object that was made anew as unmanaged.
func (j *Job) actsOn(f *drift.Finding) bool {
	status := f.Status
	if f.Twin != nil {
		status = drift.Unmanaged
	}
	return len(j.Only) == 0 || slices.Contains(j.Only, status)
}

// secrets returns the values that no diff may show, should someone have typed one into the code.
func (j *Job) secrets() report.Secrets {
	found := maps.Clone(j.ahead.secrets())
	for _, item := range j.Drift.Items {
		found.AddLive(item)
	}
	return found
}

func storedSecrets(check *drift.Check) report.Secrets {
	found := report.Secrets{}
	for _, resource := range check.Baseline.Resources {
		found.AddStored(check.Survey.Catalog, resource.Type, resource.Attributes, resource.Sensitive)
	}
	return found
}

// Diff returns the changes as a unified diff, byte for byte. Each path begins with dir.
func (result *Result) Diff(dir string) string {
	var text strings.Builder
	for _, change := range result.Changes {
		text.WriteString(result.secrets.Diff(path.Join(dir, change.Path), change.Old, change.New))
	}
	return text.String()
}
