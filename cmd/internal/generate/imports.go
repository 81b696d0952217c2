package generate

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// An import block of the user's manages its object from the next apply on. The same
// id at a second address would be imported twice, and Terraform does not warn of that.

// applyImports leaves out the objects that the user's pending import blocks name.
func (r *reconciler) applyImports() error {
	pending := newClaims()
	var unknown []config.Import
	for _, each := range r.pendingImports() {
		if r.job.Force && r.files[each.Block.DefRange.Filename] == edited {
			return fmt.Errorf("--force would delete your import block for %s (%s), and a plan would then create "+
				"a second object; move the block to a file of your own", each.To, r.placeOf(each.Block))
		}
		found, isKnown := r.claimsOf(each)
		if !isKnown {
			unknown = append(unknown, each)
		}
		for _, to := range found {
			pending.add(&run.Instance{Address: each.To.String()}, to)
		}
	}
	for _, item := range r.items {
		for _, c := range pending.on(item) {
			r.leaveToImport(item, c.Address)
		}
	}
	for _, each := range unknown {
		if item := r.firstNew(func(t *mappings.Type) bool { return canManage(each.To.Type, t) }); item != nil {
			return fmt.Errorf("%s %s is new, and the import block at %s may name it: its id cannot be worked out. "+
				"Give its variables with --var-file or TF_VAR_, and its state with --state; delete it if it is "+
				"applied; or pass --exclude-type %[1]s", item.Type.Name, subjectOf(item), r.placeOf(each.Block))
		}
	}
	return nil
}

func (r *reconciler) leaveToImport(item *mappings.Item, address string) {
	entry := r.entries[item.ID()]
	switch {
	case r.isManaged(item) && !isAt(entry, address):
		r.report.warnf("%s is also imported as %s, and would get two owners; it stays here, as dropping it may "+
			"plan a destroy. Delete your import block, or replace it by a moved block", entry.Address, address)
	case !r.isManaged(item) && canBeOwned(item):
		item.Skip = managedElsewhere
	}
}

func (t *target) placeOf(block *config.Block) string {
	return fmt.Sprintf("%s:%d", filepath.Join(t.path, block.DefRange.Filename), block.DefRange.Start.Line)
}

// pendingImports returns the user's import blocks, without those that the directory's state makes Terraform ignore.
func (r *reconciler) pendingImports() []config.Import {
	imports := r.evaluated.root.Imports()
	if len(imports) == 0 {
		return nil
	}
	applied := map[string]bool{}
	for instance := range r.states.own() {
		applied[instance.Address] = true
	}
	return slices.DeleteFunc(slices.Clone(imports), func(each config.Import) bool {
		to := &run.Instance{
			Address: each.To.String(), Module: string(each.To.Module), Type: each.To.Type, Name: each.To.Name,
		}
		isAddedByHand := !r.code.locked[to.Address] && r.code.theirs.declares(to)
		isTheirs := r.files[each.Block.DefRange.Filename] == theirs || isAddedByHand
		return !isTheirs || (applied[to.Address] && !each.Unknown)
	})
}

// claimsOf returns the objects that an import block may name, and false if that cannot be known.
func (r *reconciler) claimsOf(each config.Import) ([]mappings.Claim, bool) {
	catalog := r.job.Survey.Catalog
	id, hasID := knownText(each.ID)
	if !hasID {
		identity, hasIdentity := knownTexts(each.Identity)
		if !hasIdentity {
			return nil, false
		}
		return catalog.Claims(each.To.Type, identity), true
	}
	var found []mappings.Claim
	for _, t := range catalog.Types {
		if !takesSameIDs(each.To.Type, t) {
			continue
		}
		// Where an id may end in "@" and its root, as with a region, the user may leave that to the configuration.
		for _, importID := range []string{id, id + "@" + r.rootOfImport(each, t)} {
			found = append(found, mappings.Claim{ID: mappings.ID{Type: t.Name, ImportID: importID}})
		}
	}
	return found, true
}

// rootOfImport returns the root that an import's resource, or else its provider, is set to; or "*" for any.
func (r *reconciler) rootOfImport(each config.Import, t *mappings.Type) string {
	var bodies []*config.Body
	if instance := r.evaluated.root.Instance(each.To); instance != nil {
		bodies = append(bodies, instance.Body(), instance.Provider().Body)
	}
	for _, body := range bodies {
		for _, kind := range t.Roots {
			value, isSet := body.Values[kind]
			if root, isKnown := knownText(value); isKnown {
				return root
			}
			if isSet && !value.IsNull() {
				return "*"
			}
		}
	}
	return "*"
}

// canManage reports whether a resource of a type may manage objects of t.
func canManage(typeName string, t *mappings.Type) bool {
	return t.Name == typeName ||
		slices.ContainsFunc(
			t.Aliases,
			func(alias mappings.Alias) bool { return alias.Type == typeName && !alias.Inline },
		)
}

// takesSameIDs reports whether a type is t, or another name for it.
func takesSameIDs(typeName string, t *mappings.Type) bool {
	return t.Name == typeName || slices.ContainsFunc(t.Aliases, func(alias mappings.Alias) bool {
		return alias.Type == typeName && alias.ImportID == nil && alias.Several == nil
	})
}

func knownText(value cty.Value) (string, bool) {
	if value == cty.NilVal {
		return "", false
	}
	value, _ = value.Unmark()
	if !value.IsKnown() || value.IsNull() || value.Type() != cty.String {
		return "", false
	}
	return value.AsString(), true
}

// knownTexts returns the strings of an object that is wholly known.
func knownTexts(value cty.Value) (model.Object, bool) {
	if value == cty.NilVal || value.IsNull() || !value.IsWhollyKnown() {
		return nil, false
	}
	value, _ = value.UnmarkDeep()
	if !value.Type().IsObjectType() && !value.Type().IsMapType() {
		return nil, false
	}
	texts := model.Object{}
	for name, attribute := range value.AsValueMap() {
		if text, isKnown := knownText(attribute); isKnown {
			texts[name] = model.String(text)
		}
	}
	return texts, true
}
