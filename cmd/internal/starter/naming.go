package starter

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// namesForExternal returns names for something outside the module, best first: its own name if it was read, and
// else those of what first uses it. One of several in a list is named after both, as pool eu of app is app_eu.
func (g *generaliser) namesForExternal(to mappings.Referent, at model.Path) []string {
	kind := g.catalog.Short(to.Type)
	names := g.namesFor(kind, at)
	own := g.src.anonymise(ownName(to))
	if own == "" {
		return names
	}
	if _, isOneOfSeveral := g.placeOf(at); isOneOfSeveral {
		own = qualified(g.entry.key, own)
	}
	return slices.Insert(names, 0, nameOf(kind, own))
}

// qualified puts an object's key before the name of something in it, unless the name begins with it.
func qualified(key, name string) string {
	if name != "" && strings.HasPrefix(nameOf(name), nameOf(key)) {
		return name
	}
	return key + "/" + name
}

// ownName returns the name of what a reference leads to, or "" if only its id is known.
func ownName(to mappings.Referent) string {
	switch {
	case to.Attribute != "id" && !opaqueID.MatchString(to.Value):
		return to.Value
	case to.Item != nil:
		return to.Item.Identity
	}
	return ""
}

// namesFor returns names for the input at a path of the entry, best first. They are made of the entry's key and the
// name of the object around the value, such as a pool and its origin. Its place is the last resort.
func (g *generaliser) namesFor(kind string, at model.Path) []string {
	key := cmp.Or(g.entry.key, g.typeName())
	inner := g.nameAround(at)
	if g.entry.hasTwin && inner == "" {
		if comment := g.src.anonymise(g.entry.live.Attributes.Text("comment")); isShort(comment) {
			key = twinNumber.ReplaceAllString(key, "")
			inner = comment
		}
	}
	object := qualified(key, inner)
	place, isOneOfSeveral := g.placeOf(at)
	if isOneOfSeveral {
		return []string{nameOf(kind, object, place)}
	}
	return []string{nameOf(kind, object), nameOf(kind, object, place)}
}

// twinNumber matches what tells the keys of twins apart.
var twinNumber = regexp.MustCompile(`/\d+$`)

// isShort reports whether free text can serve as a name.
func isShort(text string) bool {
	const mostWords = 4
	return text != "" && len(strings.Fields(text)) <= mostWords
}

// nameAround returns the name of the innermost nested object around a path that has one, or "".
func (g *generaliser) nameAround(at model.Path) string {
	attributes := g.entry.live.Attributes
	for depth := len(at) - 1; depth > 0; depth-- {
		object, _ := at[:depth].In(attributes).(model.Object)
		for _, naming := range []string{"name", "hostname", "ref", "description"} {
			name := g.src.anonymise(object.Text(naming))
			if name != "" && naming != at[depth].Name {
				return name + "/" + object.Text("path")
			}
		}
	}
	return ""
}

// placeOf returns the attribute or key that holds the value at a path, and its number if it is in a list of several.
func (g *generaliser) placeOf(at model.Path) (place string, isOneOfSeveral bool) {
	last := len(at) - 1
	if !at[last].IsIndex() {
		return g.src.anonymise(at[last].Name), false
	}
	place = g.src.anonymise(at[last-1].Name)
	list, _ := at[:last].In(g.entry.live.Attributes).(model.List)
	if len(list) < 2 {
		return place, false
	}
	return place + " " + strconv.Itoa(at[last].Index+1), true
}
