package generate

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
)

// The lock file vouches only for what was generated. These checks stop a run that
// would destroy, or import a second time, what the user added by hand.

// firstNew returns an object that this run would import for the first time, of a type that a test holds for.
func (r *reconciler) firstNew(test func(*mappings.Type) bool) *mappings.Item {
	for _, item := range r.items {
		if item.Written() && r.entries[item.ID()] == nil && test(item.Type) {
			return item
		}
	}
	return nil
}

// checkNewObjects refuses to import what the user's own files may have created.
func (r *reconciler) checkNewObjects() error {
	if !r.states.unknown || !r.code.managesAny(r.job.Survey.Catalog.Prefix) {
		return nil
	}
	theirTypes := r.unaccountedTypes()
	item := r.firstNew(func(t *mappings.Type) bool {
		return r.states.remote || slices.ContainsFunc(theirTypes, func(name string) bool {
			return name == "" || canManage(name, t)
		})
	})
	if item == nil {
		return nil
	}
	return fmt.Errorf("%s %s is new, and your own files in %s may already manage it; pass --state %[3]s, so that "+
		"nothing is imported twice, or --no-state if they do not", item.Type.Name, subjectOf(item), r.path)
}

// unaccountedTypes returns the types of the user's resources whose objects neither the lock
// file nor an import block names. A module that cannot be looked into is "".
func (r *reconciler) unaccountedTypes() []string {
	imported := map[addrs.Address]bool{}
	for _, each := range r.evaluated.root.Imports() {
		imported[each.To] = true
	}
	types := map[string]bool{}
	for _, address := range r.evaluated.addresses() {
		if !imported[address] && !r.code.locked[address.String()] && r.files[r.fileOf(address)] == theirs {
			types[address.Type] = true
		}
	}
	return slices.Sorted(maps.Keys(types))
}

// addresses returns those of the managed instances, and of the blocks and calls whose instances are not known.
func (e evaluation) addresses() []addrs.Address {
	addresses := slices.Clone(e.unexpanded())
	for _, instance := range e.root.Instances() {
		addresses = append(addresses, instance.Address)
	}
	return slices.DeleteFunc(addresses, func(address addrs.Address) bool { return address.Mode != addrs.Managed })
}

// fileOf returns the file of the root module that declares an address, or calls its module.
func (t *target) fileOf(address addrs.Address) string {
	root := t.code.all.Root
	if address.Module != addrs.Root {
		return root.Calls[address.Module.Steps()[0].Name].DefRange.Filename
	}
	return root.Resources[address.Block()].DefRange.Filename
}

// checkApplied refuses a --force that would take out of the configuration something that is in the state.
func (r *reconciler) checkApplied() error {
	if !r.job.Force || r.code.edited.isEmpty() {
		return nil
	}
	adopted := map[string]bool{}
	isLive := make(map[mappings.ID]bool, len(r.items))
	for _, item := range r.items {
		isLive[item.ID()] = true
		if r.isManaged(item) {
			adopted[r.entries[item.ID()].Address] = true
		}
	}
	for instance := range r.states.own() {
		isOverwritten := r.code.edited.declares(instance) && !r.code.theirs.declares(instance)
		isKept := r.code.locked[instance.Address] || adopted[instance.Address]
		if isOverwritten && !isKept && !r.isGone(instance, isLive) {
			return fmt.Errorf("--force would plan to destroy %s, which is in the state and which this run does not "+
				"write; move it to a file of your own, or widen the scope to take it in", instance.Address)
		}
	}
	return nil
}

// isGone reports whether a resource's object is known to be deleted.
func (r *reconciler) isGone(instance *run.Instance, isLive map[mappings.ID]bool) bool {
	s := r.job.Survey
	t := s.Catalog.Type(instance.Type)
	if t == nil {
		return false
	}
	id := t.IDOf(instance.Attributes)
	if entry := r.entries[id]; entry != nil && entry.Status == workspace.Gone {
		return !isLive[id]
	}
	return !isLive[id] && s.Request.Snapshot == "" && r.live.wouldShow(id, s.Catalog.RootOf(t, instance.Attributes).ID)
}

// checkOverwrite refuses, where a state may be out of sight, a --force that would take an
// address out of the configuration or give it to another object. files are the new ones.
func (m *module) checkOverwrite(files map[string][]byte) error {
	if !m.job.Force || !m.states.unknown || m.code.edited.isEmpty() {
		return nil
	}
	harm := m.harmOfOverwrite(files)
	switch {
	case harm == "":
		return nil
	case m.lockIsMissing():
		return m.missingLock("--force " + harm + ", and that may plan a destroy")
	}
	return fmt.Errorf("--force %s, which %s does not know, and that may plan a destroy; add --state %s, so that "+
		"what is applied keeps its address, or --no-state if it was never applied",
		harm, filepath.Join(m.path, workspace.LockFile), m.path)
}

// harmOfOverwrite describes the first address of the edited files that the run does not keep for its object.
func (m *module) harmOfOverwrite(files map[string][]byte) string {
	willHave := map[string]string{}
	for _, entry := range m.next.Objects {
		if entry.Status == workspace.Managed || entry.Status == workspace.Forgotten {
			for _, address := range entry.Addresses() {
				willHave[address] = entry.ImportID
			}
		}
	}
	had := map[addrs.Address]string{}
	for _, each := range m.evaluated.root.Imports() {
		had[each.To], _ = knownText(each.ID)
	}
	changed := m.changedFiles(files)
	for _, address := range m.evaluated.addresses() {
		file := m.fileOf(address)
		id, isKept := willHave[address.String()]
		switch {
		case m.files[file] != edited || m.code.locked[address.String()]:
		case !isKept:
			return "would take out " + describe(address)
		case had[address] != "" && had[address] != id:
			return "would give another object " + describe(address)
		case had[address] == "" && m.lockIsMissing() && changed[file]:
			return "would rewrite " + describe(address) + " with no import block to say which object that is"
		}
	}
	for _, address := range slices.Sorted(maps.Keys(m.code.edited.released)) {
		if _, isKept := willHave[address]; !isKept && !m.code.locked[address] {
			return "would take out the moved or removed block for " + address
		}
	}
	return ""
}

// changedFiles returns the edited files that differ from the new ones.
func (t *target) changedFiles(files map[string][]byte) map[string]bool {
	changed := map[string]bool{}
	for name, author := range t.files {
		if author == edited {
			content, _ := workspace.ReadFile(t.path, name) // what cannot be read differs
			changed[name] = !workspace.Holds(content, files[name])
		}
	}
	return changed
}

func describe(address addrs.Address) string {
	if key, isKey := address.Key.Text(); isKey {
		return fmt.Sprintf("the key %q of %s", key, address.Block())
	}
	return address.String()
}
