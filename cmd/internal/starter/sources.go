package starter

import (
	"cmp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// scope is what the survey read, and what all sources have in common.
type scope struct {
	survey  *survey.Survey
	catalog *mappings.Catalog
	// isAdoptable says that the module must plan no change when its sources are imported into it.
	isAdoptable bool
	// subject is the kind of root that each source is, such as a zone. It is nil if one source holds everything.
	subject *mappings.Subject
	items   []*mappings.Item
	known   knownObjects
	// directory says what an id that stays literal is.
	directory *mappings.Directory
	// types holds the types of the sources' objects, by name.
	types map[string]*resourceType
	// leftOut gives the reason for each object that is the user's and is in no source.
	leftOut map[*mappings.Item]string
}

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
}

// readScope finds the sources in a survey, and gives each the objects that a module can take.
func readScope(read *survey.Survey) (*scope, []*source, error) {
	items, err := read.Items(nil)
	if err != nil {
		return nil, nil, err
	}
	items = mappings.Deduplicate(items, func(item *mappings.Item) bool { return !item.Skipped() })
	read.Catalog.Assign(items, mappings.Reserved{})
	s := &scope{
		survey: read, catalog: read.Catalog, items: items, known: indexObjects(items, read.Inventory.Roots),
		directory: read.Catalog.NewDirectory(read.Inventory.Roots, items),
		types:     map[string]*resourceType{}, leftOut: map[*mappings.Item]string{},
	}
	sources, byRoot := s.findSources()
	for _, item := range items {
		src := byRoot[item.Root.ID]
		if reason := s.whyLeftOut(item, src); reason != "" {
			s.leftOut[item] = reason
		} else if item.Written() {
			src.items = append(src.items, item)
			if err := s.addType(item.Type); err != nil {
				return nil, nil, err
			}
		}
	}
	return s, sources, nil
}

// findSources makes a source of each root of the subject's kind, or else one source of all roots.
func (s *scope) findSources() (sources []*source, byRoot map[string]*source) {
	byRoot = map[string]*source{}
	labels := model.Names{"basic": true}
	for _, root := range s.survey.Inventory.Roots {
		if subject := s.catalog.Starter.Subject; subject != nil && root.Kind == subject.Kind {
			s.subject = subject
			byRoot[root.ID] = &source{root: root, label: labels.Claim(nameOf(root.Name)), domain: newDomain(root.Name)}
			sources = append(sources, byRoot[root.ID])
		}
	}
	if len(sources) > 0 {
		return sources, byRoot
	}
	all := &source{root: discover.Root{Name: s.catalog.Prefix}, label: labels.Claim(nameOf(s.catalog.Prefix))}
	for _, root := range s.survey.Inventory.Roots {
		all.root.Owner = cmp.Or(all.root.Owner, root.Owner)
		byRoot[root.ID] = all
	}
	if regions := s.rootsOfKind(s.catalog.Partition); len(regions) == 1 {
		all.region = regions[0]
	}
	return []*source{all}, byRoot
}

func (s *scope) rootsOfKind(kind string) []discover.Root {
	roots := slices.Clone(s.survey.Inventory.Roots)
	return slices.DeleteFunc(roots, func(root discover.Root) bool { return root.Kind != kind })
}

// whyLeftOut returns "" for an object that goes into its source, and for one that is not the user's.
func (s *scope) whyLeftOut(item *mappings.Item, src *source) string {
	switch {
	case item.Skip.Class == mappings.Unimportable:
		return item.Skip.Reason
	case item.Skip.Class == mappings.Controlled:
		return item.Controller
	case item.Skipped():
		return ""
	case src == nil:
		return "it is the " + item.Root.Kind + "'s, and the module stands for one " + s.subject.Kind
	case item.Held():
		return "held for review: " + strings.Join(item.Holds, "; ")
	case s.catalog.Starter.Outside != nil:
		return s.catalog.Starter.Outside(item)
	}
	return ""
}

// anonymise takes the source's domain, ids and credentials out of a key or a message.
func (src *source) anonymise(text string) string {
	text = opaqueID.ReplaceAllString(src.domain.strip(withoutCredentials(text)), "")
	if len(src.root.Owner) >= shortestID {
		text = strings.ReplaceAll(text, src.root.Owner, "")
	}
	return strings.Trim(text, "/ ")
}

// knownObjects finds what was read, by the values with which others refer to it.
type knownObjects struct {
	byExport map[mappings.Referent]*mappings.Item
	// byID holds the opaque ids of objects and of roots.
	byID map[string]mappings.Referent
}

func indexObjects(items []*mappings.Item, roots []discover.Root) knownObjects {
	known := knownObjects{byExport: map[mappings.Referent]*mappings.Item{}, byID: map[string]mappings.Referent{}}
	addID := func(kind, id string, item *mappings.Item) {
		if isOpaqueID(id) && !isBlank(id) {
			known.byID[id] = mappings.Referent{Type: kind, Attribute: "id", Value: id, Item: item}
		}
	}
	for _, root := range roots {
		addID(root.Kind, root.ID, nil)
	}
	for _, item := range items {
		addID(item.Type.Name, item.ObjectID, item)
		for attribute, value := range item.Exports {
			known.byExport[mappings.Referent{Type: item.Type.Name, Attribute: attribute, Value: value}] = item
		}
	}
	return known
}

// referent says what a value names, by the first of the links that leads to an object.
func (k knownObjects) referent(value string, links ...mappings.Link) mappings.Referent {
	for _, link := range links {
		to := mappings.Referent{Type: link.Type, Attribute: link.Attribute, Value: value}
		if item := k.byExport[to]; item != nil {
			to.Item = item
			return to
		}
	}
	return mappings.Referent{Type: links[0].Type, Attribute: links[0].Attribute, Value: value}
}
