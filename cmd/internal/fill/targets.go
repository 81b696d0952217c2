package fill

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/providers"
)

// target is an address that an import block names and no resource block declares.
// Each step adds to it, until it fails or has its resource.
type target struct {
	config.Import
	// failure says why it is not written, with the remedy.
	failure string

	// id is empty for an import by identity.
	id       string
	module   *config.ModuleInstance
	provider *config.Provider
	// ref is the provider's name in the module.
	ref config.ProviderRef

	kind     *providers.PluginResource
	object   mappings.Imported
	solution *mappings.Solution
	resource *model.Resource
}

func (t *target) fail(format string, args ...any) {
	if t.failure == "" {
		t.failure = fmt.Sprintf(format, args...)
	}
}

func (j *job) findTargets() {
	root := j.session.Root
	j.targets = nil
	for _, imported := range root.Imports() {
		t := &target{Import: imported}
		switch {
		case j.session.Config.Resource(t.To) == nil:
			j.locate(t)
			t.readID()
		case t.Unknown || root.Instance(t.To) != nil || !expands(root, t.To):
			continue
		default:
			t.fail("its resource block has no such instance; add it, or delete the block and fill it again")
		}
		j.targets = append(j.targets, t)
	}
	slices.SortStableFunc(j.targets, func(a, b *target) int { return a.To.Compare(b.To) })
	for _, instances := range byBlock(j.targets) {
		checkInstances(instances)
	}
}

// expands reports whether all the instances of an address's block are known.
func expands(root *config.ModuleInstance, address addrs.Address) bool {
	return !slices.ContainsFunc(root.Unexpanded(), func(unknown addrs.Address) bool {
		return unknown.Config().Contains(address.Config())
	})
}

// byBlock groups targets, given in order of address, by the resource block that they need.
func byBlock(targets []*target) [][]*target {
	var groups [][]*target
	for i, t := range targets {
		if i == 0 || t.To.Block() != targets[i-1].To.Block() {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], t)
	}
	return groups
}

// locate finds the module that the target's block belongs in, and its provider.
func (j *job) locate(t *target) {
	t.module = j.session.Root
	for _, step := range t.To.Module.Steps() {
		switch call := t.module.Module.Calls[step.Name]; {
		case call == nil:
			t.fail("there is no module %q; correct the address", step.Name)
		case call.Module == nil || call.Module.Installed:
			t.fail("module %q is not a local directory; declare the resource in its source", step.Name)
		case call.Count != nil || call.ForEach != nil || callsOf(j.session.Config.Root, call.Module.Dir) > 1:
			t.fail("module %q is called more than once, and a block in it would be every call's; "+
				"import to the root module, and move the resource afterwards", step.Name)
		case step.Key != addrs.NoKey:
			t.fail("module %q has neither count nor for_each; take its key out of the address", step.Name)
		}
		if t.failure != "" {
			return
		}
		t.module = j.session.Root.ModuleAt(t.module.Address.Child(step.Name, addrs.NoKey))
	}
	t.ref = t.Provider
	if t.ref.Name == "" || t.module.Parent != nil {
		t.ref = config.ProviderRef{Name: prefixOf(t.To.Type)}
	}
	t.provider = t.module.Provider(t.ref)
	switch {
	case t.module.Module.ProviderSource(t.ref.Name) != t.provider.Source:
		t.fail("its module does not name %s in required_providers; add it there", t.provider.Source)
	case t.Block.Expr("provider") != nil && j.session.Root.Provider(t.Provider) != t.provider:
		t.fail("its module is not given the provider %s; pass it in the module's providers argument", t.Provider)
	}
}

func prefixOf(typeName string) string {
	prefix, _, _ := strings.Cut(typeName, "_")
	return prefix
}

// callsOf counts the module blocks, at any depth, whose source is a directory.
func callsOf(module *config.Module, dir string) int {
	count := 0
	for _, call := range module.Calls {
		if call.Module == nil {
			continue
		}
		if path.Clean(call.Module.Dir) == path.Clean(dir) {
			count++
		}
		count += callsOf(call.Module, dir)
	}
	return count
}

const remedyUnknown = "is not known; set its variables with --var-file or TF_VAR_, or first apply what it refers to"

func (t *target) readID() {
	byID := t.Block.Expr("id") != nil
	switch {
	case t.Unknown:
		t.fail("its for_each or its key %s", remedyUnknown)
	case t.To.Key == addrs.StringKey(""):
		t.fail("its key is empty; give it another")
	case byID == (t.Block.Expr("identity") != nil):
		t.fail("its import block must have either an id or an identity")
	case !byID:
		t.Identity, _ = t.Identity.UnmarkDeep()
		if !t.Identity.IsWhollyKnown() {
			t.fail("its identity %s", remedyUnknown)
		}
	case !t.ID.IsWhollyKnown():
		t.fail("its id %s", remedyUnknown)
	default:
		id, _ := t.ID.UnmarkDeep()
		id, err := convert.Convert(id, cty.String)
		if err != nil || id.IsNull() || id.AsString() == "" {
			t.fail("its id must be a string that is not empty")
			return
		}
		t.id = id.AsString()
	}
}

// checkInstances fails the targets that one resource block cannot hold together.
func checkInstances(instances []*target) {
	first := instances[0]
	for i, t := range instances[1:] {
		reason := ""
		switch {
		case t.To == instances[i].To:
			reason = "two import blocks name " + t.To.String() + "; delete one"
		case t.To.Key.Value().Type() != first.To.Key.Value().Type():
			reason = "the import blocks for its resource differ in their kind of key; give all strings, or all numbers"
		case t.ref != first.ref && t.failure == "" && first.failure == "":
			reason = "the import blocks for its resource differ in their provider; give each provider a resource"
		default:
			continue
		}
		for _, each := range instances {
			each.fail("%s", reason)
		}
		return
	}
}

// index returns the target's key if that is a number.
func (t *target) index() (int, bool) {
	number, ok := model.FromCty(t.To.Key.Value()).(model.Number)
	return int(number.Float()), ok
}

// checkCounts fails the instances of count that come after a gap: count would create one to close it.
func (j *job) checkCounts() {
	for _, instances := range byBlock(j.pending()) {
		gap := slices.IndexFunc(instances, func(t *target) bool {
			index, counted := t.index()
			return counted && (index >= len(instances) || instances[index] != t)
		})
		if gap < 0 {
			continue
		}
		for _, t := range instances[gap:] {
			t.fail("count cannot leave out instance %d; import that too, or use keys that are strings", gap)
		}
	}
}
