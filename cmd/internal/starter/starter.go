// Package starter turns what a survey found into a reusable module, and into the
// calls of it that reproduce or adopt its sources. It works on the model, led by
// the schema and the declared references, and knows no platform.
//
// A source is what one call of the module stands for. Each of its objects is an
// entry, in which placeholders stand for what is the caller's. The entries of a
// type make a group, whose baseline is those that all sources agree on.
package starter

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Module is a starter module, ready to be written.
type Module struct {
	survey  *survey.Survey
	catalog *mappings.Catalog
	// subject is nil unless each source is one root that a domain names.
	subject *mappings.Subject

	items   []*mappings.Item
	known   knownObjects
	sources []*source
	groups  []*group
	byType  map[string]*group
	guards  []mappings.Guard
	// leftOut gives the reason for each object that is the user's and is in no source.
	leftOut map[*mappings.Item]string
	// used holds the placeholders that the module's own files read.
	used map[model.Code]*placeholder
}

// New makes the module of a survey that has been read.
func New(s *survey.Survey) (*Module, error) {
	items, err := s.Items(nil)
	if err != nil {
		return nil, err
	}
	m := &Module{
		survey: s, catalog: s.Catalog, byType: map[string]*group{}, leftOut: map[*mappings.Item]string{},
		items: mappings.Deduplicate(items, func(item *mappings.Item) bool { return !item.Skipped() }),
	}
	m.catalog.Assign(m.items, mappings.Reserved{})
	m.known = knowObjects(m.items, s.Inventory.Roots)
	m.findSources()
	for _, src := range m.sources {
		if err := m.fill(src); err != nil {
			return nil, err
		}
	}
	if len(m.groups) == 0 {
		return nil, errors.New("nothing in the scope can go into a module; widen it, or see what `import-infra generate --dry-run` skips, holds or cannot read")
	}
	m.arrange()
	return m, nil
}

// findSources makes a source of each root of the subject's kind, or else one of
// everything, and deals the items out to them.
func (m *Module) findSources() {
	roots, byRoot := m.survey.Inventory.Roots, map[string]*source{}
	for _, root := range roots {
		if subject := m.catalog.Starter.Subject; subject != nil && root.Kind == subject.Kind {
			m.subject, byRoot[root.ID] = subject, newSource(root, root.Name)
			m.sources = append(m.sources, byRoot[root.ID])
		}
	}
	if m.subject == nil {
		whole := newSource(discover.Root{Name: m.catalog.Prefix}, "")
		for _, root := range roots {
			whole.root.Owner, byRoot[root.ID] = cmp.Or(whole.root.Owner, root.Owner), whole
		}
		whole.region, m.sources = onlyRoot(roots, m.catalog.Partition), []*source{whole}
	}
	labels := names{"basic": true}
	for _, src := range m.sources {
		src.label = labels.take(src.root.Name)
	}
	for _, item := range m.items {
		if reason := m.whyLeftOut(item, byRoot[item.Root.ID]); reason != "" {
			m.leftOut[item] = reason
		} else if item.Written() {
			byRoot[item.Root.ID].items = append(byRoot[item.Root.ID].items, item)
		}
	}
}

// onlyRoot returns the root of a kind if there is just one, and else the zero Root.
func onlyRoot(roots []discover.Root, kind string) discover.Root {
	roots = slices.DeleteFunc(slices.Clone(roots), func(root discover.Root) bool { return root.Kind != kind })
	if len(roots) != 1 {
		return discover.Root{}
	}
	return roots[0]
}

func (m *Module) whyLeftOut(item *mappings.Item, src *source) string {
	switch outside := m.catalog.Starter.Outside; {
	case item.Skip.Class == mappings.Unimportable:
		return item.Skip.Reason
	case item.Skipped():
		return ""
	case src == nil:
		return "it is the " + item.Root.Kind + "'s, and the module stands for one " + m.subject.Kind
	case item.Held():
		return "held for review: " + strings.Join(item.Holds, "; ")
	case outside != nil:
		return outside(item)
	}
	return ""
}

// Files returns the module's files by path. name is what callers know it by.
func (m *Module) Files(name string) map[string][]byte {
	documents := map[string][]emit.Block{
		"main.tf":                     m.mainBlocks(),
		"variables.tf":                inputBlocks(m.inputs()),
		"outputs.tf":                  outputBlocks(m.outputs()),
		"versions.tf":                 m.versionsBlocks(),
		"tests/module.tftest.hcl":     m.testBlocks(),
		"examples/basic/main.tf":      {m.basicCall("../..")},
		"examples/basic/variables.tf": inputBlocks(m.basicInputs()),
		"examples/basic/versions.tf":  m.versionsBlocks(),
	}
	files := map[string][]byte{"README.md": m.readme(name)}
	for _, g := range m.groups {
		file := g.File + ".tf"
		if g.isSubject {
			file = "main.tf"
		}
		documents[file] = append(documents[file], m.groupBlocks(g)...)
		for _, e := range g.baseline {
			addBodies(files, "", e.general)
		}
	}
	if len(m.sources) > 1 {
		for _, src := range m.sources {
			maps.Copy(documents, m.example(src, files))
		}
	}
	addDocuments(files, documents)
	return files
}

func addDocuments(files map[string][]byte, documents map[string][]emit.Block) {
	for path, blocks := range documents {
		if len(blocks) > 0 {
			files[path] = emit.Formatted(emit.Header, blocks)
		}
	}
}

// addBodies adds the files that a value reads, for the configuration in dir.
func addBodies(files map[string][]byte, dir string, v model.Value) {
	for file := range model.Find[model.File](v) {
		files[dir+file.Path] = []byte(file.Content)
		files[dir+"files/.gitattributes"] = []byte("* -text\n") // a changed line end would be uploaded
	}
}

// versionsBlocks leave the exact release to the caller, as a module should.
func (m *Module) versionsBlocks() []emit.Block {
	provider := m.catalog.Provider(m.survey.Inventory)
	release := strings.Split(provider.Version, ".")
	provider.Version = "~> " + strings.Join(release[:min(len(release), 2)], ".")
	return emit.VersionsBlocks(provider)
}

// usedOf returns the placeholders of a kind that the module reads, in order of name.
func (m *Module) usedOf(kind placeholderKind) []*placeholder {
	all := slices.DeleteFunc(slices.Collect(maps.Values(m.used)), func(p *placeholder) bool { return p.kind != kind })
	slices.SortFunc(all, func(a, b *placeholder) int { return cmp.Compare(a.name, b.name) })
	return all
}
