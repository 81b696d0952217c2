package config

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const lockFile = ".terraform.lock.hcl"

// ProviderRef names a provider configuration within a module.
type ProviderRef struct{ Name, Alias string }

// String spells the reference as in `provider = aws.west`.
func (r ProviderRef) String() string { return strings.TrimSuffix(r.Name+"."+r.Alias, ".") }

// Requirement is an entry of required_providers, as it is written.
type Requirement struct{ Source, Version string }

// Lock is a provider in the dependency lock file.
type Lock struct {
	// Source includes the registry's host.
	Source  string
	Version string
	// Hashes are the checksums of its packages, each with its scheme, as in "h1:".
	Hashes []string
}

// Provider is an evaluated provider configuration.
type Provider struct {
	// Ref is its name in Module, where it is configured.
	Ref    ProviderRef
	Module *ModuleInstance
	// Source is as Module.ProviderSource gives it.
	Source string
	// Body has no Block, and no values, if there is no provider block.
	Body *Body
}

// providerFor returns the configuration that a provider argument names, or else the one that the type implies.
func providerFor(resourceType string, argument hcl.Expression) ProviderRef {
	if ref := providerRefOf(argument); ref.Name != "" {
		return ref
	}
	name, _, _ := strings.Cut(resourceType, "_")
	return ProviderRef{Name: name}
}

// providerRefOf drops the instance key that OpenTofu allows after an alias.
func providerRefOf(expr hcl.Expression) ProviderRef {
	if indexed, ok := unquoted(expr).(*hclsyntax.IndexExpr); ok {
		expr = indexed.Collection
	}
	traversal := traversalOf(expr)
	if len(traversal) == 0 {
		return ProviderRef{}
	}
	alias, _ := nameAt(traversal, 1)
	return ProviderRef{Name: traversal.RootName(), Alias: alias}
}

func (m *Module) addRequirements(block *Block) {
	if m.RequiredProviders == nil {
		m.RequiredProviders = map[string]Requirement{}
	}
	for name, attribute := range block.Attributes {
		requirement := Requirement{Version: LiteralText(attribute.Expr)}
		pairs, _ := hcl.ExprMap(attribute.Expr)
		for _, pair := range pairs {
			switch LiteralText(pair.Key) {
			case "source":
				requirement.Source = LiteralText(pair.Value)
			case "version":
				requirement.Version = LiteralText(pair.Value)
			}
		}
		m.RequiredProviders[name] = requirement
	}
}

// ProviderSource returns the source behind a provider's local name, in the form of the keys
// of Config.Locks: lower case, and without the host of either public registry.
func (m *Module) ProviderSource(name string) string {
	source := shortSource(cmp.Or(m.RequiredProviders[name].Source, name))
	switch {
	case source == "terraform":
		return "terraform.io/builtin/terraform"
	case !strings.Contains(source, "/"):
		return "hashicorp/" + source
	}
	return source
}

func shortSource(source string) string {
	source = strings.TrimPrefix(strings.ToLower(source), "registry.terraform.io/")
	return strings.TrimPrefix(source, "registry.opentofu.org/")
}

// localName returns the module's name for the provider from a source.
func (m *Module) localName(source string) string {
	usual := path.Base(source)
	for _, name := range append([]string{usual}, slices.Sorted(maps.Keys(m.RequiredProviders))...) {
		if m.ProviderSource(name) == source {
			return name
		}
	}
	return usual
}

func (c *Config) readLocks() error {
	c.Locks = map[string]Lock{}
	if !c.exists(lockFile) {
		return nil
	}
	file, err := c.parse(lockFile)
	if err != nil {
		return err
	}
	for _, block := range file.Blocks {
		if block.Type == "provider" && len(block.Labels) == 1 {
			source := block.Labels[0]
			lock := Lock{Source: source, Version: LiteralText(block.Expr("version"))}
			if list := block.Expr("hashes"); list != nil {
				hashes, _ := hcl.ExprList(list)
				for _, hash := range hashes {
					lock.Hashes = append(lock.Hashes, LiteralText(hash))
				}
			}
			c.Locks[shortSource(source)] = lock
		}
	}
	return nil
}

// Provider returns the configuration that a reference in m leads to: the module's own
// block, the one that its call passes, or the one that it inherits.
func (m *ModuleInstance) Provider(ref ProviderRef) *Provider {
	if m.providers[ref] == nil {
		m.providers[ref] = m.findProvider(ref)
	}
	return m.providers[ref]
}

func (m *ModuleInstance) findProvider(ref ProviderRef) *Provider {
	provider := &Provider{Ref: ref, Module: m, Source: m.Module.ProviderSource(ref.Name), Body: &Body{}}
	if block := m.Module.Providers[ref]; block != nil {
		provider.Body = m.scope().body(block, nil, providerMetaArguments)
	}
	// An empty block in a child module only says that a configuration is expected.
	if m.Parent == nil || len(provider.Body.Values)+len(provider.Body.Blocks) > 0 {
		return provider
	}
	if passed := m.Call.Expr("providers"); passed != nil {
		pairs, _ := hcl.ExprMap(passed)
		for _, pair := range pairs {
			if providerRefOf(pair.Key) == ref {
				return m.Parent.Provider(providerRefOf(pair.Value))
			}
		}
	}
	if ref.Alias != "" {
		return provider
	}
	return m.Parent.Provider(ProviderRef{Name: m.Parent.Module.localName(provider.Source)})
}
