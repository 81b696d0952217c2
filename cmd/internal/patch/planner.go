package patch

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// plan is what to do about one finding.
type plan struct {
	*drift.Finding
	// at is where the object is declared, or is to be. item is the live object, named.
	at         instance
	item       *mappings.Item
	operations []operation
	refusals   []Refusal
	// patched holds the attributes that are edited, and unsettled those that still differ from what is live.
	patched, unsettled map[string]bool
	// home is set for a new object that generate is to look after.
	home bool
}

// planner plans the edits to one reading of a root module.
type planner struct {
	*run
	config *config
	plans  []*plan
	// held are the resources of the state by the address that the code has for them.
	held map[string][]*holding
	// siblings are the same by type and root, and editable those whose code can be edited.
	siblings, editable map[kin][]*holding
	// imported holds the objects that import blocks are yet to bring in.
	imported map[mappings.ID]model.Path
	// taken holds the addresses that were given out in this round.
	taken     map[string]bool
	unapplied map[string][]instance
	graphs    map[*module]graph
	exporters map[*module][]*mappings.Item
	passable  map[passage]string
}

type kin struct{ typeName, root string }

// holding is a resource of the state, with its code and its live object, either of which may be missing.
type holding struct {
	*drift.Resource
	at   instance
	item *mappings.Item
}

