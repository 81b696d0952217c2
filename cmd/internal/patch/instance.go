package patch

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

// instance is a block, or one instance of it.
type instance struct {
	*resource
	// key is empty, or the one step that for_each or count adds.
	key model.Path
}

// find returns the instance at an address, which the block may no longer have.
// If there is no block, it returns the last module on the way.
func (c *config) find(address model.Path) (instance, *module) {
	m := c.root
	for len(address) > 2 && address[0].Name == "module" && m.calls[address[1].Name] != nil {
		if m, address = m.calls[address[1].Name], address[2:]; isKey(address[0]) {
			address = address[1:]
		}
	}
	if len(address) < 2 {
		return instance{}, m
	}
	return instance{m.resources[model.Address{Type: address[0].Name, Name: address[1].Name}], address[2:]}, m
}

func (i instance) path() model.Path {
	return slices.Concat(i.module.address.Attribute(i.address.Type).Attribute(i.address.Name), i.key)
}

func (i instance) String() string { return i.path().String() }

// local is the address within the instance's module. An instance of count has none.
func (i instance) local() (model.Address, bool) {
	address := i.address
	if len(i.key) > 0 {
		address.Key = i.key[0].Name
	}
	return address, len(i.key) == 0 || address.Key != ""
}

func (r *resource) blocked() string { return cmp.Or(r.module.obstacle, r.obstacle, r.file.obstacle) }

func (r *resource) has(name string) bool {
	return r.block != nil && r.block.Body.Attributes[name] != nil
}

func (r *resource) body() *container { return r.module.config.container(r.file, r.block) }

// forEach returns the value of for_each, or nil.
func (r *resource) forEach() *node {
	if r.entries == nil && r.has("for_each") {
		r.entries = (&node{scope: &scope{module: r.module}, file: r.file}).with(r.block.Body.Attributes["for_each"].Expr).resolve()
	}
	return r.entries
}

// table returns the literal map that for_each reads, or nil.
func (r *resource) table() *container {
	if entries := r.forEach(); entries != nil && entries.isObject() {
		return entries.members
	}
	return nil
}

// isDeclared reports whether the code has the instance, as far as that can be known.
func (i instance) isDeclared() bool {
	switch {
	case i.resource == nil:
		return false
	case i.block == nil || i.obstacle != "" || i.has("count"):
		return true
	case len(i.key) == 0 || !i.has("for_each"):
		return len(i.key) == 0 && !i.has("for_each")
	case i.table() != nil:
		_, declared := i.table().named[i.key[0].Name]
		return declared
	}
	return true
}

// declared returns the instances that can be read off the code.
func (r *resource) declared() (all []instance) {
	if table := r.table(); table != nil {
		for _, it := range table.items {
			all = append(all, instance{r, model.Path{}.Key(it.name)})
		}
	} else if !r.has("for_each") && !r.has("count") {
		all = append(all, instance{resource: r})
	}
	return all
}

// isRepeated reports whether several objects may come from the block.
func (r *resource) isRepeated() bool {
	return r.instances > 1 || (r.table() != nil && len(r.table().items) > 1)
}

// entry returns each.value, or nil without for_each.
func (i instance) entry() *node {
	if i.forEach() == nil || len(i.key) == 0 {
		return nil
	}
	entry := *i.forEach().child(i.key[0])
	entry.own = true
	return &entry
}

// node returns the block as this instance sees it.
func (i instance) node() *node { return i.nodeFor(i.entry()) }

func (i instance) nodeFor(entry *node) *node {
	s := &scope{module: i.module, resource: i.resource, entry: entry}
	if len(i.key) > 0 {
		s.key = i.key[0].Name
	}
	return &node{scope: s, file: i.file, span: spanOf(i.block.Range()), members: i.body()}
}

// where is the instance's entry, or else its block.
func (i instance) where() place {
	if table := i.table(); table != nil && len(i.key) > 0 {
		if position, declared := table.named[i.key[0].Name]; declared {
			return place{table.file, table.items[position].start}
		}
	}
	return i.place
}

func isKey(step model.Step) bool { return step.Key || step.IsIndex() }

func stepFor(key model.Value) model.Step {
	if number, isNumber := key.(model.Number); isNumber {
		return model.Step{Index: int(number.Float())}
	}
	return model.Step{Name: model.Text(key), Key: true}
}
