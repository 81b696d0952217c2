package generate

import (
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

var managedElsewhere = mappings.Elsewhere.Because("already managed by other configuration")

// holder is a resource that manages a live object, with the state that it is in.
type holder struct {
	claim
	source source
}

// applyStates leaves out what others manage, and follows the addresses that the
// directory's own state has.
func (r *reconciler) applyStates() {
	sources := append(slices.Clone(r.states.sources), source{state: &state{claims: r.inlineClaims()}})
	for _, s := range sources {
		for typeName := range s.claims.prefixLengths {
			r.report.inStates[typeName] = true
		}
	}
	for _, item := range r.items {
		var holders []holder
		for _, s := range sources {
			for _, c := range s.claims.on(item) {
				holders = append(holders, holder{claim: c, source: s})
			}
		}
		if r.isManaged(item) {
			r.followState(item, r.entries[item.ID()], holders)
		} else if canBeOwned(item) {
			r.leaveToOwner(item, holders)
		}
	}
}

// canBeOwned is false for an object that no configuration could manage.
func canBeOwned(item *mappings.Item) bool {
	return !item.Skipped() || item.Skip.Class == mappings.Elsewhere || item.Skip.Class.IsChoice()
}

// inlineClaims finds the objects that the user's resources declare within themselves.
func (r *reconciler) inlineClaims() claims {
	catalog := r.job.Survey.Catalog
	found := newClaims()
	hasInlineAlias := slices.ContainsFunc(catalog.Types, func(t *mappings.Type) bool {
		return slices.ContainsFunc(t.Aliases, func(alias mappings.Alias) bool { return alias.Inline })
	})
	instances := slices.Collect(r.states.instances(func(source) bool { return hasInlineAlias }))
	resources := make([]mappings.Holder, len(instances))
	for i, instance := range instances {
		resources[i] = mappings.Holder{
			Type: instance.Type, Attributes: instance.Attributes, Generated: r.isGenerated(instance),
		}
	}
	for i, inline := range catalog.InlineClaims(resources) {
		for _, to := range inline {
			found.add(instances[i], to)
		}
	}
	return found
}

func (r *reconciler) isGenerated(instance *run.Instance) bool {
	t := r.job.Survey.Catalog.Type(instance.Type)
	if t == nil {
		return false
	}
	entry := r.entries[t.IDOf(instance.Attributes)]
	return (entry != nil && entry.Status == workspace.Managed) || r.code.edited.declares(instance)
}

// followState settles an object of the lock file that a state has somewhere else.
func (r *reconciler) followState(item *mappings.Item, entry *workspace.Entry, holders []holder) {
	settled := slices.ContainsFunc(holders, func(h holder) bool { return isAt(entry, h.Address) })
	for _, h := range holders {
		inTheirFiles := r.code.theirs.declares(h.Instance)
		isOwn := h.source.isOwn() || inTheirFiles || r.code.edited.declares(h.Instance)
		switch {
		case isAt(entry, h.Address):
		case settled || !isOwn || !h.direct:
			r.report.warnf("%s is also managed as %s; it stays here, as dropping it would plan a destroy. "+
				"Remove it from one of the two states", entry.Address, h.Address)
		case inTheirFiles:
			item.Fixed = model.Address{}
			r.leaveTo(h, item)
			entry.Status = workspace.Elsewhere
			settled = true
		default:
			adopt(item, entry, h)
			settled = true
		}
	}
}

// adopt takes the state's address for an item. One that a generated block cannot
// have, such as an instance of count, is moved from instead.
func adopt(item *mappings.Item, entry *workspace.Entry, h holder) {
	if address, err := model.ParseAddress(h.Address); err == nil {
		item.Fixed = address
	}
	entry.Address = h.Address
	entry.Former = nil
}

// leaveToOwner settles an object that this directory has not written before.
func (r *reconciler) leaveToOwner(item *mappings.Item, holders []holder) {
	for _, h := range holders {
		isOurs := h.direct && h.Module == "" && !r.code.theirs.declares(h.Instance)
		if isOurs && (h.source.inDirectory || r.wasAddedByHand(h)) {
			// It is in this directory's state and in none of the user's files, so leaving it out would destroy it.
			entry := &workspace.Entry{Type: item.Type.Name, ImportID: item.ImportID}
			r.entries[item.ID()] = entry
			item.Skip = mappings.Skip{}
			item.Accepted = true
			adopt(item, entry, h)
			return
		}
		r.leaveTo(h, item)
	}
}

// wasAddedByHand reports whether an edited file holds a resource. The block's name
// alone does not say so: another generated directory has the same names.
func (r *reconciler) wasAddedByHand(h holder) bool {
	edits := r.code.edited
	return edits.declares(h.Instance) &&
		(h.source.knowsLock || edits.releases(h.Instance) || r.evaluated.mayHave(h.Addr()))
}

// leaveTo leaves an item to its holder, and refers to that if it is in this root module.
func (r *reconciler) leaveTo(h holder, item *mappings.Item) {
	item.Skip = managedElsewhere
	if address, err := model.ParseAddress(h.Address); err == nil && h.direct && r.code.theirs.declares(h.Instance) {
		item.Fixed = address
	}
}
