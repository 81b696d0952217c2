// Package link turns ids into references, in the attributes that are declared to
// hold them and nowhere else, and keeps the graph of blocks free of cycles.
package link

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/model"
)

// Object is a resource that may refer to others, or be referred to.
type Object struct {
	Address model.Address
	Root    discover.Root
	// Held objects are written where Terraform does not load them, and so close no cycle.
	Held bool
}

// Linker links the resources of one root module.
type Linker struct {
	exporters map[export][]Object
	blocks    Graph
	// Outputs holds, by an id, the code that gives it where no object of the module has it.
	Outputs map[string]model.Code
}

// export is a value by which objects of a type are known.
type export struct {
	fields.Target
	value string
}

// New returns a Linker that knows of no object yet.
func New() *Linker {
	return &Linker{exporters: map[export][]Object{}, blocks: Graph{}}
}

// Export lets others refer to an object by the value of one of its attributes.
func (l *Linker) Export(object Object, by fields.Target, value string) {
	key := export{by, value}
	l.exporters[key] = append(l.exporters[key], object)
}

// Depend records that one block reads another, so that no link closes a cycle with that.
func (l *Linker) Depend(from, to model.Address) { l.blocks.Connect(from, to) }

// Linked is an object with references in place of exported values.
type Linked struct {
	Attributes model.Object
	// Comments explain each reference that would close a cycle. It is the one linked last.
	Comments []string
	// Literals are the ids that name nothing in the root module.
	Literals []Literal
}

// Literal is an id that tells a reader nothing.
type Literal struct {
	ID string
	// Type is what the attribute refers to. Where there is no such type, Meaning says what it holds.
	Type, Meaning string
}

// Link links one object.
func (l *Linker) Link(from Object, attributes model.Object, all fields.List) Linked {
	run := linking{Linker: l, from: from}
	run.Attributes = run.object(attributes, all)
	return run.Linked
}

// find returns the one object that a value names, as seen from another. Names
// recur between roots, so the other's own root comes first, and then its account's.
func (l *Linker) find(to fields.Target, value string, from Object) *Object {
	all := l.exporters[export{to, value}]
	for _, near := range []func(Object) bool{
		func(other Object) bool { return other.Root.ID == from.Root.ID },
		func(other Object) bool { return other.Root.Owner == from.Root.Owner },
	} {
		if i := slices.IndexFunc(all, near); i >= 0 {
			if slices.ContainsFunc(all[i+1:], near) {
				return nil
			}
			return &all[i]
		}
	}
	return nil
}

// linking is the Linker at work on one object.
type linking struct {
	*Linker
	from Object
	Linked
}

func (l *linking) object(attributes model.Object, all fields.List) model.Object {
	linked := maps.Clone(attributes)
	for _, f := range all {
		if f.Meaning != "" {
			l.noteMeaning(attributes[f.Name], f)
		}
		if v := attributes[f.Name]; v != nil && (len(f.References) > 0 || len(f.Children) > 0) {
			linked[f.Name] = l.value(v, f)
			if fields.IsSet(f.Type) && model.Holds[model.Reference](linked[f.Name]) {
				linked[f.Name] = byAddress(linked[f.Name])
			}
		}
	}
	return linked
}

// byAddress sorts a set that now holds references. It was in the order of the
// ids, which means nothing to a reader, and differs between two equal estates.
func byAddress(set model.Value) model.Value {
	switch set := set.(type) {
	case model.List:
		return fields.SortedSet(set)
	case model.Blocks:
		return model.Blocks(fields.SortedSet(model.List(set)))
	}
	return set
}

func (l *linking) value(v model.Value, f *fields.Field) model.Value {
	if len(f.Children) == 0 {
		return model.MapLeaves(v, nil, func(_ model.Path, leaf model.Value) model.Value { return l.leaf(leaf, f) })
	}
	return fields.Place{}.Rewrite(v, f.Type, func(part model.Value, _ fields.Place) model.Value {
		if object, ok := part.(model.Object); ok {
			return l.object(object, f.Children)
		}
		return part
	})
}

// leaf applies each of a field's references to whatever is still literal.
func (l *linking) leaf(v model.Value, f *fields.Field) model.Value {
	for _, r := range f.References {
		v = model.MapLeaves(v, nil, func(_ model.Path, part model.Value) model.Value {
			if text, literal := part.(model.String); literal && r.Within != nil {
				return l.within(string(text), r, f)
			}
			return l.refer(part, r.Target, f)
		})
	}
	return v
}

func (l *linking) within(text string, r fields.Reference, f *fields.Field) model.Value {
	var parts []model.Value
	done := 0
	for _, match := range r.Within.FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; start >= 0 {
			id := model.String(text[start:end])
			parts = append(parts, model.String(text[done:start]), l.refer(id, r.Target, f))
			done = end
		}
	}
	return model.Join(append(parts, model.String(text[done:]))...)
}

func (l *linking) refer(v model.Value, to fields.Target, f *fields.Field) model.Value {
	found := l.find(to, model.Text(v), l.from)
	if found == nil && strings.HasSuffix(to.Attribute, "id") {
		if output := l.Outputs[model.Text(v)]; output != "" {
			return output
		}
		l.note(Literal{ID: model.Text(v), Type: to.Type, Meaning: f.Meaning})
	}
	if found == nil || found.Address == l.from.Address {
		return v
	}
	if l.from.Held || l.blocks.Connect(l.from.Address.Block(), found.Address.Block()) {
		return model.Reference{To: found.Address, Attribute: to.Attribute}
	}
	comment := f.Path + " names " + found.Address.String() + " literally: a reference would close a cycle."
	if !slices.Contains(l.Comments, comment) {
		l.Comments = append(l.Comments, comment)
	}
	return v
}

// opaqueID matches what a machine made up: a long hexadecimal number, a UUID, or one after a prefix such as "vpc-".
var opaqueID = regexp.MustCompile(`^([0-9a-f-]{32,36}|[a-z-]+-[0-9a-f]{8,17})$`)

// note keeps the first that is said of an id. A field that may refer to several types names the usual one first.
func (l *linking) note(literal Literal) {
	isOpaque := literal.ID == l.from.Root.ID || opaqueID.MatchString(literal.ID)
	if isOpaque && !slices.ContainsFunc(l.Literals, func(known Literal) bool { return known.ID == literal.ID }) {
		l.Literals = append(l.Literals, literal)
	}
}

// noteMeaning notes the ids that a field holds, as its strings or as its keys.
func (l *linking) noteMeaning(v model.Value, f *fields.Field) {
	for text := range model.Find[model.String](v) {
		l.note(Literal{ID: string(text), Meaning: f.Meaning})
	}
	keyed, _ := v.(model.Object)
	for key := range keyed {
		l.note(Literal{ID: key, Meaning: f.Meaning})
	}
}
