package starter

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// The elements of a declared list, such as a ruleset's rules, make a group of
// their own, so that a caller can change one without restating the others. That
// group has no resource: its whole reads it. The key of a part is its whole's, a
// slash and a name, and its position keeps the order.
const (
	position = "position"
	// positionStep leaves room to put a part between two others.
	positionStep = 10
	// wholeKeyCode is the key of the whole that the part under "key" belongs to.
	wholeKeyCode = `regex("^(.*)/", key)[0]`
)

// partsOf returns the group of a group's parts, if its type declares any.
func (m *Module) partsOf(whole *group) *group {
	declared, has := m.catalog.Starter.Parts[whole.Name]
	if !has {
		return nil
	}
	place := &mappings.Field{Name: position, Path: position, Settable: true, Attribute: schema.Attribute{Type: schema.Type(schema.Number), Optional: true}}
	parts := newGroup(&mappings.Type{Name: whole.Name + "_" + declared.Noun, File: whole.File},
		append([]*mappings.Field{place}, fieldNamed(whole.schema, declared.Attribute).Children...))
	parts.whole, parts.attribute = whole, declared.Attribute
	return parts
}

// splitParts moves the parts of an entry into entries of their own.
func (m *Module) splitParts(src *source, whole *entry) {
	g := whole.group.parts
	if g == nil {
		return
	}
	general, exact := whole.general.Objects(g.attribute), whole.exact.Objects(g.attribute)
	delete(whole.general, g.attribute)
	delete(whole.exact, g.attribute)
	style := &model.Style{Order: append([]string{position}, whole.Style.Order...)}
	for i, original := range whole.Attributes.Objects(g.attribute) {
		e := &entry{Resource: &model.Resource{Style: style}, item: whole.item, group: g, owned: whole.owned, general: general[i], exact: exact[i]}
		e.general[position] = model.Int(int64(i+1) * positionStep)
		e.exact[position] = e.general[position]
		name := ""
		for _, attribute := range m.catalog.Starter.Parts[whole.group.Name].Names {
			name = cmp.Or(name, mappings.Slug(m.scrub(src, original.Text(attribute))))
		}
		e.key = whole.key + "/" + cmp.Or(name, strconv.Itoa(i+1))
		src.place(e, "_")
		if m.byType[g.Name] == nil {
			m.byType[g.Name], m.groups = g, append(m.groups, g)
		}
		src.parts, whole.parts, g.entries = append(src.parts, e), append(whole.parts, e), append(g.entries, e)
	}
}

// divideParts gives each block of the whole a block of parts.
func (g *group) divideParts(taken names) {
	mirrors := map[*block]*block{}
	for i, of := range g.whole.blocks {
		mirrors[of] = &block{group: g, name: of.name, local: g.input, of: of}
		if i > 0 {
			mirrors[of].local = taken.take(g.input, of.name)
		}
		g.blocks = append(g.blocks, mirrors[of])
	}
	for _, e := range g.entries {
		if g.blockOf[e.key] == nil {
			b := mirrors[g.whole.blockOf[e.key[:strings.LastIndex(e.key, "/")]]]
			b.keys, g.blockOf[e.key] = append(b.keys, e.key), b
		}
	}
}

// hasParts is false if no source has any, and the list is then an attribute like others.
func (g *group) hasParts() bool { return g.parts != nil && len(g.parts.entries) > 0 }

// gathered is the argument that lists the parts of a block's instance, in order.
func (b *block) gathered() emit.Argument {
	return commented(argument(b.attribute, code(`values({
		for key, part in local.%s :
		format("%%012.3f %%s", try(part.%[2]s + 0, 99999999), key) => { for name, value in part : name => value if name != "%[2]s" }
		if %[3]s == each.key
	})`, b.local, position, wholeKeyCode)), "In order of position. Those without one come last, in order of key.")
}

// orphanGuard refuses a part that would be dropped because it names no whole.
func (g *group) orphanGuard() emit.Block {
	return emit.Condition("precondition",
		code("!var.%s || alltrue([for key, part in var.%s : contains(%s, %s) if can(keys(part))])", g.toggle, g.input, g.whole.keysOf(""), wholeKeyCode),
		text("A key of %s does not begin with a key of %s. Correct it, or add that entry to %[2]s.", g.input, g.whole.input))
}
