package verify

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Rejections returns, each with its reason, the generated objects that a result
// blames and that can safely leave the configuration. That rules out any in the
// state, and any that the user took from review knowingly. Objects that may be
// suffering from another's fault wait for the next plan.
func (s *Session) Rejections(ctx context.Context, result *Result) (map[mappings.ID]string, error) {
	lock, err := workspace.ReadLock(result.Dir)
	if err != nil || lock == nil || result.Clean() {
		return nil, err
	}
	reader := run.StateReader{User: &console.Console{Env: s.env}, Binary: s.options.Binary, PlanArgs: s.options.Args}
	state, err := reader.ReadSelected(ctx, result.Dir)
	if err != nil {
		return nil, err
	}
	return blame(result.Findings, s.unimported(lock, state)), nil
}

// unimported returns, by address, the lock file's objects that have no place in the state.
func (s *Session) unimported(lock *workspace.Lock, state run.State) map[string]*workspace.Entry {
	occupied := map[string]bool{}
	claimed := map[mappings.ID]bool{}
	for _, instance := range state.Managed() {
		occupied[instance.Address] = true
		for _, catalog := range s.catalogs {
			for _, claim := range catalog.Claims(instance.Type, instance.Attributes) {
				claimed[claim.ID] = claimed[claim.ID] || claim.Direct
			}
		}
	}
	isOccupied := func(address string) bool { return occupied[address] }
	entries := map[string]*workspace.Entry{}
	for i, entry := range lock.Objects {
		inState := claimed[entry.ID()] || occupied[entry.Address] || slices.ContainsFunc(entry.Former, isOccupied)
		if entry.Status == workspace.Managed && len(entry.Holds) == 0 && !inState {
			entries[entry.Address] = &lock.Objects[i]
		}
	}
	return entries
}

// blame returns the reason for each entry that findings are about. Entries that may only
// follow another's change are returned only if there are no others.
func blame(findings []Finding, entries map[string]*workspace.Entry) map[mappings.ID]string {
	certain, doubtful := map[mappings.ID]string{}, map[mappings.ID]string{}
	waitsOnOthers := func(f Finding, entry *workspace.Entry) bool {
		return slices.ContainsFunc(f.unknown, func(name string) bool { return entry.Model[name] != nil })
	}
	for _, finding := range slices.Backward(findings) {
		for _, entry := range subjectsOf(finding, entries) {
			// A value that is written and yet unknown comes from a resource that is itself changing.
			if waitsOnOthers(finding, entry) {
				doubtful[entry.ID()] = finding.Reason()
			} else {
				certain[entry.ID()] = finding.Reason()
			}
		}
	}
	if len(certain) > 0 {
		return certain
	}
	return doubtful
}

// subjectsOf returns the entries that a finding is about. An error in a for_each
// block as a whole falls on the instances that set the attribute at fault, and
// have the values that it quotes, as far as any do.
func subjectsOf(finding Finding, entries map[string]*workspace.Entry) (subjects []*workspace.Entry) {
	for _, address := range append([]string{finding.Address}, finding.Others...) {
		if entry := entries[address]; entry != nil {
			subjects = append(subjects, entry)
		}
	}
	if len(subjects) > 0 || finding.Kind != Failure || strings.Contains(finding.Address, "[") {
		return subjects
	}
	instances := slices.DeleteFunc(slices.Collect(maps.Values(entries)), func(entry *workspace.Entry) bool {
		return !strings.HasPrefix(entry.Address, finding.Address+"[")
	})
	instances = narrow(instances, func(attributes model.Object) bool { return attributes[finding.attribute] != nil })
	for _, name := range finding.eachValue.Keys() {
		instances = narrow(instances, func(attributes model.Object) bool {
			return model.Equal(attributes.At(name), finding.eachValue[name])
		})
	}
	return instances
}

// narrow keeps the entries whose model fits, or all if none does.
func narrow(entries []*workspace.Entry, fits func(model.Object) bool) []*workspace.Entry {
	fitting := slices.DeleteFunc(slices.Clone(entries), func(entry *workspace.Entry) bool { return !fits(entry.Model) })
	if len(fitting) > 0 {
		return fitting
	}
	return entries
}
