package drift

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// code is the configuration behind a state. It is evaluated only for the provider blocks that are asked for.
type code struct {
	*config.Config
	root      *config.ModuleInstance
	providers map[providerUse]model.Object
}

type providerUse struct {
	module addrs.Module
	ref    config.ProviderRef
}

// loadCode returns nil for the empty directory name.
func loadCode(dir string, options config.Options) (*code, error) {
	if dir == "" {
		return nil, nil
	}
	loaded, err := config.Load(dir, options)
	if err != nil {
		return nil, err
	}
	return &code{Config: loaded, root: loaded.Evaluate(nil), providers: map[providerUse]model.Object{}}, nil
}

// sets reports whether the resource's block has an argument or a nested block of a name. The block must be known.
func (r *Resource) sets(name string) bool {
	isDynamic := func(block *config.Block) bool {
		return block.Type == "dynamic" && slices.Contains(block.Labels, name)
	}
	return r.block.Expr(name) != nil || r.block.Nested(name) != nil || slices.ContainsFunc(r.block.Blocks, isDynamic)
}

// providerArguments returns what is known of the arguments of the resource's provider block, or nil.
// A resource whose block was not read has the default one.
func (r *Resource) providerArguments() model.Object {
	if r.code == nil {
		return nil
	}
	provider, _, _ := strings.Cut(r.Type, "_")
	use := providerUse{r.Addr().Module, config.ProviderRef{Name: provider}}
	if r.block != nil {
		use.ref = r.block.Provider
	}
	arguments, done := r.code.providers[use]
	if !done {
		arguments = r.code.evaluateProvider(use)
		r.code.providers[use] = arguments
	}
	return arguments
}

func (c *code) evaluateProvider(use providerUse) model.Object {
	module := c.root.ModuleAt(use.module)
	if module == nil {
		return nil
	}
	value, _ := module.Provider(use.ref).Body.Value().UnmarkDeep()
	text, err := ctyjson.SimpleJSONValue{Value: cty.UnknownAsNull(value)}.MarshalJSON()
	if err != nil {
		return nil
	}
	parsed, _ := model.ParseJSON(string(text)) // it was just written as JSON
	arguments, _ := parsed.(model.Object)
	return arguments
}

// lockedMajor returns the major version of a provider in the dependency lock file, or "".
func (c *code) lockedMajor(source string) string {
	if c == nil {
		return ""
	}
	return majorOf(c.Locks[source].Version)
}

func majorOf(version string) string {
	major, _, _ := strings.Cut(version, ".")
	return major
}
