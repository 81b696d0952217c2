package starter

import (
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// generaliser puts placeholders in one entry's attributes.
type generaliser struct {
	*scope
	src    *genericSource
	copies *copyInputs
	// byAddress finds an entry by the address that references to it were made with.
	byAddress map[model.Address]*entry
	entry     *entry
	// sawOddCase says that the entry has the domain in capitals that var.domain would not give. With keepOddCase,
	// such a domain stays literal.
	sawOddCase, keepOddCase bool
}

// run sets the entry's generic and exact attributes.
func (g *generaliser) run() {
	e := g.entry
	e.generic = g.object(e.live.Attributes, e.typ.schema, nil)
	e.exact = e.generic
	if g.sawOddCase {
		g.keepOddCase = true
		e.exact = g.object(e.live.Attributes, e.typ.schema, nil)
	}
	if e.typ.isSubject {
		g.owner()
		maps.Copy(e.generic, g.subject.Attributes)
		maps.Copy(e.exact, g.subject.Attributes)
	}
}

func (g *generaliser) object(values model.Object, fields []*mappings.Field, at model.Path) model.Object {
	generic := make(model.Object, len(values))
	for _, name := range values.Keys() {
		inner := at.Attribute(name)
		isAssigned := g.catalog.Starter.Assigned
		if isAssigned != nil && isAssigned(g.entry.item, inner, model.Text(values[name])) {
			continue
		}
		f := fieldNamed(fields, name)
		generic[name] = g.value(values[name], f, f.Type, inner)
	}
	return generic
}

func (g *generaliser) value(v model.Value, f *mappings.Field, t schema.Type, at model.Path) model.Value {
	switch v := v.(type) {
	case model.Object:
		if t.Kind() == schema.Object {
			return g.object(v, f.Children, at)
		}
		members := make(model.Object, len(v))
		for _, key := range v.Keys() {
			members[key] = g.value(v[key], f, t.Element(), at.Key(key))
		}
		return members
	case model.List:
		return g.elements(v, f, t, at)
	case model.Blocks:
		return model.Blocks(g.elements(v, f, t, at))
	case model.Call:
		return model.Call{Function: v.Function, Arguments: g.elements(v.Arguments, f, "", at)}
	case model.String:
		if derived := g.deriveAddress(string(v)); derived != nil {
			return derived
		}
		return g.replaceOrigin(g.text(string(v), f, at), f, at)
	}
	return model.MapLeaves(v, nil, func(_ model.Path, part model.Value) model.Value { return g.leaf(part, f, at) })
}

func (g *generaliser) elements(elements []model.Value, f *mappings.Field, t schema.Type, at model.Path) model.List {
	generic := make(model.List, len(elements))
	for i, element := range elements {
		generic[i] = g.value(element, f, t.Element(), at.Index(i))
	}
	return generic
}

// leaf handles an expression, or a part of a template.
func (g *generaliser) leaf(v model.Value, f *mappings.Field, at model.Path) model.Value {
	switch v := v.(type) {
	case model.String:
		return g.text(string(v), f, at)
	case model.Reference:
		target := g.byAddress[v.To]
		if target.typ.isSubject && v.Attribute == "id" {
			return g.subjectID()
		}
		if target.typ.isSubject {
			return g.replaceSource(target.item.Exports[v.Attribute], at)
		}
		return model.Reference{To: target.id(), Attribute: v.Attribute}
	case model.Variable:
		return g.secret(v, at)
	case model.File:
		return g.file(v, at)
	}
	return v
}

func (g *generaliser) subjectID() model.Code {
	id := model.String(g.src.root.ID)
	return g.src.placeholders.add(placeholder{kind: subjectIDKind, code: localRef(g.subjectIDName()), value: id})
}

func (g *generaliser) owner() model.Code {
	id := model.String(g.src.root.Owner)
	return g.src.placeholders.add(placeholder{kind: ownerKind, code: ownerVariable, value: id})
}

func (g *generaliser) region() model.Code {
	kind := g.src.region.Kind
	isWord := validation(matches("", varRef(kind)), "%[1]s must be the name of a %[1]s.", kind)
	description := "The " + kind + " of the objects that have one."
	return g.src.placeholders.add(newInput(kind, model.String(g.src.region.ID), description, isWord))
}

// typeName is the entry's type without the provider's prefix.
func (g *generaliser) typeName() string { return g.catalog.Short(g.entry.typ.Name) }

func (g *generaliser) usedBy(at model.Path) string {
	return strings.TrimSpace(g.typeName()+" "+g.entry.key) + ": " + g.src.anonymise(at.Dotted())
}

// replaceOrigin returns a placeholder for text that is an origin's address, and else the value.
func (g *generaliser) replaceOrigin(v model.Value, f *mappings.Field, at model.Path) model.Value {
	address, literal := v.(model.String)
	isOrigin := g.catalog.Starter.Origin
	if !literal || isOrigin == nil || g.entry.ownedBecause != "" || !isOrigin(g.entry.item, f.Path) {
		return v
	}
	if _, err := netip.ParseAddr(string(address)); err != nil && !strings.ContainsAny(string(address), "./") {
		return v // a word of the platform's, such as a status to answer with
	}
	p := placeholder{kind: originKind, value: address, UsedBy: g.usedBy(at)}
	return g.src.placeholders.addKeyed(string(address), p, g.namesFor("", at)...).code
}

// text replaces what a declared reference names outside the module, and then what is the source's in the rest.
func (g *generaliser) text(text string, f *mappings.Field, at model.Path) model.Value {
	wholeLinks := slices.DeleteFunc(slices.Clone(f.Links), func(link mappings.Link) bool { return link.Within != nil })
	switch {
	case isBlank(text) || text == g.src.root.ID || text == g.src.root.Owner || text == g.src.root.Name:
		return g.replaceSource(text, at)
	case len(wholeLinks) > 0:
		return g.reference(g.known.referent(text, wholeLinks...), at)
	}
	if to, isID := g.undeclaredReferent(text, f); isID {
		return g.reference(to, at)
	}
	var v model.Value = model.String(text)
	for _, link := range f.Links {
		v = replaceFound(v, findLinked(link), func(found string) model.Value {
			if to := g.known.referent(found, link); !g.isPortable(to) {
				return g.external(to, at)
			}
			return model.String(found)
		})
	}
	return replaceFound(v, findAll, func(rest string) model.Value { return g.replaceSource(rest, at) })
}

// undeclaredReferent says what an id or an ARN names, in a field that is no declared reference. It goes by the
// field's name: a cluster for cluster_id, a device for device.id, and a certificate for certificate_arn.
func (g *generaliser) undeclaredReferent(text string, f *mappings.Field) (to mappings.Referent, found bool) {
	match := referringField.FindStringSubmatch(f.Path)
	switch {
	case match == nil || g.known.byID[text].Value != "":
		return to, false
	case match[2] == "id":
		found = isOpaqueID(text)
	default:
		found = opaqueID.MatchString(text)
	}
	return mappings.Referent{Type: match[1], Attribute: match[2], Value: text}, found
}

// isPortable reports whether a value names the same thing for every caller, and so may stay.
func (g *generaliser) isPortable(to mappings.Referent) bool {
	if root := g.src.root; g.subject != nil && (to.Value == root.Name || to.Value == root.ID) {
		return true // it follows the module's own inputs
	}
	if portable := g.catalog.Starter.Portable; portable != nil {
		return portable(to)
	}
	return !opaqueID.MatchString(to.Value)
}

// reference handles a value that names something outside the module.
func (g *generaliser) reference(to mappings.Referent, at model.Path) model.Value {
	if g.isPortable(to) {
		return g.replaceSource(to.Value, at)
	}
	return g.external(to, at)
}

// external returns the placeholder for something outside the module.
func (g *generaliser) external(to mappings.Referent, at model.Path) model.Code {
	p := placeholder{kind: externalKind, value: model.String(to.Value), Referent: to, UsedBy: g.usedBy(at)}
	if declared := g.entry.item.Locals[at.Dotted()]; declared != "" {
		return g.src.placeholders.addKeyed(to.Value, p, nameOf(g.src.anonymise(declared))).code
	}
	return g.src.placeholders.addKeyed(to.Type+" "+to.Value, p, g.namesForExternal(to, at)...).code
}

// replaceSource replaces the source's credentials, unique names, ids, region and domains, wherever they stand in text.
func (g *generaliser) replaceSource(text string, at model.Path) model.Value {
	v := g.replaceNames(g.replaceCredentials(text, at), at)
	if id := g.src.root.ID; len(id) >= shortestID {
		v = replaceFound(v, findText(id), func(string) model.Value { return g.subjectID() })
	}
	if id := g.src.root.Owner; len(id) >= shortestID {
		v = replaceFound(v, findText(id), func(string) model.Value { return g.owner() })
	}
	if id := g.src.region.ID; id != "" {
		v = replaceFound(v, findText(id), func(string) model.Value { return g.region() })
	}
	v = replaceFound(v, findIDs, func(id string) model.Value {
		if to, known := g.known.byID[id]; known && to.Item != g.entry.item && !g.isPortable(to) {
			return g.external(to, at)
		}
		return model.String(id)
	})
	v = g.replaceDomains(v)
	return replaceFound(v, g.src.domain.find, func(spelling string) model.Value {
		code, exact := g.src.domain.expression(spelling)
		g.sawOddCase = g.sawOddCase || !exact
		if !exact && g.keepOddCase {
			return model.String(spelling)
		}
		value := model.String(strings.ToLower(spelling))
		return g.src.placeholders.add(placeholder{kind: domainKind, code: code, value: value})
	})
}
