package starter

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// source is what one call of the module stands for.
type source struct {
	root discover.Root
	// region is where all of it lives, if it is one of several places that a caller may choose.
	region discover.Root
	// label names the call, and its example.
	label string
	// domain is nil if none names the source.
	domain *domain
	items  []*mappings.Item
	// entries are its objects, and parts the elements that were split from them.
	entries, parts []*entry
	// byAddress finds an entry by the address that references to it were made with.
	byAddress map[model.Address]*entry
	byPlace   map[model.Address]*entry

	placeholders map[model.Code]*placeholder
	// named finds a placeholder by what it stands for.
	named map[placeholderIdentity]*placeholder
	taken map[placeholderKind]names
}

func newSource(root discover.Root, domainName string) *source {
	return &source{
		root: root, domain: newDomain(domainName), byAddress: map[model.Address]*entry{}, byPlace: map[model.Address]*entry{},
		placeholders: map[model.Code]*placeholder{}, named: map[placeholderIdentity]*placeholder{},
		taken: map[placeholderKind]names{origin: {}, external: {}, secret: {}, body: {}},
	}
}

// entry is one object of a source.
type entry struct {
	*model.Resource
	item  *mappings.Item
	group *group
	// key is empty for a singleton.
	key string
	// owned is the reason why the object is its owner's alone.
	owned string
	// general is the attributes with placeholders, and with references by type and
	// key. exact is the same, but for a domain in an unusual case, which it keeps.
	general, exact model.Object
	parts          []*entry
}

// fill makes the entries of a source's items.
func (m *Module) fill(src *source) error {
	// With a block for each, only a cycle between the objects themselves keeps an id literal.
	resources, _, err := m.catalog.Assemble(src.items, mappings.Flat)
	if err != nil {
		return err
	}
	for _, item := range src.items {
		e := &entry{item: item}
		if e.group, err = m.groupOf(item.Type); err != nil {
			return err
		}
		if owned := m.catalog.Starter.Owned; owned != nil {
			e.owned = owned(item)
		}
		src.entries, src.byAddress[item.Address] = append(src.entries, e), e
	}
	for _, resource := range resources {
		src.byAddress[resource.Address].Resource = resource
	}
	m.assignKeys(src)
	for _, e := range src.entries {
		m.generalise(src, e)
		m.splitParts(src, e)
		e.group.entries = append(e.group.entries, e)
	}
	return nil
}

// assignKeys gives each entry a key that holds nothing of the source, and sorts
// the entries by it. Those that would share one are numbered.
func (m *Module) assignKeys(src *source) {
	roots := map[*group]map[string]bool{}
	for _, e := range src.entries {
		if roots[e.group] == nil {
			roots[e.group] = map[string]bool{}
		}
		roots[e.group][e.item.Root.ID] = true
	}
	for _, e := range src.entries {
		e.key = e.item.Identity
		if rekey := m.catalog.Starter.Key; rekey != nil {
			e.key = rekey(e.item)
		}
		if len(roots[e.group]) > 1 {
			e.key = e.item.Root.Name + "/" + e.key
		}
		if e.key != "" {
			e.key = cmp.Or(m.scrub(src, e.key), m.catalog.Short(e.item.Type.Name))
		}
	}
	slices.SortFunc(src.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.group.Name, b.group.Name), cmp.Compare(a.key, b.key),
			cmp.Compare(a.item.Identity, b.item.Identity), cmp.Compare(a.item.ImportID, b.item.ImportID))
	})
	for _, e := range src.entries {
		src.place(e, "/")
	}
}

// place records where an entry is, and numbers its key if another has that.
func (src *source) place(e *entry, separator string) {
	for natural, i := e.key, 2; src.byPlace[e.place()] != nil; i++ {
		e.key = natural + separator + strconv.Itoa(i)
	}
	src.byPlace[e.place()] = e
}

// place identifies an entry within the module, whichever source it is from.
func (e *entry) place() model.Address { return model.Address{Type: e.group.Name, Key: e.key} }

// scrub takes the source's domain and ids out of a key.
func (m *Module) scrub(src *source, key string) string {
	key = opaqueID.ReplaceAllString(src.domain.strip(key), "")
	if owner := src.root.Owner; len(owner) >= shortestID {
		key = strings.ReplaceAll(key, owner, "")
	}
	return strings.Trim(key, "/ ")
}

// shortestID is the length below which an id could turn up in text by chance.
const shortestID = 10

// opaqueID matches what platforms make their ids of.
var opaqueID = regexp.MustCompile(`\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32,64}|[a-z]+(?:-[a-z]+)?-(?:[0-9a-f]{17}|[0-9a-f]{8}))\b`)

// isBlank reports whether an id is all zeros, which means the same everywhere.
func isBlank(id string) bool { return strings.Trim(id, "0-") == "" }

// knownObjects finds what was read, by what others may call it.
type knownObjects struct {
	byExport map[mappings.Referent]*mappings.Item
	// byID holds the opaque ids of objects and of roots.
	byID map[string]mappings.Referent
}

func knowObjects(items []*mappings.Item, roots []discover.Root) knownObjects {
	known := knownObjects{byExport: map[mappings.Referent]*mappings.Item{}, byID: map[string]mappings.Referent{}}
	for _, root := range roots {
		known.byID[root.ID] = mappings.Referent{Type: root.Kind, Attribute: "id", Value: root.ID}
	}
	for _, item := range items {
		known.byID[item.ObjectID] = mappings.Referent{Type: item.Type.Name, Attribute: "id", Value: item.ObjectID, Item: item}
		for attribute, value := range item.Exports {
			known.byExport[mappings.Referent{Type: item.Type.Name, Attribute: attribute, Value: value}] = item
		}
	}
	maps.DeleteFunc(known.byID, func(id string, _ mappings.Referent) bool { return opaqueID.FindString(id) != id || isBlank(id) })
	return known
}

// referent says what a value names, by the first of the links that leads to an object.
func (k knownObjects) referent(links []mappings.Link, value string) mappings.Referent {
	for _, link := range links {
		to := mappings.Referent{Type: link.Type, Attribute: link.Attribute, Value: value}
		if to.Item = k.byExport[to]; to.Item != nil {
			return to
		}
	}
	return mappings.Referent{Type: links[0].Type, Attribute: links[0].Attribute, Value: value}
}
