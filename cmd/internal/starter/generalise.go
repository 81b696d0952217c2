package starter

import (
	"cmp"
	"maps"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// generaliser puts placeholders in one entry's attributes.
type generaliser struct {
	*Module
	src   *source
	entry *entry
	// keepCase leaves a domain that var.domain would spell otherwise; respelt
	// says that there was one.
	keepCase, respelt bool
}

func (m *Module) generalise(src *source, e *entry) {
	g := &generaliser{Module: m, src: src, entry: e}
	e.general = g.object(e.Attributes, e.group.schema, nil)
	if e.exact = e.general; g.respelt {
		g.keepCase = true
		e.exact = g.object(e.Attributes, e.group.schema, nil)
	}
	if e.group.isSubject {
		src.fixed(owner, ownerInput, src.root.Owner)
		maps.Copy(e.general, m.subject.Attributes)
		maps.Copy(e.exact, m.subject.Attributes)
	}
}

func (g *generaliser) object(values model.Object, fields []*mappings.Field, at model.Path) model.Object {
	general := make(model.Object, len(values))
	for _, name := range values.Keys() {
		inner := at.Attribute(name)
		if assigned := g.catalog.Starter.Assigned; assigned != nil && assigned(g.entry.item, inner, model.Text(values[name])) {
			continue
		}
		f := fieldNamed(fields, name)
		general[name] = g.value(values[name], f, f.Type, inner)
	}
	return general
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
		return g.originOr(g.text(string(v), f), f)
	}
	return model.MapLeaves(v, nil, func(_ model.Path, part model.Value) model.Value { return g.leaf(part, f, at) })
}

func (g *generaliser) elements(elements []model.Value, f *mappings.Field, t schema.Type, at model.Path) model.List {
	general := make(model.List, len(elements))
	for i, element := range elements {
		general[i] = g.value(element, f, t.Element(), at.Index(i))
	}
	return general
}

// leaf handles an expression, or a part of a template.
func (g *generaliser) leaf(v model.Value, f *mappings.Field, at model.Path) model.Value {
	switch v := v.(type) {
	case model.String:
		return g.text(string(v), f)
	case model.Reference:
		target := g.src.byAddress[v.To]
		if target.group.isSubject && v.Attribute == "id" {
			return g.subjectID()
		} else if target.group.isSubject {
			return g.plain(target.item.Exports[v.Attribute])
		}
		return model.Reference{To: target.place(), Attribute: v.Attribute}
	case model.Variable:
		return g.secret(v, at)
	case model.File:
		return g.file(v)
	}
	return v
}

func (g *generaliser) subjectID() model.Code {
	return g.src.fixed(subjectID, code("local.%s_id", g.subject.Kind), g.src.root.ID)
}

func (g *generaliser) usedBy(attribute string) string {
	return strings.TrimSpace(g.catalog.Short(g.entry.group.Name)+" "+g.entry.key) + ": " + attribute
}

// originOr returns an input for text that is an origin's address, and else the value.
func (g *generaliser) originOr(v model.Value, f *mappings.Field) model.Value {
	address, literal := v.(model.String)
	isOrigin := g.catalog.Starter.Origin
	if !literal || isOrigin == nil || g.entry.owned != "" || !isOrigin(g.entry.item, f.Path) {
		return v
	}
	if _, err := netip.ParseAddr(string(address)); err != nil && !strings.ContainsAny(string(address), "./") {
		return v // a word of the platform's, such as a status to answer with
	}
	return g.src.keyed(origin, string(address), placeholder{value: address, usedBy: g.usedBy(f.Path)},
		cmp.Or(g.entry.key, g.catalog.Short(g.entry.group.Name))).code
}

// text replaces what a declared reference names outside the module, and then
// what plain finds in the rest.
func (g *generaliser) text(text string, f *mappings.Field) model.Value {
	whole := slices.DeleteFunc(slices.Clone(f.Links), func(link mappings.Link) bool { return link.Within != nil })
	switch {
	case isBlank(text) || text == g.src.root.ID || text == g.src.root.Owner || text == g.src.root.Name:
		return g.plain(text)
	case len(whole) > 0:
		return g.outside(g.known.referent(whole, text), f.Path)
	case kindNamedBy(f) != "" && opaqueID.FindString(text) == text && g.known.byID[text].Value == "":
		return g.outside(mappings.Referent{Type: kindNamedBy(f), Attribute: "id", Value: text}, f.Path)
	}
	var v model.Value = model.String(text)
	for _, link := range f.Links {
		v = replaceSpans(v, groupFinder(link), func(found string) model.Value {
			if to := g.known.referent([]mappings.Link{link}, found); !g.isPortable(to) {
				return g.external(to, f.Path)
			}
			return model.String(found)
		})
	}
	return replaceSpans(v, wholeSpan, g.plain)
}

