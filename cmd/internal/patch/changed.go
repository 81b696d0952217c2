package patch

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	reasonConflict = "conflict: the code differs from the state too, which is a change that is not applied yet"
	reasonSecret   = "it holds a secret"
)

// changing brings one object's live changes into its code.
type changing struct {
	*writer
	mappings.CodeComparison
	root *node
	// wanted is the object as generate would write it, and ignored the block's ignore_changes.
	wanted  model.Object
	ignored []model.Path
}

// task is the changes that one edit of a node settles.
type task struct {
	node       *node
	path, live model.Path
	changes    []mappings.Change
	// rearranges says that the changes add, remove or move elements of the node.
	rearranges bool
}

func (p *planner) change(pl *plan) error {
	h, where, reason := p.locate(pl)
	if reason == "" && (pl.at.block == nil || pl.at.obstacle != "") {
		reason = pl.at.blocked()
	}
	if reason != "" {
		p.refuse(pl, where, reason, pl.drifted()...)
		return nil
	}
	pl.item = p.named[pl.Item.ID()]
	resource, err := p.link(pl.item, pl.at)
	if err != nil {
		return err
	}
	c := &changing{writer: &writer{planner: p, plan: pl}, root: pl.at.node(), wanted: resource.Attributes, ignored: h.Ignored}
	code, _ := c.root.value().(model.Object)
	state := mappings.Expected{Attributes: h.Attributes, Ignored: h.Ignored, Sensitive: h.Sensitive}
	if c.CodeComparison, err = p.catalog.CompareCode(code, state, pl.Item); err != nil {
		return err
	}
	for _, t := range c.tasks() {
		c.settle(t)
	}
	return nil
}

// tasks gathers the differences between the code and what is live, by the node that must change.
func (c *changing) tasks() (tasks []*task) {
	byPath := map[string]*task{}
	for _, change := range c.Pending {
		t := c.reach(change)
		if byPath[t.path.String()] == nil {
			byPath[t.path.String()], tasks = t, append(tasks, t)
		}
		t = byPath[t.path.String()]
		t.changes = append(t.changes, change)
	}
	return tasks
}

// reach follows a change's path for as long as both the code and the wanted value have something there.
func (c *changing) reach(change mappings.Change) *task {
	t, length := &task{node: c.root}, len(change.Path)
	if change.Edit != mappings.Updated {
		length--
	}
	for depth := 1; depth <= length; depth++ {
		t.node, t.path, t.live = t.node.child(change.Path[depth-1]), change.Path[:depth], change.LivePath[:depth]
		if t.node.members == nil && t.node.blocks == nil {
			return t
		}
		if wanted, _ := c.wantedAt(t.live); wanted == nil && model.IsZero(valueAt(c.item.Values, t.live)) && !c.isPlainDefault(change.LivePath) {
			return t
		}
	}
	t.rearranges = change.Edit != mappings.Updated
	return t
}

func (c *changing) isPlainDefault(live model.Path) bool {
	value := valueAt(c.item.Values, live)
	return model.Text(value) != "" && c.item.IsDefault(live, value)
}

// wantedAt returns what generate would write at a live path. It is not found
// within a list of which generate leaves elements out.
func (c *changing) wantedAt(live model.Path) (wanted model.Value, found bool) {
	for i, step := range live {
		if step.IsIndex() && len(elementsOf(valueAt(c.wanted, live[:i]))) != len(elementsOf(valueAt(c.item.Values, live[:i]))) {
			return nil, false
		}
	}
	return valueAt(c.wanted, live), true
}

func valueAt(v model.Value, path model.Path) model.Value {
	for _, step := range path {
		object, _ := v.(model.Object)
		if elements := elementsOf(v); step.IsIndex() && step.Index < len(elements) {
			v = elements[step.Index]
		} else {
			v = object[step.Name]
		}
	}
	return v
}

func elementsOf(v model.Value) model.List {
	if blocks, nested := v.(model.Blocks); nested {
		return model.List(blocks)
	}
	list, _ := v.(model.List)
	return list
}

// settle makes a task's edit, or lists its changes.
func (c *changing) settle(t *task) {
	name := t.path[0].Name
	if wanted, found := c.wantedAt(t.live); found && wanted == nil && t.node.absent && t.node.value() == nil {
		return // the provider computes what is left out
	}
	drifted := slices.DeleteFunc(slices.Clone(t.changes), func(change mappings.Change) bool { return !c.isDrift(change) })
	if c.unsettled[name] = c.unsettled[name] || len(drifted) < len(t.changes); len(drifted) == 0 {
		return
	}
	before := len(c.operations)
	reason := cmp.Or(c.objection(t), c.vetoes[c.Finding])
	switch {
	case reason != "":
	case len(drifted) < len(t.changes):
		reason = "the edit would also take in a change that is ignored"
	case t.rearranges:
		reason = c.rearrange(t)
	default:
		reason = c.assign(t)
	}
	if reason == "" && len(c.operations) == before {
		reason = "the code already spells what is live, but does not seem to give it"
	}
	if reason != "" {
		c.operations = c.operations[:before]
		c.refuse(c.plan, t.node.place(), reason, drifted...)
	}
	c.patched[name] = c.patched[name] || reason == ""
}

