// Package starter turns what a survey found into a reusable module, and into the
// calls of it that reproduce or adopt its sources. It works on the model, led by
// the schema and the declared references, and knows no platform.
//
// New goes through these stages:
//
//	sources.go    a source is what one call of the module stands for, such as a zone
//	entries.go    each of its objects becomes an entry, with placeholders for what is the caller's
//	groups.go     the entries of one type, from all sources, are a group
//	baseline.go   a group's baseline is what most sources have
//	inputs.go     a literal in which they differ becomes a variable
//	layout.go     the entries are put in local values and resource blocks
//
// The other files read the result, and write one part of the module each.
package starter

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Module is a starter module, ready to be written.
type Module struct {
	*scope
	sources []*genericSource
	// groups are in order of type, and byType finds one by its type's name.
	groups []*group
	byType map[string]*group
	guards []mappings.Guard
	// placeholders holds those of all sources, by code. used holds those that the baseline reads, in order of name.
	placeholders map[model.Code]*placeholder
	used         map[placeholderKind][]*placeholder
	// defaultsOfMost holds the placeholders whose default is the value in most of several sources.
	defaultsOfMost map[*placeholder]bool
}

// New makes the module of a survey that has been read. Only a module that is adoptable may be asked to Adopt.
func New(s *survey.Survey, adoptable bool) (*Module, error) {
	scope, sources, err := readScope(s)
	if err != nil {
		return nil, err
	}
	if len(scope.types) == 0 {
		return nil, errors.New("nothing in the scope can go into a module; " +
			"widen it, or see what `import-infra generate --dry-run` skips, holds or cannot read")
	}
	scope.isAdoptable = adoptable
	m := &Module{scope: scope}
	var items []*mappings.Item
	for _, src := range sources {
		generic, err := scope.generalise(src)
		if err != nil {
			return nil, err
		}
		m.sources = append(m.sources, generic)
		items = append(items, src.items...)
	}
	m.placeholders = joinPlaceholders(m.sources)
	names := m.reservedNames()
	m.makeGroups(names)
	m.layOut(names)
	m.addInputs(names)
	m.findUsed()
	m.defaultsOfMost = m.findDefaultsOfMost()
	if guards := m.catalog.Starter.Guards; guards != nil {
		m.guards = slices.DeleteFunc(guards(items), func(g mappings.Guard) bool { return m.byType[g.Type] == nil })
	}
	return m, nil
}

// reservedNames are those that no group's variable or local value may have: Terraform's, and the module's own.
func (m *Module) reservedNames() model.Names {
	names := model.Names{}
	for _, name := range []string{
		"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "given_secrets",
		string(domainKind), string(ownerKind), string(originKind), string(externalKind), string(secretKind),
		m.catalog.Partition + "_id", "create_" + m.catalog.Partition,
	} {
		names[name] = true
	}
	for _, p := range m.placeholders {
		if p.kind == inputKind {
			names[p.Name] = true
		}
	}
	return names
}

// Files returns the module's files by path. name is what callers know it by.
func (m *Module) Files(name string) (map[string][]byte, error) {
	readme, err := m.readme(name)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"README.md": readme}
	documents := map[string][]emit.Block{
		"main.tf":                     m.mainBlocks(),
		"variables.tf":                variableBlocks(m.variables()),
		"outputs.tf":                  outputBlocks(m.outputs()),
		"versions.tf":                 m.versionsBlocks(),
		"tests/module.tftest.hcl":     m.testBlocks(),
		"examples/basic/main.tf":      {m.basicCall("../..")},
		"examples/basic/variables.tf": variableBlocks(m.basicVariables()),
		"examples/basic/versions.tf":  m.versionsBlocks(),
	}
	for _, g := range m.groups {
		file := g.File + ".tf"
		if g.isSubject {
			file = "main.tf"
		}
		documents[file] = append(documents[file], m.groupBlocks(g)...)
		for _, e := range g.baseline {
			addBodies(files, "", e.generic)
		}
	}
	if len(m.sources) > 1 {
		for _, src := range m.sources {
			maps.Copy(documents, m.example(src, files))
		}
	}
	addDocuments(files, documents)
	return files, nil
}

func addDocuments(files map[string][]byte, documents map[string][]emit.Block) {
	for path, blocks := range documents {
		if len(blocks) > 0 {
			files[path] = emit.Formatted(emit.Header, blocks)
		}
	}
}

// versionsBlocks leave the exact release to the caller, as a module should.
func (m *Module) versionsBlocks() []emit.Block {
	provider := m.catalog.Provider(m.survey.Inventory)
	release := strings.Split(provider.Version, ".")
	provider.Version = "~> " + strings.Join(release[:min(len(release), 2)], ".")
	return emit.VersionsBlocks(provider)
}
