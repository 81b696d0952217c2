package generate

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// module is one root module in the making.
type module struct {
	*target
	job *Job
	// next is the lock file that the run will leave.
	next *workspace.Lock
	// entries are those of the old lock file. Reconciling amends them.
	entries map[mappings.ID]*workspace.Entry
	items   []*mappings.Item
	// occupied holds the addresses of the directory's own state.
	occupied []string
	// seesState says that the directory's own state is among those that were read.
	seesState bool
	// ownInstances are the resources of the directory's own state.
	ownInstances []run.Instance
	// stateIsUnreadable says that there is a local state, which is encrypted or damaged.
	stateIsUnreadable bool
	report            *Report
}

func newModule(job *Job, t *target, next *workspace.Lock) *module {
	m := &module{target: t, job: job, next: next, entries: map[mappings.ID]*workspace.Entry{}, report: newReport(job)}
	for i, entry := range t.lock.Objects {
		m.entries[entry.ID()] = &t.lock.Objects[i]
	}
	return m
}

// isManaged reports whether the last run wrote an item, and it is still ours.
func (m *module) isManaged(item *mappings.Item) bool {
	entry := m.entries[item.ID()]
	return entry != nil && entry.Status == workspace.Managed
}

// assemble names the items and returns their configuration. It completes the next lock file.
func (m *module) assemble() (config *model.Config, err error) {
	catalog, options := m.job.Survey.Catalog, m.job.Options
	catalog.Assign(m.items, mappings.Reserved{Addresses: m.reserved(), Variables: m.theirs.Variables})
	config = &model.Config{Provider: m.provider(), ReservedLocals: m.theirs.Locals, Declared: m.takenOver}
	if config.Resources, config.Review, err = catalog.Assemble(m.items, options.Layout); err != nil {
		return nil, err
	}
	m.recordEntries()
	for _, entry := range m.next.Objects {
		if entry.Status == workspace.Managed || entry.Status == workspace.Forgotten {
			config.Moves = append(config.Moves, movesOf(entry)...)
		}
		if entry.Status == workspace.Forgotten {
			config.Forgotten = append(config.Forgotten, model.Address{Type: entry.Type, Name: entry.Name.Label})
		}
	}
	return config, nil
}

func (m *module) provider() model.Provider {
	options := m.job.Options
	provider := m.job.Survey.Catalog.Provider(m.job.Survey.Inventory)
	provider.Alias = options.ProviderAlias
	provider.Source, provider.Version = cmp.Or(options.ProviderSource, provider.Source), cmp.Or(options.ProviderVersion, provider.Version)
	m.report.warn(m.fit(&provider))
	return provider
}

// reserved returns the addresses that no new object may take: the user's, the
// state's, and any that the lock file has ever given out.
func (m *module) reserved() map[model.Address]bool {
	reserved := map[model.Address]bool{}
	for block := range m.theirs.Resources {
		reserved[block] = true
	}
	texts := slices.Clone(m.occupied)
	for _, entry := range m.lock.Objects {
		if texts = append(texts, entry.Former...); entry.Fixed {
			texts = append(texts, entry.Address)
		}
		for _, address := range entry.Name.Addresses(entry.Type) {
			reserved[address] = true
		}
	}
	for _, text := range texts {
		if address, err := model.ParseAddress(text); err == nil {
			reserved[address] = true
		}
	}
	m.releaseOwnKeys(reserved)
	return reserved
}

// releaseOwnKeys lets an object that is being named anew take back a key that was once its own.
func (m *module) releaseOwnKeys(reserved map[model.Address]bool) {
	for _, item := range m.items {
		if entry := m.entries[item.ID()]; entry != nil && item.Name == (mappings.Name{}) {
			address := model.Address{Type: entry.Type, Name: entry.Name.Block, Key: item.Identity}
			if slices.Contains(entry.Former, address.String()) {
				delete(reserved, address)
			}
		}
	}
}

// recordEntries fills the next lock file from the items, and from the old
// entries of objects that are no more.
func (m *module) recordEntries() {
	recorded := make(map[mappings.ID]bool, len(m.items))
	m.next.Objects = make([]workspace.Entry, 0, len(m.items))
	for _, item := range m.items {
		if !item.Written() && item.Skip.Class != mappings.Elsewhere {
			m.recordRejected(item)
			continue
		}
		entry := workspace.NewEntry(item)
		if old := m.entries[item.ID()]; old != nil && old.Status != workspace.Elsewhere && item.Written() {
			entry.Former = movedFrom(old, entry.Address)
		}
		m.next.Objects, recorded[item.ID()] = append(m.next.Objects, entry), true
		m.keepRoot(item.Root)
	}
	for _, entry := range m.lock.Objects {
		if !recorded[entry.ID()] && (entry.Status == workspace.Gone || entry.Status == workspace.Forgotten) {
			m.next.Objects = append(m.next.Objects, entry)
		}
	}
	slices.SortFunc(m.next.Objects, func(a, b workspace.Entry) int {
		return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Address, b.Address), cmp.Compare(a.ImportID, b.ImportID))
	})
	slices.SortFunc(m.next.Roots, func(a, b discover.Root) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
}

func (m *module) keepRoot(root discover.Root) {
	if !slices.ContainsFunc(m.next.Roots, func(known discover.Root) bool { return known.ID == root.ID }) {
		m.next.Roots = append(m.next.Roots, root)
	}
}

// movedFrom returns an entry's former addresses once it is at an address. The
// state may be at any of them, as any run may not have been applied.
func movedFrom(entry *workspace.Entry, address string) []string {
	return slices.DeleteFunc(entry.Addresses(), func(earlier string) bool { return earlier == address })
}

// movesOf chains an entry's former addresses to its present one.
func movesOf(entry workspace.Entry) []model.Move {
	moves := make([]model.Move, len(entry.Former))
	to := entry.Address
	for i, from := range slices.Backward(entry.Former) {
		moves[i], to = model.Move{From: from, To: to}, from
	}
	return moves
}