// isDrift tells a difference that the platform made from one that only the code made, or that a rule ignores.
func (c *changing) isDrift(pending mappings.Change) bool {
	return slices.ContainsFunc(c.drifted(), func(drift mappings.Change) bool {
		switch {
		case drift.Edit == pending.Edit && drift.Edit != mappings.Updated && drift.Edit != mappings.Added:
			return slices.Equal(listOf(drift.LivePath), listOf(pending.LivePath))
		case pending.Edit == mappings.Removed || pending.Edit == mappings.Moved:
			return drift.Edit != mappings.Removed && drift.Edit != mappings.Moved && mappings.Within(listOf(pending.LivePath), drift.LivePath)
		case drift.Edit == mappings.Removed || drift.Edit == mappings.Moved:
			return mappings.Within(listOf(drift.LivePath), pending.LivePath)
		}
		return overlap(pending.LivePath, drift.LivePath)
	})
}

func listOf(element model.Path) model.Path { return element[:len(element)-1] }

// objection says why a task's node must be left alone whatever is written there.
func (c *changing) objection(t *task) string {
	reader, read := c.at.readerOf(t.path[0].Name)
	switch {
	case slices.ContainsFunc(t.changes, func(change mappings.Change) bool { return change.Sensitive() && change.Edit != mappings.Moved }):
		return reasonSecret
	case c.at.blocked() != "":
		return c.at.blocked()
	case t.node.obstacle != "":
		return t.node.obstacle
	case slices.ContainsFunc(c.Unapplied, t.conflictsWith):
		return reasonConflict
	case read:
		return "it is shared: " + reader.String() + " reads this attribute"
	case c.Shifted[t.path[0].Name]:
		return "the list has elements that the platform does not report, so it is not certain which one changed"
	case c.item.HoldAt(t.live) != "":
		return "the provider would plan a change whatever is written: " + c.item.HoldAt(t.live)
	}
	for _, ignored := range c.item.Lifecycle.Ignored {
		if overlap(ignored.Path, t.live) {
			return "the live value needs " + ignored.Path.String() + " in ignore_changes"
		}
	}
	if i := slices.IndexFunc(c.ignored, func(ignored model.Path) bool { return mappings.Within(ignored, t.path) }); i >= 0 {
		return "ignore_changes names " + c.ignored[i].String() + ", which the edit would disturb"
	}
	return ""
}

// conflictsWith reports whether the task's edit would touch a change that is not applied yet.
func (t *task) conflictsWith(unapplied mappings.Change) bool {
	if unapplied.Edit != mappings.Updated && mappings.Within(listOf(unapplied.Path), t.path) && (!t.rearranges || len(unapplied.Path) == len(t.path)+1) {
		return true
	}
	if t.rearranges && len(unapplied.Path) > len(t.path) { // it is within an element, which may stay
		return slices.ContainsFunc(t.changes, func(change mappings.Change) bool {
			return change.Edit == mappings.Removed && mappings.Within(unapplied.Path, change.Path)
		})
	}
	return (unapplied.Edit == mappings.Updated || unapplied.Edit == mappings.Removed) && overlap(unapplied.Path, t.path)
}

// assign gives a task's node the live value.
func (c *changing) assign(t *task) string {
	wanted, found := c.wantedAt(t.live)
	live, n := valueAt(c.item.Values, t.live), t.node
	switch _, isCall := wanted.(model.Call); {
	case !found && len(t.path) == len(t.changes[0].Path):
		wanted = t.changes[0].Live
	case wanted == nil && c.isPlainDefault(t.live):
		wanted = live
	case !found, wanted == nil && !model.IsZero(live) && !c.item.IsDefault(t.live, live):
		return "the live value cannot be written there"
	case isCall && !n.absent && n.encoded == nil:
		wanted = live
	}
	if n.absent && len(t.path) == 1 && n.holder.kind == bodyKind && c.at.table() != nil && !model.Holds[model.Blocks](wanted) {
		if entry := c.at.entry(); entry.isObject() {
			return c.addToEntry(entry, n.name, wanted)
		}
	}
	return c.write(n, t.live, wanted)
}

// addToEntry sets an attribute that the block does not pass on yet.
func (c *changing) addToEntry(entry *node, name string, wanted model.Value) string {
	member := entry.child(model.Step{Name: name})
	if reason := c.passOn(c.at.resource, name); reason != "" {
		return reason
	}
	return c.write(member, model.PathTo(name), wanted)
}
