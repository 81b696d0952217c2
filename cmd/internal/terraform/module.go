package terraform

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Module is what some configuration files declare, as far as it can be known
// without evaluating them.
type Module struct {
	Resources                map[model.Address]bool
	Variables, Locals, Calls map[string]bool
	// Imports holds the objects that import blocks name with a literal id.
	Imports map[mappings.ID]bool
	// Requirements is nil without a required_providers block. It is keyed by local name.
	Requirements map[string]Requirement
	// Providers holds each provider block as its name, a dot, and any alias.
	Providers map[string]bool
	// Keys holds the keys of the local values that are written as maps.
	Keys map[string]bool
	// Backend says that there is a backend or a cloud block.
	Backend bool
}

// Requirement is an entry of required_providers.
type Requirement struct{ Source, Version string }

// ConfigFiles returns the names of the files that Terraform or OpenTofu loads from a directory.
func ConfigFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if os.IsNotExist(err) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && IsConfigFile(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// ParseFile parses a configuration file in either syntax.
func ParseFile(path string) (hcl.Body, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return Parse(text, path)
}

// ReadModule reads the named files of a directory.
func ReadModule(dir string, names []string) (*Module, error) {
	m := &Module{
		Resources: map[model.Address]bool{}, Imports: map[mappings.ID]bool{}, Providers: map[string]bool{},
		Variables: map[string]bool{}, Locals: map[string]bool{}, Calls: map[string]bool{}, Keys: map[string]bool{},
	}
	named := []string{"name"}
	for _, name := range names {
		body, err := ParseFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		for _, block := range blocksOf(body, []hcl.BlockHeaderSchema{
			{Type: "resource", LabelNames: []string{"type", "name"}}, {Type: "variable", LabelNames: named},
			{Type: "module", LabelNames: named}, {Type: "provider", LabelNames: named},
			{Type: "locals"}, {Type: "import"}, {Type: "terraform"},
		}) {
			m.add(block)
		}
	}
	return m, nil
}

// Declares reports whether the files hold an instance's block, or call its module.
func (m *Module) Declares(instance run.Instance) bool {
	if call, inModule := strings.CutPrefix(instance.Module, "module."); inModule {
		return m.Calls[call[:strings.IndexAny(call+".", ".[")]]
	}
	return m.Resources[instance.Block()]
}

// add takes note of a block. What is malformed is left for Terraform to report.
func (m *Module) add(block *hcl.Block) {
	switch block.Type {
	case "resource":
		m.Resources[model.Address{Type: block.Labels[0], Name: block.Labels[1]}] = true
	case "variable":
		m.Variables[block.Labels[0]] = true
	case "module":
		m.Calls[block.Labels[0]] = true
	case "provider":
		m.Providers[block.Labels[0]+"."+LiteralText(Argument(block.Body, "alias"))] = true
	case "locals":
		attributes, _ := block.Body.JustAttributes()
		for name, attribute := range attributes {
			m.Locals[name] = true
			pairs, _ := hcl.ExprMap(attribute.Expr)
			for _, pair := range pairs {
				m.Keys[LiteralText(pair.Key)] = true
			}
		}
	case "import":
		m.Imports[mappings.ID{Type: typeIn(Argument(block.Body, "to")), ImportID: LiteralText(Argument(block.Body, "id"))}] = true
	case "terraform":
		m.Backend = m.Backend || len(blocksOf(block.Body, []hcl.BlockHeaderSchema{{Type: "backend", LabelNames: []string{"type"}}, {Type: "cloud"}})) > 0
		for _, requirements := range blocksOf(block.Body, []hcl.BlockHeaderSchema{{Type: "required_providers"}}) {
			m.addRequirements(requirements.Body)
		}
	}
}

func (m *Module) addRequirements(body hcl.Body) {
	if m.Requirements == nil {
		m.Requirements = map[string]Requirement{}
	}
	attributes, _ := body.JustAttributes()
	for name, attribute := range attributes {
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
		m.Requirements[name] = requirement
	}
}

// typeIn returns the resource type in an address, which may lead through modules.
func typeIn(address hcl.Expression) string {
	names := NamesIn(AddressIn(address))
	if len(names) < 2 {
		return ""
	}
	return names[len(names)-2]
}