// kindNamedBy says what a field that is no declared reference holds the ids of,
// going by its name: cluster for cluster_id, and device for device.id.
func kindNamedBy(f *mappings.Field) string {
	for _, suffix := range []string{"_id", "_ids", ".id"} {
		if before, found := strings.CutSuffix(f.Path, suffix); found {
			return before[strings.LastIndex(before, ".")+1:]
		}
	}
	return ""
}

func (g *generaliser) isPortable(to mappings.Referent) bool {
	if root := g.src.root; g.subject != nil && (to.Value == root.Name || to.Value == root.ID) {
		return true // it follows the module's own inputs
	}
	if portable := g.catalog.Starter.Portable; portable != nil {
		return portable(to)
	}
	return !opaqueID.MatchString(to.Value)
}

func (g *generaliser) outside(to mappings.Referent, attribute string) model.Value {
	if g.isPortable(to) {
		return g.plain(to.Value)
	}
	return g.external(to, attribute)
}

// external returns the input for something outside the module. It is named after
// the thing if that has a name, and else after what first uses it.
func (g *generaliser) external(to mappings.Referent, attribute string) model.Code {
	name := g.entry.key
	if to.Attribute != "id" && !opaqueID.MatchString(to.Value) {
		name = g.scrub(g.src, to.Value)
	}
	proposed := placeholder{value: model.String(to.Value), referent: to, usedBy: g.usedBy(attribute)}
	if declared := g.entry.item.Locals[attribute]; declared != "" {
		return g.src.keyed(external, to.Value, proposed, g.scrub(g.src, declared)).code
	}
	return g.src.keyed(external, to.Type+" "+to.Value, proposed, g.catalog.Short(to.Type), name).code
}

// plain replaces the source's ids, its region and its domain, wherever they stand in text.
func (g *generaliser) plain(text string) model.Value {
	var v model.Value = model.String(text)
	if id := g.src.root.ID; len(id) >= shortestID {
		v = replaceSpans(v, wordFinder(id), func(string) model.Value { return g.subjectID() })
	}
	if id := g.src.root.Owner; len(id) >= shortestID {
		v = replaceSpans(v, wordFinder(id), func(string) model.Value { return g.src.fixed(owner, ownerInput, id) })
	}
	if at := g.src.region; at.ID != "" {
		v = replaceSpans(v, wordFinder(at.ID), func(string) model.Value { return g.src.fixed(region, code("var.%s", at.Kind), at.ID) })
	}
	v = replaceSpans(v, func(text string) [][]int { return opaqueID.FindAllStringIndex(text, -1) }, func(id string) model.Value {
		if to, known := g.known.byID[id]; known && to.Item != g.entry.item && !g.isPortable(to) {
			return g.external(to, "in its text")
		}
		return model.String(id)
	})
	return replaceSpans(v, g.src.domain.find, func(spelling string) model.Value {
		expression, exact := g.src.domain.expression(spelling)
		if g.respelt = g.respelt || !exact; !exact && g.keepCase {
			return model.String(spelling)
		}
		return g.src.fixed(domainName, expression, strings.ToLower(spelling))
	})
}

func (g *generaliser) secret(v model.Variable, at model.Path) model.Value {
	// The variable's name ends with what it is, after the label of its object.
	label := strings.ReplaceAll(strings.TrimPrefix(g.entry.item.Name.Label, "_"), "-", "_") + "_"
	short := g.catalog.Short(g.entry.group.Name)
	what := strings.TrimPrefix(strings.TrimPrefix(v.Name, short+"_"), label)
	p := g.src.keyed(secret, v.Name, placeholder{value: v, usedBy: g.usedBy(at.String())}, short, g.entry.key, what)
	if v.Nonsensitive {
		return model.Call{Function: "nonsensitive", Arguments: model.List{p.code}}
	}
	return p.code
}

// file renames a body after its entry. Where its text holds something of the
// caller's, a marker stands in the file, and is replaced as the file is read.
func (g *generaliser) file(file model.File) model.Value {
	short := g.catalog.Short(g.entry.group.Name)
	name := g.src.keyed(body, file.Path, placeholder{}, short, g.entry.key).name
	var content strings.Builder
	var filled []model.Code
	markerOf := func(expression model.Code) string {
		marker := "{{" + nameOf(string(expression)) + "-" + mappings.Digest(string(expression)) + "}}"
		if expression == domainInput {
			marker = "{{" + string(expression) + "}}"
		}
		for strings.Contains(file.Content, marker) {
			marker = "{" + marker + "}"
		}
		return marker
	}
	model.MapLeaves(g.plain(file.Content), nil, func(_ model.Path, part model.Value) model.Value {
		if expression, isCode := part.(model.Code); isCode {
			content.WriteString(markerOf(expression))
			filled = append(filled, expression)
		}
		content.WriteString(model.Text(part))
		return part
	})
	var v model.Value = model.File{Path: "files/" + name + path.Ext(file.Path), Content: content.String()}
	slices.Sort(filled)
	for _, expression := range slices.Compact(filled) {
		v = model.Call{Function: "replace", Arguments: model.List{v, model.String(markerOf(expression)), expression}}
	}
	return v
}
