package starter

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// The elements of a declared list, such as a ruleset's rules, are parts: entries of a type of their own, so that a
// caller can change one without restating the others. That type has no resource, as its parent reads it. A part's
// key is its parent's, a slash and a name, and its position keeps the order.

// resourceType is a type of the sources' objects, or of their parts.
type resourceType struct {
	*mappings.Type
	schema []*mappings.Field
	// isSubject marks the type of the root itself, such as the zone.
	isSubject bool
	// partType is nil unless the type has parts. In a type of parts, parentAttribute names the list that they make.
	partType        *resourceType
	parentAttribute string
}

func (s *scope) addType(t *mappings.Type) error {
	if s.types[t.Name] != nil {
		return nil
	}
	fields, err := s.catalog.FieldsOf(t)
	if err != nil {
		return err
	}
	s.types[t.Name] = &resourceType{Type: t, schema: fields, isSubject: s.subject != nil && s.subject.Type == t.Name}
	if parts, declared := s.catalog.Starter.Parts[t.Name]; declared {
		number := schema.Attribute{Type: schema.Type(schema.Number), Optional: true}
		positionField := &mappings.Field{Name: position, Path: position, Settable: true, Attribute: number}
		s.types[t.Name].partType = &resourceType{
			Type:            &mappings.Type{Name: t.Name + "_" + parts.Noun, File: t.File},
			schema:          append([]*mappings.Field{positionField}, fieldNamed(fields, parts.Attribute).Children...),
			parentAttribute: parts.Attribute,
		}
	}
	return nil
}

// genericSource is a source whose objects hold nothing of it but placeholders.
type genericSource struct {
	*source
	// entries are its objects, in order of type and key.
	entries []*entry
	// byID holds the entries and their parts.
	byID         map[model.Address]*entry
	placeholders *placeholders
}

// entry is one object of a source, or one part of an object.
type entry struct {
	// live is the object as generate would write it. Of a part, it has only the style and the remarks.
	live *model.Resource
	item *mappings.Item
	typ  *resourceType
	src  *genericSource
	// key is empty for a singleton.
	key string
	// ownedBecause says why the object is its owner's alone, such as a verification token. It is empty for most.
	ownedBecause string
	// hasTwin says that another entry wanted the same key.
	hasTwin bool
	// generic is the attributes with placeholders, and with references by the id of an entry. exact differs only
	// in that it keeps a domain in unusual capitals, so that a call can reproduce it.
	generic, exact model.Object
	parts          []*entry
}

// id identifies an entry within the module, whichever source it is from.
func (e *entry) id() model.Address { return model.Address{Type: e.typ.Name, Key: e.key} }

// valueOf returns the live value of an attribute by which others may refer to the entry.
func (e *entry) valueOf(attribute string) string {
	return cmp.Or(e.item.Exports[attribute], e.item.Values.Text(attribute))
}

// splitPartKey returns the key of a part's parent, and the part's own name.
func splitPartKey(key string) (parent, name string) {
	slash := strings.LastIndex(key, "/")
	return key[:slash], key[slash+1:]
}

// generalise makes the entries of a source.
func (s *scope) generalise(src *source) (*genericSource, error) {
	// With a block for each, only a cycle between the objects themselves keeps an id literal.
	resources, _, err := s.directory.Assemble(src.items, mappings.Flat, nil)
	if err != nil {
		return nil, err
	}
	generic := &genericSource{source: src, byID: map[model.Address]*entry{}, placeholders: newPlaceholders()}
	byAddress := map[model.Address]*entry{}
	for _, item := range src.items {
		e := &entry{item: item, typ: s.types[item.Type.Name], src: generic}
		if s.catalog.Starter.Owned != nil {
			e.ownedBecause = s.catalog.Starter.Owned(item)
		}
		e.ownedBecause = cmp.Or(e.ownedBecause, item.Controller)
		generic.entries = append(generic.entries, e)
		byAddress[item.Address] = e
	}
	for _, resource := range resources {
		e := byAddress[resource.Address]
		e.live = resource
		e.live.Lifecycle = s.lifecycleOf(e.item)
	}
	s.assignKeys(generic)
	copies := s.findCopyInputs(generic)
	for _, e := range generic.entries {
		g := generaliser{scope: s, src: generic, copies: copies, byAddress: byAddress, entry: e}
		g.run()
		if e.typ.partType != nil {
			s.splitParts(generic, e)
		}
	}
	return generic, nil
}

