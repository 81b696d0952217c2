package generate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var managedElsewhere = mappings.Elsewhere.Because("already managed by other configuration")

// holder is a resource in a state that manages a live object.
type holder struct {
	run.Instance
	claim mappings.Claim
	// inDirectory: the state was found in this directory.
	inDirectory bool
	// knowsLock: the state has some object of the lock file at its address.
	knowsLock bool
}

// applyStates leaves out what others manage, and follows the addresses that the
// directory's own state has.
func (m *module) applyStates() {
	exact, open := map[mappings.ID][]holder{}, []holder{}
	for _, h := range m.holders() {
		if strings.HasSuffix(h.claim.ImportID, "*") && !h.claim.Direct {
			open = append(open, h)
		} else {
			exact[h.claim.ID] = append(exact[h.claim.ID], h)
		}
		m.report.inStates[h.claim.Type] = true
	}
	for _, item := range m.items {
		var holders []holder
		for _, id := range item.IDs() {
			holders = append(holders, exact[id]...)
		}
		for _, h := range open {
			if h.claim.Covers(item.ID()) {
				holders = append(holders, h)
			}
		}
		if m.isManaged(item) {
			m.followState(item, m.entries[item.ID()], holders)
		} else {
			m.leaveToOwner(item, holders)
		}
	}
}

func (m *module) holders() []holder {
	var holders []holder
	m.ownInstances = nil
	states := append(m.localState(), m.job.States...)
	for _, state := range states {
		first, inDirectory, knowsLock := len(holders), m.holdsState(state.Source), false
		for _, instance := range state.Instances {
			for _, claim := range m.job.Survey.Catalog.Claims(instance.Type, instance.Attributes) {
				holders = append(holders, holder{Instance: instance, claim: claim, inDirectory: inDirectory})
				knowsLock = knowsLock || isAt(m.entries[claim.ID], instance.Address)
			}
		}
		if knowsLock || inDirectory || len(m.unlocked) > 0 {
			m.ownInstances = append(m.ownInstances, state.Instances...)
		}
		for i := first; i < len(holders); i++ {
			if holders[i].knowsLock = knowsLock; knowsLock || inDirectory {
				m.occupied = append(m.occupied, holders[i].Address)
			}
		}
	}
	return append(holders, m.inlineHolders(states)...)
}

// inlineHolders finds the objects that the user's resources declare within themselves.
func (m *module) inlineHolders(states []run.State) (holders []holder) {
	catalog := m.job.Survey.Catalog
	var instances []run.Instance
	var resources []mappings.Holder
	for _, state := range states {
		for _, instance := range state.Instances {
			resource := mappings.Holder{Type: instance.Type, Attributes: instance.Attributes}
			if t := catalog.Type(instance.Type); t != nil {
				entry := m.entries[t.IDOf(instance.Attributes)]
				resource.Generated = (entry != nil && entry.Status == workspace.Managed) || m.edited.Declares(instance)
			}
			instances, resources = append(instances, instance), append(resources, resource)
		}
	}
	for i, claims := range catalog.InlineClaims(resources) {
		for _, claim := range claims {
			holders = append(holders, holder{Instance: instances[i], claim: claim})
		}
	}
	return holders
}

// localState is the directory's own state, where that is a plain file. --no-state
// speaks of other configuration, so it does not hide the state of generated files.
func (m *module) localState() []run.State {
	path := filepath.Join(m.path, run.LocalState)
	if (m.job.NoState && len(m.before()) == 0) || run.HasBackend(m.path, m.job.Survey.Env) {
		return nil
	}
	data, _ := textfile.Read(path)
	instances, err := run.ParseState(data)
	m.stateIsUnreadable = len(data) > 0 && err != nil
	return []run.State{{Source: path, Instances: instances}}
}

func (m *module) holdsState(source string) bool {
	if filepath.Base(source) == run.LocalState {
		source = filepath.Dir(source)
	}
	here, err := os.Stat(m.path)
	there, otherErr := os.Stat(source)
	return err == nil && otherErr == nil && os.SameFile(here, there)
}

func isAt(entry *workspace.Entry, address string) bool {
	return entry != nil && entry.Status != workspace.Elsewhere && (entry.Address == address || slices.Contains(entry.Former, address))
}

// followState settles an object of the lock file that a state has somewhere else.
func (m *module) followState(item *mappings.Item, entry *workspace.Entry, holders []holder) {
	settled := slices.ContainsFunc(holders, func(h holder) bool { return isAt(entry, h.Address) })
	for _, h := range holders {
		isOwn := h.inDirectory || h.knowsLock || m.edited.Declares(h.Instance) || m.theirs.Declares(h.Instance)
		switch {
		case isAt(entry, h.Address):
		case settled || !isOwn || !h.claim.Direct:
			m.report.warn(fmt.Sprintf("%s is also managed as %s; it stays here, as dropping it would plan a destroy. Remove it from one of the two states", entry.Address, h.Address))
		case m.theirs.Declares(h.Instance):
			item.Fixed = model.Address{}
			m.cede(item, h)
			entry.Status, settled = workspace.Elsewhere, true
		default:
			m.adopt(item, entry, h)
			settled = true
		}
	}
}

// adopt takes the state's address for an item. One that a generated block cannot
// have, such as an instance of count, is moved from instead.
func (m *module) adopt(item *mappings.Item, entry *workspace.Entry, h holder) {
	if address, err := model.ParseAddress(h.Address); err == nil {
		item.Fixed = address
	}
	entry.Address, entry.Former = h.Address, nil
}

// leaveToOwner settles an object that this directory has not written before.
func (m *module) leaveToOwner(item *mappings.Item, holders []holder) {
	if item.Skipped() && item.Skip.Class != mappings.Elsewhere && item.Skip.Class != mappings.Filtered {
		return
	}
	for _, h := range holders {
		if h.claim.Direct && h.Module == "" && !m.theirs.Declares(h.Instance) && (h.inDirectory || m.wasAddedByHand(h)) {
			// It is in this directory's state and in none of the user's files, so leaving it out would destroy it.
			entry := &workspace.Entry{Type: item.Type.Name, ImportID: item.ImportID}
			item.Skip, item.Accepted, m.entries[item.ID()] = mappings.Skip{}, true, entry
			m.adopt(item, entry, h)
			return
		}
		m.cede(item, h)
	}
	if m.theirs.Imports[item.ID()] {
		item.Skip = managedElsewhere
	}
}

// wasAddedByHand reports whether an edited file holds a resource. The block's name
// alone does not say so: another generated directory has the same names.
func (m *module) wasAddedByHand(h holder) bool {
	address, _ := model.ParseAddress(h.Address) // one that does not parse has no key
	return m.edited.Declares(h.Instance) && (h.knowsLock || address.Key == "" || m.edited.Keys[address.Key])
}

// cede leaves an item to its holder, and refers to that if it is in this root module.
func (m *module) cede(item *mappings.Item, h holder) {
	item.Skip = managedElsewhere
	if address, err := model.ParseAddress(h.Address); err == nil && h.claim.Direct && m.theirs.Declares(h.Instance) {
		item.Fixed = address
	}
}
