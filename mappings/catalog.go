package mappings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Catalog is everything that the engine knows of one platform.
type Catalog struct {
	Table *schema.Table
	// Prefix is the provider's name, which begins the name of each type.
	Prefix string
	Types  []*Type
	// Unsupported gives the reason for each type that has no declaration, where
	// the table does not explain it.
	Unsupported map[string]string
	// BasePermissions are what resolving a scope needs, by kind of root.
	BasePermissions map[string][]string
	// CensusPermissions are what a census needs, on a platform that has one.
	CensusPermissions []string

	// Label is the part of a resource's name that stands for its root. It must
	// depend on nothing else, and may be empty where there is only one root.
	Label func(discover.Root) string
	// Partition is the kind of root that gets a file of its own when there are
	// several, and a directory of its own on request.
	Partition string
	// Common holds, by kind, the id of a root that no flag selects: it comes with any other.
	Common map[string]string
	// ZeroIsAbsent says that the provider does not tell null from a zero value.
	ZeroIsAbsent bool
	// Meanings says what the ids in an attribute, or in its keys, stand for, where they cannot be references.
	// That becomes their comment. A key is the end of the type's name and the dotted path, joined by a dot.
	Meanings map[string]string
	// Steps, where set, ask a provider what the table would otherwise say.
	Steps Steps

	// ProviderComment stands above the provider block.
	ProviderComment string
	// Configure, if set, gives the arguments of the provider block.
	Configure func(*discover.Inventory) model.Object
	// FitToProvider, if set, amends an item for a provider block of the user's own. In
	// its arguments, model.Unknown stands for each value that cannot be worked out.
	FitToProvider func(arguments model.Object, item *Item)
	// Starter is what a starter module must know beyond the types.
	Starter Starter
	// Drift is what a drift report must know beyond the types.
	Drift PlatformDrift

	indexOnce sync.Once
	byName    map[string]*Type

	exportsOnce sync.Once
	exports     map[string][]string
}

// Type finds a declaration by its full name, or returns nil.
func (c *Catalog) Type(name string) *Type {
	c.indexOnce.Do(func() {
		c.byName = make(map[string]*Type, len(c.Types))
		for _, t := range c.Types {
			c.byName[t.Name] = t
		}
	})
	return c.byName[name]
}

// Short is a type's name without the provider's.
func (c *Catalog) Short(name string) string { return strings.TrimPrefix(name, c.Prefix+"_") }

// Provider describes the provider at the version that the table was made from.
func (c *Catalog) Provider(inventory *discover.Inventory) model.Provider {
	provider := model.Provider{
		Prefix: c.Prefix, Name: c.Prefix, Source: c.Table.Source, Version: c.Table.Version, Comment: c.ProviderComment,
	}
	if c.Configure != nil {
		provider.Arguments = c.Configure(inventory)
	}
	return provider
}

// Kinds tells discovery where to find the types, and the parents that lead to them.
func (c *Catalog) Kinds(types []*Type) []discover.Kind {
	var kinds []discover.Kind
	for _, t := range c.withParents(types) {
		kinds = append(kinds, discover.Kind{Type: t.Name, Roots: t.Roots, Parent: t.Parent, Endpoint: &t.Endpoint})
	}
	return kinds
}

func (c *Catalog) withParents(types []*Type) []*Type {
	var all []*Type
	for _, t := range types {
		for ; t != nil && !slices.Contains(all, t); t = c.Type(t.Parent) {
			all = append(all, t)
		}
	}
	return all
}

// Validate checks every declaration against the table and against the others.
func (c *Catalog) Validate() error {
	var faults []error
	for _, t := range c.Types {
		_, err := c.compile(t)
		faults = append(faults, err, c.validateLinks(t))
		if c.Type(t.Name) != t || c.Unsupported[t.Name] != "" {
			faults = append(faults, fmt.Errorf("%s is declared twice", t.Name))
		}
		if t.File == "" || len(t.Roots) == 0 || t.ImportID == nil {
			faults = append(faults, fmt.Errorf("%s needs a file, roots and an import id", t.Name))
		}
	}
	return errors.Join(faults...)
}

func (c *Catalog) validateLinks(t *Type) error {
	if t.Parent != "" && c.Type(t.Parent) == nil {
		return fmt.Errorf("%s has the parent %s, which is not declared", t.Name, t.Parent)
	}
	for _, to := range t.targets() {
		resource, err := c.Table.Resource(to.Type)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		if resource.Attributes[to.Attribute] == nil {
			return fmt.Errorf("%s refers to %s.%s, which does not exist", t.Name, to.Type, to.Attribute)
		}
	}
	return nil
}

// targets lists what a type's rules refer to, without needing its schema.
func (t *Type) targets() []fields.Target {
	var probe field
	for _, rules := range t.Rules {
		for _, rule := range rules {
			rule(&probe)
		}
	}
	targets := make([]fields.Target, len(probe.References))
	for i, reference := range probe.References {
		targets[i] = reference.Target
	}
	return targets
}