// lifecycleOf returns an object's lifecycle, without what only an import makes it ignore unless there will be one.
func (s *scope) lifecycleOf(item *mappings.Item) model.Lifecycle {
	lifecycle := item.Lifecycle.Reworded(mappings.ReasonNotReadBack, mappings.CommentNotReadBack)
	if isOnlyForImport := s.catalog.Starter.OnlyForImport; isOnlyForImport != nil && !s.isAdoptable {
		lifecycle.Ignored = slices.DeleteFunc(lifecycle.Ignored, func(ignored model.Ignored) bool {
			return isOnlyForImport(item, ignored)
		})
	}
	return lifecycle
}

// assignKeys gives each entry a key that holds nothing of the source, and sorts the entries by it.
func (s *scope) assignKeys(src *genericSource) {
	lastRoot := map[*resourceType]string{}
	inSeveralRoots := map[*resourceType]bool{}
	for _, e := range src.entries {
		if root, seen := lastRoot[e.typ]; seen && root != e.item.Root.ID {
			inSeveralRoots[e.typ] = true
		}
		lastRoot[e.typ] = e.item.Root.ID
	}
	for _, e := range src.entries {
		e.key = e.item.Identity
		if s.catalog.Starter.Key != nil {
			e.key = s.catalog.Starter.Key(e.item)
		}
		if inSeveralRoots[e.typ] {
			e.key = e.item.Root.Name + "/" + e.key
		}
		if e.key != "" {
			e.key = cmp.Or(src.anonymise(e.key), s.catalog.Short(e.typ.Name))
		}
	}
	slices.SortFunc(src.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.typ.Name, b.typ.Name), cmp.Compare(a.key, b.key),
			cmp.Compare(a.item.Identity, b.item.Identity), cmp.Compare(a.item.ImportID, b.item.ImportID))
	})
	for _, e := range src.entries {
		src.register(e, "/")
	}
}

// register records an entry by its id. If another has its key, it gets a number after the separator.
func (src *genericSource) register(e *entry, separator string) {
	wanted := e.key
	for i := 2; src.byID[e.id()] != nil; i++ {
		src.byID[e.id()].hasTwin = true
		e.hasTwin = true
		e.key = wanted + separator + strconv.Itoa(i)
	}
	src.byID[e.id()] = e
}

// splitParts moves the parts of an entry into entries of their own.
func (s *scope) splitParts(src *genericSource, parent *entry) {
	attribute := parent.typ.partType.parentAttribute
	generic := parent.generic.Objects(attribute)
	exact := parent.exact.Objects(attribute)
	delete(parent.generic, attribute)
	delete(parent.exact, attribute)
	style := &model.Style{Order: append([]string{position}, parent.live.Style.Order...)}
	styled := &model.Resource{Style: style, Remarks: parent.live.Remarks}
	for i, live := range parent.live.Attributes.Objects(attribute) {
		name := ""
		for _, naming := range s.catalog.Starter.Parts[parent.typ.Name].Names {
			name = cmp.Or(name, mappings.Slug(src.anonymise(live.Text(naming))))
		}
		part := &entry{
			live: styled, item: parent.item, typ: parent.typ.partType, src: src, ownedBecause: parent.ownedBecause,
			key: parent.key + "/" + cmp.Or(name, strconv.Itoa(i+1)), generic: generic[i], exact: exact[i],
		}
		src.register(part, "_")
		parent.parts = append(parent.parts, part)
	}
}
