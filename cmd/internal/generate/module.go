package generate

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// module is one root module: its directory as it was, and what the run will leave there.
type module struct {
	*target
	job       *Job
	states    *moduleStates
	evaluated evaluation
	// entries and storedRoots are those of the old lock file, by id. Reconciling amends the entries.
	entries     map[mappings.ID]*workspace.Entry
	storedRoots map[string]discover.Root
	// next is the lock file that the run will leave.
	next   *workspace.Lock
	items  []*mappings.Item
	report *Report
	// directory knows the objects of all the modules of the run.
	directory *mappings.Directory
}

func newModule(job *Job, t *target, states *moduleStates, next *workspace.Lock) *module {
	m := &module{
		target:      t,
		job:         job,
		states:      states,
		evaluated:   t.code.evaluate(states),
		entries:     make(map[mappings.ID]*workspace.Entry, len(t.lock.Objects)),
		storedRoots: rootsByID(t.lock.Roots),
		next:        next,
		report:      newReport(job),
	}
	for i := range t.lock.Objects {
		entry := &t.lock.Objects[i]
		m.entries[entry.ID()] = entry
	}
	return m
}

// isManaged reports whether the last run wrote an item, and it is still ours.
func (m *module) isManaged(item *mappings.Item) bool {
	entry := m.entries[item.ID()]
	return entry != nil && entry.Status == workspace.Managed
}

// takeStored adds an object as the lock file has it.
func (m *module) takeStored(entry *workspace.Entry) error {
	root, isStored := m.storedRoots[entry.Root]
	if !isStored {
		root = m.job.Survey.Inventory.Root(entry.Root)
	}
	item, err := entry.Item(m.job.Survey.Catalog, root)
	if err != nil {
		return err
	}
	if entry.Status == workspace.Elsewhere {
		m.stillElsewhere(item, entry)
		if !item.Skipped() {
			return nil
		}
	}
	m.items = append(m.items, item)
	return nil
}

// stillElsewhere remembers what an earlier --state showed, so that a run without
// it does not import the object a second time.
func (m *module) stillElsewhere(item *mappings.Item, entry *workspace.Entry) {
	if m.job.NoState {
		return
	}
	item.Skip = managedElsewhere
	item.Fixed = model.Address{}
	if m.code.theirs.resources[blockOf(entry)] {
		item.Fixed, _ = model.ParseAddress(entry.Address) // one that does not parse is not referred to
	}
}

// assemble names the items and returns their configuration. It completes the next lock file.
func (m *module) assemble() (*model.Config, error) {
	catalog := m.job.Survey.Catalog
	catalog.Assign(m.items, mappings.Reserved{Addresses: m.reserved(), Variables: namesIn(m.code.own.Variables)})
	outputs := m.outputs()
	written, review, err := m.directory.Assemble(m.items, m.job.Options.Layout, outputs)
	if err != nil {
		return nil, err
	}
	m.next.Options.Edition = m.edition()
	if m.edition() < currentEdition {
		m.useFirstEdition(slices.Concat(written, review))
	}
	config := &model.Config{
		Provider:       m.provider(),
		Resources:      written,
		Review:         review,
		ReservedLocals: namesIn(m.code.own.Locals),
		Declared:       m.code.takenOver,
		Excluded:       map[model.Address]bool{},
	}
	if m.isBeside() {
		m.next.Beside = &workspace.Beside{Outputs: outputsReadBy(written, outputs)}
		m.nameRootIDs(config)
	}
	m.recordEntries()
	for _, entry := range m.next.Objects {
		if entry.Status == workspace.Managed || entry.Status == workspace.Forgotten {
			config.Moves = append(config.Moves, movesOf(entry)...)
		}
		if entry.Status == workspace.Forgotten {
			address := model.Address{Type: entry.Type, Name: entry.Name.Label}
			config.Forgotten = append(config.Forgotten, address)
			config.Excluded[address] = entry.Excluded
		}
	}
	return config, nil
}

func namesIn[Map ~map[string]V, V any](byName Map) model.Names {
	names := make(model.Names, len(byName))
	for name := range byName {
		names[name] = true
	}
	return names
}

// reserved returns the addresses that no new object may take: the user's, the
// state's, and any that the lock file has ever given out.
func (m *module) reserved() map[model.Address]bool {
	reserved := workspace.Reserve(m.lock)
	for block := range m.code.theirs.resources {
		reserved.Take(block.String())
	}
	for instance := range m.states.instances(source.isOwn) {
		reserved.Take(instance.Address)
	}
	// An object that is being named anew may take back a key that was once its own.
	for _, item := range m.items {
		if entry := m.entries[item.ID()]; entry != nil && item.Name == (mappings.Name{}) {
			address := model.Address{Type: entry.Type, Name: entry.Name.Block, Key: item.Identity}
			if slices.Contains(entry.Former, address.String()) {
				reserved.Release(address)
			}
		}
	}
	return reserved.Addresses()
}

// recordEntries fills the next lock file from the items, and from the old
// entries of objects that are no more.
func (m *module) recordEntries() {
	recorded := make(map[mappings.ID]bool, len(m.items))
	roots := rootsByID(m.next.Roots)
	m.next.Objects = make([]workspace.Entry, 0, len(m.items))
	for _, item := range m.items {
		entry, isRecorded := m.entryOf(item)
		if !isRecorded {
			continue
		}
		m.next.Objects = append(m.next.Objects, entry)
		recorded[item.ID()] = true
		if _, isKnown := roots[item.Root.ID]; !isKnown {
			roots[item.Root.ID] = item.Root
			m.next.Roots = append(m.next.Roots, item.Root)
		}
	}
	for id, entry := range m.entries {
		if !recorded[id] && (entry.Status == workspace.Gone || entry.Status == workspace.Forgotten) {
			m.next.Objects = append(m.next.Objects, *entry)
		}
	}
	slices.SortFunc(m.next.Objects, func(a, b workspace.Entry) int {
		return cmp.Or(
			cmp.Compare(a.Type, b.Type),
			cmp.Compare(a.Address, b.Address),
			cmp.Compare(a.ImportID, b.ImportID),
		)
	})
	slices.SortFunc(m.next.Roots, func(a, b discover.Root) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
}

// entryOf returns what the next lock file says of an item, and false if it says nothing.
func (m *module) entryOf(item *mappings.Item) (workspace.Entry, bool) {
	old := m.entries[item.ID()]
	switch {
	case item.Written() && old != nil && old.Status != workspace.Elsewhere:
		entry := workspace.NewEntry(item)
		entry.Former = old.FormerAt(entry.Address)
		return entry, true
	case item.Written() || item.Skip.Class == mappings.Elsewhere:
		return workspace.NewEntry(item), true
	case item.Held() && old != nil && old.Status == workspace.Rejected:
		return rejectedEntry(item, old), true
	}
	return workspace.Entry{}, false
}

// movesOf chains an entry's former addresses to its present one.
func movesOf(entry workspace.Entry) []model.Move {
	moves := make([]model.Move, len(entry.Former))
	to := entry.Address
	for i, from := range slices.Backward(entry.Former) {
		moves[i] = model.Move{From: from, To: to}
		to = from
	}
	return moves
}
