package patch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// adding puts one unmanaged object into the code.
type adding struct {
	*writer
	// sibling is the resource beside which it goes, if there is one.
	sibling *holding
	// form is set if it becomes an entry of a map that exists.
	form     *form
	resource *model.Resource
}

// add gives each unmanaged object its address, and then writes them all.
func (p *planner) add() error {
	var placed []*adding
	for _, pl := range p.plans {
		if pl.Status != drift.Unmanaged {
			continue
		}
		pl.item = p.named[pl.Item.ID()]
		a := &adding{writer: &writer{p, pl}}
		if where, reason, settled := a.objection(); reason != "" {
			p.refuse(pl, where, reason)
		} else if !settled {
			if err := a.choosePlace(); err != nil {
				return err
			}
			if reason := pl.at.blocked(); reason != "" {
				p.refuse(pl, place{}, reason)
				continue
			}
			p.taken[pl.at.String()], placed = true, append(placed, a)
			p.export(pl.item, pl.at, pl.item.Values)
		}
	}
	return p.writeAdded(placed)
}

func (p *planner) writeAdded(placed []*adding) (err error) {
	if len(placed) == 0 {
		return nil
	}
	collections := map[model.Address][]*adding{}
	for _, a := range placed {
		if a.resource, err = p.link(a.item, a.at); err != nil {
			return err
		}
		if a.form == nil && len(a.at.key) > 0 {
			collections[a.at.address] = append(collections[a.at.address], a)
		}
	}
	imports, err := p.config.importsFile()
	if err != nil {
		return err
	}
	for _, a := range placed {
		a.writeAll(collections[a.at.address], imports)
	}
	return nil
}

// objection says why the object is not to be added, or that the code has it already.
func (a *adding) objection() (where place, reason string, settled bool) {
	if address := a.imported[a.item.ID()]; address != nil {
		return a.checkImported(address)
	}
	entry := a.entries[a.item.ID()]
	switch {
	case a.item.Skipped():
		return where, "the provider cannot import it: " + a.item.Skip.Reason, false
	case a.item.Held():
		return where, "generate holds it for review, as an import would plan a change: " + strings.Join(a.item.Holds, "; "), false
	case entry != nil && entry.Status == workspace.Rejected:
		return where, "generate holds it for review, as a real plan rejected it", false
	case model.Holds[model.Variable](a.item.Attributes):
		return where, reasonSecret + ", or needs one; generate writes the variable for that", false
	case a.lock != nil && a.lock.Options.Syntax == emit.JSON:
		return where, reasonJSON, false
	}
	if i := slices.IndexFunc(a.unapplied[a.Type], a.resembles); i >= 0 {
		twin := a.unapplied[a.Type][i]
		return twin.where(), twin.String() + " seems to declare it, but no import block with a literal id brings it in", false
	}
	for _, d := range a.config.imports {
		if d.to == nil && d.block != nil && strings.Contains(d.file.slice(spanOf(d.block.Range())), a.Type+".") && a.config.mentions(a.item.ObjectID) {
			return d.place, "this import block may already bring it in", false
		}
	}
	return where, a.vetoes[a.Finding], false
}

func (c *config) mentions(text string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.files)), func(f *file) bool { return strings.Contains(f.text, text) })
}

// checkImported looks at an object that is in the code, and not yet in the state.
func (a *adding) checkImported(address model.Path) (where place, reason string, settled bool) {
	at, m := a.config.find(address)
	switch {
	case m.dir != "" && !at.isDeclared():
		return where, "an import block brings it to " + address.String() + ", which the code does not declare", false
	case m.dir == "" || at.block == nil:
		return where, "", true
	}
	code, _ := at.node().value().(model.Object)
	comparison, _ := a.catalog.CompareCode(code, mappings.Expected{Attributes: a.item.Values}, a.Item) // its type has been compiled
	for _, change := range comparison.Pending {
		if wanted := valueAt(a.item.Attributes, change.LivePath[:1]); (wanted != nil || code[change.Path[0].Name] != nil) && a.item.HoldAt(change.LivePath) == "" &&
			!slices.ContainsFunc(a.item.Lifecycle.Ignored, func(ignored model.Ignored) bool { return overlap(ignored.Path, change.LivePath) }) {
			a.refuse(a.plan, at.where(), "it is yet to be imported as "+at.String()+", whose code differs; with no state, either may be the newer", change)
		}
	}
	return where, "", true
}

