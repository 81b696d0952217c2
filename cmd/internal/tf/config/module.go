package config

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/mappings/model"
)

// Module is what the files of one directory declare, as one call reaches it.
type Module struct {
	// Dir is "." for the root module, unless that is the source of a Terragrunt unit.
	Dir string
	// Installed says that init fetched this module or one of its callers, so it is not the user's to edit.
	Installed bool
	// Files names the files that count.
	Files []string
	// Resources is keyed by the address within the module. It includes data sources.
	Resources map[addrs.Address]*Resource
	Variables map[string]*Variable
	Locals    hcl.Attributes
	Outputs   map[string]*Block
	Calls     map[string]*Call
	Providers map[ProviderRef]*Block
	// RequiredProviders is keyed by local name. It is nil without a required_providers block.
	RequiredProviders map[string]Requirement
	// Backend is the backend or the cloud block, or nil.
	Backend *Block
	Imports []*Block
	Moved   []Move
	Removed []Removal
	// Duplicates are the resource blocks that repeat an address, which Terraform refuses.
	Duplicates []*Block

	// movedFrom holds the positions in Moved by From. Moves of modules are under the zero address.
	movedFrom map[addrs.Address][]int
}

// Resource is a resource, data or ephemeral block.
type Resource struct {
	*Block
	// Address is relative to the module.
	Address addrs.Address
	// Count and ForEach are nil if they are not set.
	Count, ForEach hcl.Expression
	Provider       ProviderRef
	// IgnoreChanges holds one empty path for "all".
	IgnoreChanges []model.Path
}

// Call is a module block.
type Call struct {
	*Block
	Name string
	// Source is "" if it is not literal.
	Source string
	// Count and ForEach are nil if they are not set.
	Count, ForEach hcl.Expression
	// Module is nil if it is not installed, has no files or calls itself.
	Module *Module
}

// Variable is a variable block.
type Variable struct {
	*Block
	Name string
	// Type is the constraint, which may have optional attributes.
	Type      cty.Type
	Sensitive bool
	// Default is nil if the variable is required.
	Default hcl.Expression

	defaults *typeexpr.Defaults
	nullable bool
}

// Removal is a removed block.
type Removal struct {
	*Block
	From addrs.Address
	// Destroy is false if the object is only forgotten.
	Destroy bool
}

func newModule(dir string) *Module {
	return &Module{
		Dir:       dir,
		Resources: map[addrs.Address]*Resource{},
		Variables: map[string]*Variable{},
		Locals:    hcl.Attributes{},
		Outputs:   map[string]*Block{},
		Calls:     map[string]*Call{},
		Providers: map[ProviderRef]*Block{},
		movedFrom: map[addrs.Address][]int{},
	}
}

func (m *Module) add(block *Block) {
	switch block.Type {
	case "resource":
		m.addResource(block, addrs.Managed)
	case "data":
		m.addResource(block, addrs.Data)
	case "ephemeral":
		m.addResource(block, addrs.Ephemeral)
	case "variable":
		m.Variables[block.Labels[0]] = variableOf(block)
	case "locals":
		maps.Copy(m.Locals, block.Attributes)
	case "output":
		m.Outputs[block.Labels[0]] = block
	case "module":
		m.Calls[block.Labels[0]] = &Call{
			Block: block, Name: block.Labels[0], Source: LiteralText(block.Expr("source")),
			Count: block.Expr("count"), ForEach: block.Expr("for_each"),
		}
	case "provider":
		m.Providers[ProviderRef{Name: block.Labels[0], Alias: LiteralText(block.Expr("alias"))}] = block
	case "terraform":
		m.addSettings(block)
	case "import":
		m.Imports = append(m.Imports, block)
	case "moved":
		m.addMove(block)
	case "removed":
		m.addRemoval(block)
	}
}

func (m *Module) addResource(block *Block, mode addrs.Mode) {
	address := addrs.Address{Mode: mode, Type: block.Labels[0], Name: block.Labels[1]}
	if m.Resources[address] != nil {
		m.Duplicates = append(m.Duplicates, block)
		return
	}
	m.Resources[address] = &Resource{
		Block:         block,
		Address:       address,
		Count:         block.Expr("count"),
		ForEach:       block.Expr("for_each"),
		Provider:      providerFor(address.Type, block.Expr("provider")),
		IgnoreChanges: ignoredBy(block.Nested("lifecycle")),
	}
}

// ignoredBy returns the entries of ignore_changes. lifecycle may be nil.
func ignoredBy(lifecycle *Block) []model.Path {
	if lifecycle == nil || lifecycle.Expr("ignore_changes") == nil {
		return nil
	}
	list := lifecycle.Expr("ignore_changes")
	if hcl.ExprAsKeyword(list) == "all" {
		return []model.Path{{}}
	}
	var paths []model.Path
	entries, _ := hcl.ExprList(list)
	for _, entry := range entries {
		if path := model.PathOf(traversalOf(entry)); len(path) > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

func variableOf(block *Block) *Variable {
	variable := &Variable{
		Block:     block,
		Name:      block.Labels[0],
		Type:      cty.DynamicPseudoType,
		Sensitive: literalFlag(block.Expr("sensitive"), false),
		Default:   block.Expr("default"),
		nullable:  literalFlag(block.Expr("nullable"), true),
	}
	expr := unquoted(block.Expr("type"))
	if expr == nil {
		return variable
	}
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		variable.Type = cty.List(cty.DynamicPseudoType)
	case "map":
		variable.Type = cty.Map(cty.DynamicPseudoType)
	default:
		if constraint, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr); !diags.HasErrors() {
			variable.Type = constraint
			variable.defaults = defaults
		}
	}
	return variable
}

func (m *Module) addSettings(settings *Block) {
	for _, block := range settings.Blocks {
		switch block.Type {
		case "backend", "cloud":
			m.Backend = block
		case "required_providers":
			m.addRequirements(block)
		}
	}
}

func (m *Module) addRemoval(block *Block) {
	from, ok := addrs.FromTraversal(traversalOf(block.Expr("from")))
	if !ok {
		return
	}
	removal := Removal{Block: block, From: from, Destroy: true}
	if lifecycle := block.Nested("lifecycle"); lifecycle != nil {
		removal.Destroy = literalFlag(lifecycle.Expr("destroy"), true)
	}
	m.Removed = append(m.Removed, removal)
}
