package patch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// form is how an entry of a for_each map describes an object.
type form struct {
	// members holds, by attribute, the absent member that the block reads it from.
	members map[string]*node
	// key is the attribute that each.key gives, and whole the one that each.value gives.
	key, whole string
	// unpassed are the attributes that the block must learn to pass on.
	unpassed []string
}

// fit makes the object an entry of a block's map, if that would give the live object and change no other.
func (a *adding) fit(r *resource, siblings []*holding) bool {
	if r.blocked() != "" || r.table() == nil || a.item.AddressIn(mappings.ForEach).Key == "" {
		return false
	}
	var sibling *holding
	if i := slices.IndexFunc(siblings, func(h *holding) bool { return h.at.resource == r }); i >= 0 {
		sibling = siblings[i]
	}
	at := instance{r, model.Path{}.Key(a.item.Name.Key)}
	f := a.formIn(at, sibling)
	if f == nil {
		return false
	}
	if f.key != "" {
		at.key = model.Path{}.Key(a.item.Values.Text(f.key))
	}
	for f.key == "" && (at.isDeclared() || !a.isFree(at)) {
		at.key[0].Name += "-" + mappings.Digest(a.item.ImportID)
	}
	slot := at.entry()
	if at.isIterated() || at.key[0].Name == "" || at.isDeclared() || !a.isFree(at) || slot.blocked(r) != "" {
		return false
	}
	a.at, a.form = at, f
	a.home = a.isHome(r.file, sibling)
	return true
}

// formIn reads a block as it would be for an empty entry. It returns nil if no entry gives the object.
func (a *adding) formIn(at instance, sibling *holding) *form {
	empty := &node{scope: &scope{module: at.module}, file: at.file, members: &container{file: at.file}, own: true}
	f, fixed, unpassed := &form{members: map[string]*node{}}, model.Object{}, maps.Clone(a.item.Attributes)
	steps, attributes := at.nodeFor(empty).children()
	for i, n := range attributes {
		name := steps[i].Name
		delete(unpassed, name)
		_, shared := n.sharer(false)
		switch value := n.value(); {
		case n.absent && n.holder == empty.members && !shared:
			f.members[name] = n
		case n.isEachKey && f.key == "":
			f.key = name
		case n.members == empty.members && !shared:
			f.whole = name
		case !at.has(name) || isPerInstance(at.source(name)):
			return nil
		case !model.Holds[model.Keyword](value):
			fixed[name] = value
		case sibling == nil:
			return nil
		default:
			fixed[name] = sibling.Attributes[name]
		}
	}
	f.unpassed = unpassed.Keys()
	if !a.agrees(fixed) || slices.ContainsFunc(f.unpassed, func(name string) bool { return f.whole != "" || at.obstacleToPassing(name) != "" }) {
		return nil
	}
	return f
}

func (a *adding) writeEntry() (reason string) {
	wanted, entry := a.resource.Attributes, model.Object{}
	for name, n := range a.form.members {
		value := wanted[name]
		if needed := n.pins > 0 || n.value() != nil; value == nil && !needed {
			continue
		}
		if value == nil && a.item.IsDefault(model.PathTo(name), a.item.Values[name]) {
			value = a.item.Values[name]
		}
		if n.fallback == nil || !model.Equal(n.value(), value) {
			entry[n.name] = value
		}
	}
	for _, name := range a.form.unpassed {
		entry[name], reason = wanted[name], cmp.Or(reason, a.passOn(a.at.resource, name))
	}
	for _, name := range entry.Keys() {
		reason = cmp.Or(reason, a.admit(a.at.resource, name))
	}
	argument := emit.Argument{Comments: a.resource.Comments, Name: a.at.key[0].Name, Value: entry, Order: a.order()}
	if a.form.whole != "" {
		argument.Value = wanted[a.form.whole]
	}
	table := a.at.table()
	a.do(table.insert(table.sortedPlace(argument.Name), argument.Name, spellEntry(argument, table)))
	return reason
}

// sortedPlace returns the item after which a key belongs: in order if the keys are in order, or else last.
func (c *container) sortedPlace(key string) int {
	if !slices.IsSortedFunc(c.items, func(a, b item) int { return cmp.Compare(a.name, b.name) }) {
		return c.last()
	}
	i, _ := slices.BinarySearchFunc(c.items, key, func(it item, key string) int { return cmp.Compare(it.name, key) })
	return i - 1
}

// spellEntry writes an entry as generate does, but tall if all the others are, and with a key as bare as the last one's.
func spellEntry(entry emit.Argument, table *container) string {
	last := ""
	if len(table.items) > 0 {
		last = table.file.slice(table.items[table.last()].span)
	}
	_, isObject := entry.Value.(model.Object)
	entry.Tall = isObject && len(table.items) > 0 && !slices.ContainsFunc(table.items, func(it item) bool { return !table.isTall(it) })
	wrapped := emit.HCL.Document("", []emit.Block{{Type: "locals", Groups: [][]emit.Argument{{{Name: "map", Entries: []emit.Argument{entry}}}}}})
	lines := strings.Split(strings.ReplaceAll(string(wrapped), "\n    ", "\n"), "\n")
	code := strings.Join(lines[2:len(lines)-3], "\n")
	if last != "" && !strings.HasPrefix(last, `"`) && hclsyntax.ValidIdentifier(entry.Name) && entry.Name != "for" {
		code = strings.Replace(code, model.Quote(entry.Name)+" =", entry.Name+" =", 1)
	}
	return code
}