// resembles reports whether code that is in no state may be meant for the object.
func (a *adding) resembles(at instance) bool {
	if at.block == nil {
		return true
	}
	code, _ := at.node().value().(model.Object)
	maps.DeleteFunc(code, func(_ string, v model.Value) bool { return v == mappings.Unknown })
	assumed := a.item.Values.Pick(slices.Collect(maps.Keys(a.item.Type.Set))...)
	maps.Copy(assumed, code)
	return a.item.Type.ImportID(assumed) == a.item.ImportID || a.agrees(code)
}

// agrees reports whether the live object has the values of some attributes.
func (a *adding) agrees(attributes model.Object) bool {
	expected := maps.Clone(a.item.Values)
	maps.Copy(expected, attributes)
	comparison, err := a.catalog.Compare(mappings.Expected{Attributes: expected}, a.Item)
	return err == nil && len(comparison.Changes) == 0
}

// writeAll writes the object's code and its import block. collection holds the objects that share a new for_each block.
func (a *adding) writeAll(collection []*adding, imports *file) {
	reason := imports.obstacle
	switch {
	case reason != "":
	case a.form != nil:
		reason = a.writeEntry()
	case len(collection) > 0:
		a.writeCollection(collection)
	default:
		a.writeBlock()
	}
	if reason = cmp.Or(reason, a.attach(a.resource.Attributes)); reason != "" {
		a.veto(a.plan, reason) // others may refer to it, so the round is planned again
		return
	}
	a.writeImport(imports)
}

func (a *adding) writeBlock() {
	top := a.config.top(a.at.file)
	after := top.last()
	if a.sibling != nil {
		_, after = a.config.blockAt(a.sibling.at.place)
		for _, name := range a.item.Style().Shared { // the zone or account, as the sibling names it
			if code := a.sibling.at.source(name); code != "" && !isPerInstance(code) && model.Equal(a.sibling.Attributes[name], a.item.Values[name]) {
				a.resource.Attributes[name] = model.Code(code)
			}
		}
	}
	a.do(top.insertBlock(after, a.at.String(), string(emit.HCL.Document("", []emit.Block{emit.ResourceBlock(a.resource, a.provider())}))))
}

// writeCollection writes a new map and its block. Each of its objects asks for the same operation.
func (a *adding) writeCollection(collection []*adding) {
	if a != collection[0] && len(collection[0].operations) > 0 {
		a.do(collection[0].operations[0])
		return
	}
	const name = "collection"
	config := &model.Config{Provider: a.provider(), ReservedLocals: map[string]bool{}}
	for local := range a.at.module.locals {
		config.ReservedLocals[local] = true
	}
	for _, member := range collection {
		member.resource.File, member.resource.Locals = name, nil
		config.Resources = append(config.Resources, member.resource)
	}
	_, code, _ := strings.Cut(string(emit.Files(config, emit.HCL)[name+".tf"]), "\n\n") // without the header
	top := a.config.top(a.at.file)
	a.do(top.insertBlock(top.last(), a.at.address.String(), code))
}

func (a *adding) writeImport(f *file) {
	block, top := emit.ImportBlock(a.resource), a.config.top(f)
	if block.Groups[0][0].Value = model.Keyword(a.at.String()); len(a.at.module.address) == 0 {
		block = block.Through(a.provider())
	}
	after, address := top.last(), a.at.String()
	for _, d := range slices.Backward(a.config.imports) {
		if d.file == f && d.address < address {
			_, after = a.config.blockAt(d.place)
			break
		}
	}
	a.do(top.insertBlock(after, "~"+address, string(emit.HCL.Document("", []emit.Block{block}))))
}
