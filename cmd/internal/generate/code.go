package generate

import (
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// code is the configuration that the user has written in a target: files of their own, and edits to generated ones.
type code struct {
	// own is their own files alone.
	own            *config.Module
	theirs, edited declarations
	// all adds the generated files, where their code may depend on those.
	all *config.Config
	// takenOver holds the generated blocks that now stand in their files, and in no generated one.
	takenOver map[model.Address]bool
	// locked holds the addresses that the lock file accounted for, if there is code that needs accounting for.
	locked     map[string]bool
	hasBackend bool
	// hasEditedProvider says that a generated file with a provider block has been edited.
	hasEditedProvider bool
}

// declarations are what some files of a root module declare.
type declarations struct {
	resources map[model.Address]bool
	calls     map[string]bool
	// released holds the addresses that moved and removed blocks lead away from.
	released map[string]bool
}

// loadCode reuses what is parsed already, which is nil or an earlier load of the target's directory.
func loadCode(t *target, options config.Options, parsed *config.Config) (*code, error) {
	load := func(takes func(name string) bool) (_ *config.Config, err error) {
		options.Skip = func(name string) bool { return !takes(name) }
		if parsed != nil {
			return parsed.Reload(options)
		}
		parsed, err = config.Load(t.path, options)
		return parsed, err
	}
	own, err := load(func(name string) bool { return t.files[name] == theirs })
	if err != nil {
		return nil, err
	}
	options.Lenient = true // a generated file that was edited until it broke can still be replaced
	edits, err := load(func(name string) bool { return t.files[name] == edited })
	if err != nil {
		return nil, err
	}
	c := &code{
		own:               own.Root,
		theirs:            declaredBy(own.Root),
		edited:            declaredBy(edits.Root),
		all:               own,
		hasBackend:        own.Root.Backend != nil || edits.Root.Backend != nil,
		hasEditedProvider: len(edits.Root.Providers) > 0,
	}
	c.theirs.released = nil // the instance is theirs only if it has a block of theirs to go to
	c.takenOver = c.theirs.blocksOf(t.lock)
	hasImports := len(own.Root.Imports)+len(edits.Root.Imports) > 0
	if len(c.takenOver) == 0 && !hasImports && c.edited.isEmpty() && !c.hasEditedProvider {
		return c, nil
	}
	c.locked = lockedAddresses(t.lock)
	c.all, err = load(func(name string) bool { return t.files[name] != untouched || !isFile(name, emit.ImportsFile) })
	if err != nil {
		return nil, err
	}
	for _, block := range c.all.Root.Duplicates { // a copy takes nothing over
		delete(c.takenOver, model.Address{Type: block.Labels[0], Name: block.Labels[1]})
	}
	return c, nil
}

func declaredBy(module *config.Module) declarations {
	d := declarations{resources: map[model.Address]bool{}, calls: namesIn(module.Calls), released: map[string]bool{}}
	for address := range module.Resources {
		if address.Mode == addrs.Managed {
			d.resources[model.Address{Type: address.Type, Name: address.Name}] = true
		}
	}
	for _, move := range module.Moved {
		d.released[move.From.String()] = true
	}
	for _, removal := range module.Removed {
		d.released[removal.From.String()] = true
	}
	return d
}

func (d declarations) isEmpty() bool { return len(d.resources)+len(d.calls)+len(d.released) == 0 }

// declares reports whether the files hold an instance's block, call its module, or say where it goes.
func (d declarations) declares(instance *run.Instance) bool {
	if call, inModule := strings.CutPrefix(instance.Module, "module."); inModule {
		return d.calls[call[:strings.IndexAny(call+".", ".[")]] || d.released[instance.Address]
	}
	return d.resources[instance.Block()] || d.releases(instance)
}

func (d declarations) releases(instance *run.Instance) bool {
	return d.released[instance.Address] || d.released[instance.Block().String()]
}

// blocksOf returns the blocks that a lock file's objects were written in, and that the files hold.
func (d declarations) blocksOf(lock *workspace.Lock) map[model.Address]bool {
	blocks := map[model.Address]bool{}
	for i := range lock.Objects {
		if entry := &lock.Objects[i]; entry.Status == workspace.Managed && d.resources[blockOf(entry)] {
			blocks[blockOf(entry)] = true
		}
	}
	return blocks
}

// lockedAddresses leaves out those of objects that are gone: whatever is there now was added by hand.
func lockedAddresses(lock *workspace.Lock) map[string]bool {
	addresses := map[string]bool{}
	for i := range lock.Objects {
		if entry := &lock.Objects[i]; entry.Status != workspace.Gone && entry.Status != workspace.Elsewhere {
			for _, address := range entry.Addresses() {
				addresses[address] = true
			}
		}
	}
	return addresses
}

// managesAny reports whether the user's own files may already manage the provider's objects.
func (c *code) managesAny(prefix string) bool {
	for block := range c.theirs.resources {
		if strings.HasPrefix(block.Type, prefix+"_") {
			return true
		}
	}
	return len(c.theirs.calls) > 0
}

// evaluation is a target's code with its blocks expanded. Nothing is evaluated until it is asked for.
type evaluation struct {
	root *config.ModuleInstance
	// unexpanded returns the blocks and calls whose instances cannot be known.
	unexpanded func() []addrs.Address
}

func (c *code) evaluate(states *moduleStates) evaluation {
	var values config.State
	if len(c.all.Root.Imports) > 0 { // an id may come from a resource; a key may not
		values = states.values()
	}
	root := c.all.Evaluate(values)
	return evaluation{root: root, unexpanded: sync.OnceValue(root.Unexpanded)}
}

// mayHave reports whether the configuration has an instance, or may have.
func (e evaluation) mayHave(address addrs.Address) bool {
	return e.root.Instance(address) != nil || slices.Contains(e.unexpanded(), address.Block())
}