// plan reads the module with some files replaced, and plans each finding.
func (r *run) plan(replaced contents) (*planner, error) {
	c, err := load(tree{r.dir, replaced, r.parsed})
	if err != nil {
		return nil, err
	}
	p := &planner{
		run: r, config: c, held: map[string][]*holding{}, siblings: map[kin][]*holding{}, imported: map[mappings.ID]model.Path{},
		taken: map[string]bool{}, unapplied: map[string][]instance{}, editable: map[kin][]*holding{},
		graphs: map[*module]graph{}, exporters: map[*module][]*mappings.Item{}, passable: map[passage]string{},
	}
	p.readState()
	p.readImports()
	for _, finding := range r.findings {
		p.plans = append(p.plans, &plan{Finding: finding, patched: map[string]bool{}, unsettled: map[string]bool{}})
	}
	if err := p.add(); err != nil { // first, so that other objects can refer to the new ones
		return nil, err
	}
	for _, pl := range p.plans {
		switch pl.Status {
		case drift.Changed:
			err = p.change(pl)
		case drift.Missing:
			p.remove(pl)
		}
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *planner) readState() {
	for _, resource := range p.resources {
		address := p.config.moved(terraform.ParsePath(resource.Address))
		h := &holding{Resource: resource}
		p.held[address.String()] = append(p.held[address.String()], h)
		p.config.objects[address.String()] = resource.Attributes
		if h.at, _ = p.config.find(address); h.at.resource == nil {
			continue
		}
		h.at.instances++
		if t := p.catalog.Type(resource.Type); t != nil && h.at.isDeclared() {
			if h.item = p.live[t.IDOf(resource.Attributes)]; h.item != nil {
				p.siblings[kinOf(h.item)] = append(p.siblings[kinOf(h.item)], h)
				p.export(h.item, h.at, resource.Attributes)
			}
		}
	}
}

func kinOf(item *mappings.Item) kin { return kin{item.Type.Name, item.Root.ID} }

func (p *planner) readImports() {
	awaited := map[string]bool{}
	for _, d := range p.config.imports {
		at, _ := p.config.find(d.to)
		if len(d.to) < 2 || p.held[d.address] != nil {
			continue
		}
		id := mappings.ID{Type: d.to[max(0, len(d.to)-len(at.key)-2)].Name, ImportID: p.importID(d)}
		if item := p.live[id]; item != nil {
			p.imported[id], p.config.objects[d.address], awaited[d.address] = d.to, item.Values, true
			if at.isDeclared() {
				p.export(item, at, item.Values)
			}
		}
	}
	for _, m := range p.config.modules {
		for _, r := range m.resources {
			for _, at := range r.declared() {
				if address := at.String(); p.held[address] == nil && !awaited[address] && m.obstacle == "" {
					p.unapplied[r.address.Type] = append(p.unapplied[r.address.Type], at)
				}
			}
		}
	}
}

func (p *planner) importID(d *directive) string {
	if native, isNative := d.id.(hclsyntax.Expression); isNative {
		return model.Text((&node{scope: &scope{module: p.config.root}, file: d.file}).with(native).resolve().value())
	}
	return model.Text(constant(d.id))
}

// locate finds the code of a finding's resource, or says why it cannot be edited.
func (p *planner) locate(pl *plan) (h *holding, where place, reason string) {
	address := p.config.moved(terraform.ParsePath(pl.Address))
	at, m := p.config.find(address)
	switch holdings := p.held[address.String()]; {
	case !p.isOwn(pl.Dir):
		return nil, where, "it is in the state of another directory"
	case len(holdings) != 1:
		return nil, where, "several states have this address"
	case m.dir == "":
		return nil, m.call, m.obstacle
	case !at.isDeclared():
		return nil, where, reasonUndeclared
	default:
		pl.at = at
		return holdings[0], at.where(), ""
	}
}

const reasonUndeclared = "the code does not declare it"

// refuse lists a finding, or some of its changes, for a person.
func (p *planner) refuse(pl *plan, where place, reason string, changes ...mappings.Change) {
	refusal := Refusal{Status: pl.Status, Subject: pl.Address, Reason: reason}
	if where.file != nil {
		refusal.File, refusal.Line = filepath.Join(p.dir, where.file.name), where.file.lineOf(where.offset)
	}
	if pl.Status == drift.Unmanaged {
		refusal.Subject = pl.Type + " " + pl.Root.Name + ": " + pl.Key + " (id " + pl.ID + ")"
	}
	if len(changes) == 0 {
		pl.refusals = append(pl.refusals, refusal)
	}
	for _, change := range changes {
		refusal.Attribute, refusal.Live = change.Path.String(), describe(change)
		pl.refusals, pl.unsettled[change.Path[0].Name] = append(pl.refusals, refusal), true
	}
}

func describe(change mappings.Change) string {
	const longest = 500
	switch {
	case change.Edit == mappings.Removed:
		return "(removed)"
	case change.Edit == mappings.Moved:
		return "(moved to " + change.LivePath.String() + ")"
	case change.Sensitive():
		return "(sensitive)"
	}
	return console.Shortened(emit.Inline(change.Live, nil), longest)
}

func (pl *plan) drifted() (changes []mappings.Change) {
	for _, change := range pl.Changes {
		changes = append(changes, change.Exact)
	}
	return changes
}

// export lets others refer to an object, by the values on which it and its resource agree.
func (p *planner) export(item *mappings.Item, at instance, attributes model.Object) {
	address, named := at.local()
	if len(item.Exports) == 0 || !named {
		return
	}
	exporter := &mappings.Item{Type: item.Type, Root: item.Root, Skip: mappings.Elsewhere.Because(""), Fixed: address, Exports: map[string]string{}}
	for name, value := range item.Exports {
		if attributes.Text(name) == value {
			exporter.Exports[name] = value
		}
	}
	p.exporters[at.module] = append(p.exporters[at.module], exporter)
}

// link returns an object as configuration at an instance, with references to
// the module's other resources wherever they close no cycle.
func (p *planner) link(item *mappings.Item, at instance) (*model.Resource, error) {
	if p.graphs[at.module] == nil {
		p.graphs[at.module] = at.module.graph()
	}
	g, own := p.graphs[at.module], *item
	own.Skip, own.Accepted, own.Fixed = mappings.Skip{}, true, at.address
	items, dependents := []*mappings.Item{&own}, g.dependents(at.address.String())
	for _, exporter := range p.exporters[at.module] {
		if !dependents[exporter.Fixed.Block().String()] {
			items = append(items, exporter)
		}
	}
	written, _, err := p.catalog.Assemble(items, mappings.Flat)
	if err != nil {
		return nil, err
	}
	for reference := range model.Find[model.Reference](written[0].Attributes) {
		g.connect(at.address.String(), reference.To.Block().String())
	}
	written[0].Address, _ = at.local()
	return written[0], nil
}
