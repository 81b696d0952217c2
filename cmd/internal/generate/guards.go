package generate

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// The lock file vouches only for what was generated. These checks stop a run that
// would destroy, or import a second time, what the user added by hand.

// stateIsUnknown reports whether the directory has a state that this run has not
// read, and that the user has not answered for.
func (m *module) stateIsUnknown() bool {
	if m.job.NoState || len(m.job.States) > 0 {
		return false
	}
	return m.stateIsUnreadable || m.theirs.Backend || m.edited.Backend || run.HasBackend(m.path, m.job.Survey.Env)
}

// checkNewObjects refuses to import what the user's own files may have created.
func (m *module) checkNewObjects() error {
	if !m.stateIsUnknown() || !m.managesAny(m.job.Survey.Catalog.Prefix) {
		return nil
	}
	for _, item := range m.items {
		if item.Written() && m.entries[item.ID()] == nil {
			return fmt.Errorf("%s %s is new, and your own files in %s may already manage it; pass --state %[3]s, so that nothing is imported twice",
				item.Type.Name, subjectOf(item), m.path)
		}
	}
	return nil
}

// checkOverwrite refuses a --force that would take out of the configuration
// something that is, or may be, in the state.
func (m *module) checkOverwrite() error {
	if !m.job.Force {
		return nil
	}
	known := m.knownAddresses()
	for _, instance := range m.ownInstances {
		if m.edited.Declares(instance) && !m.theirs.Declares(instance) && !known[instance.Address] && !m.isGone(instance) {
			return fmt.Errorf("--force would plan to destroy %s, which is in the state and which this run does not write; move it to a file of your own, or widen the scope to take it in", instance.Address)
		}
	}
	if added := m.addedByHand(known); added != "" && m.stateIsUnknown() {
		return fmt.Errorf("--force would overwrite %s, which %s does not know, and that may plan a destroy; add --state %s, so that what is applied keeps its address",
			added, filepath.Join(m.path, workspace.LockFile), m.path)
	}
	return nil
}

// knownAddresses returns those that the lock file, or the state's say in it, accounts for.
func (m *module) knownAddresses() map[string]bool {
	known := map[string]bool{}
	for _, entry := range m.entries {
		for _, address := range entry.Addresses() {
			known[address] = true
		}
	}
	return known
}

// addedByHand names a block or a key of the edited files that is at no known address, if there is one.
func (m *module) addedByHand(known map[string]bool) string {
	blocks, keys := maps.Clone(m.edited.Resources), maps.Clone(m.edited.Keys)
	for text := range known {
		if address, err := model.ParseAddress(text); err == nil {
			delete(blocks, address.Block())
			delete(keys, address.Key)
		}
	}
	var added []string
	for block := range blocks {
		added = append(added, block.String())
	}
	for key := range keys {
		added = append(added, "the key "+model.Quote(key))
	}
	for call := range m.edited.Calls {
		added = append(added, "module."+call)
	}
	if len(added) == 0 {
		return ""
	}
	return slices.Min(added)
}

// isGone reports whether a resource's object is missing from a listing that was read whole.
func (m *module) isGone(instance run.Instance) bool {
	s := m.job.Survey
	t := s.Catalog.Type(instance.Type)
	if t == nil || !s.Selection.Has(t.Name) || s.Request.Snapshot != "" {
		return false
	}
	id := t.IDOf(instance.Attributes)
	return slices.Contains(s.Inventory.Whole, discover.Listing{Type: t.Name, Root: s.Catalog.RootOf(t, instance.Attributes).ID}) &&
		!slices.ContainsFunc(m.items, func(item *mappings.Item) bool { return item.ID() == id })
}
