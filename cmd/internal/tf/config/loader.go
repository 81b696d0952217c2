package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
)

// maxCalls bounds a tree of module calls, which can grow exponentially with the files that spell it.
const maxCalls = 100_000

// Loader loads one root module many times, and parses each version of a file only once.
// It takes the files on disk not to change meanwhile.
type Loader struct {
	dir, absolute string
	options       Options
	// onDisk and edited hold, by name, a file as it is and as the latest overlay had it.
	onDisk, edited map[string]*source
}

// NewLoader returns a loader for the root module in dir.
func NewLoader(dir string, options Options) *Loader {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		absolute = dir
	}
	return &Loader{
		dir: dir, absolute: absolute, options: options, onDisk: map[string]*source{}, edited: map[string]*source{},
	}
}

// Load reads the configuration as if the files named in overlay had that content, or did not
// exist where it is nil. The overlay covers variable files and data files too.
func (l *Loader) Load(overlay map[string][]byte) (*Config, error) {
	c := l.newConfig(overlay)
	tree := &moduleTree{config: c}
	for _, step := range []func() error{c.readLocks, c.readUnit, tree.readManifest, tree.readRoot, c.readVarFiles} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (l *Loader) newConfig(overlay map[string][]byte) *Config {
	env := l.options.Env
	return &Config{
		Dir:       l.dir,
		Workspace: Workspace(l.dir, env),
		DataDir:   DataDir(l.dir, env),
		OpenTofu:  isOpenTofu(l.options.Binary, l.dir, env),
		loader:    l,
		overlay:   maps.Clone(overlay),
		sources:   map[string]*source{},
		encrypted: map[string]bool{},
	}
}

// moduleTree reads the root module and follows its calls.
type moduleTree struct {
	config *Config
	// manifest holds what init installed, by the names of the calls that lead to it, joined by dots.
	manifest map[string]installedModule
	calls    int
}

type installedModule struct{ Key, Source, Dir string }

func (t *moduleTree) readManifest() error {
	name := t.config.loader.nameOf(filepath.Join(t.config.DataDir, "modules", "modules.json"))
	source, err := t.config.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var manifest struct{ Modules []installedModule }
	if err := json.Unmarshal(source.text, &manifest); err != nil && !t.config.loader.options.Lenient {
		return fmt.Errorf("%s is damaged (%w); delete it and run `tofu init`", t.config.loader.pathOf(name), err)
	}
	t.manifest = map[string]installedModule{}
	for _, module := range manifest.Modules {
		t.manifest[module.Key] = module
	}
	return nil
}

func (t *moduleTree) readRoot() (err error) {
	c := t.config
	c.Root, err = c.readModule(c.rootDirs()...)
	if err != nil {
		return err
	}
	c.Root.Installed = c.Terragrunt != nil && c.Terragrunt.isRemote
	return t.follow(c.Root, "", []string{c.Root.Dir})
}

// follow reads the modules that module calls. callers holds the directories on the way to it, and its own.
func (t *moduleTree) follow(module *Module, prefix string, callers []string) error {
	for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
		call := module.Calls[name]
		dir, installed := t.locate(module, call, prefix+name)
		if dir == "" || slices.Contains(callers, dir) {
			continue
		}
		t.calls++
		if t.calls > maxCalls || len(callers) > nesting.MaxDepth {
			return fmt.Errorf("%s: module calls go over the limit of %d in all, or %d deep",
				call.DefRange, maxCalls, nesting.MaxDepth)
		}
		child, err := t.config.readModule(dir)
		if err != nil {
			return err
		}
		if len(child.Files) == 0 {
			continue
		}
		child.Installed = installed || module.Installed
		call.Module = child
		if err := t.follow(child, prefix+name+".", append(slices.Clip(callers), dir)); err != nil {
			return err
		}
	}
	return nil
}

// locate returns the directory of a called module, or "". A source that is not literal, as
// OpenTofu allows, is found where init recorded it.
func (t *moduleTree) locate(caller *Module, call *Call, key string) (dir string, installed bool) {
	if IsLocalSource(call.Source) {
		return path.Join(caller.Dir, withSlashes(call.Source)), false
	}
	record := t.manifest[key]
	if record.Dir == "" {
		return "", false
	}
	// A local source in the record is stale when the call names a remote one.
	if IsLocalSource(record.Source) && call.Source != "" {
		return "", false
	}
	dir = t.config.loader.resolve(withSlashes(record.Dir))
	if unit := t.config.Terragrunt; unit != nil && !filepath.IsAbs(record.Dir) {
		dir = path.Join(unit.workDir, dir)
	}
	return dir, !IsLocalSource(record.Source)
}

// IsLocalSource reports whether a module's source is a directory relative to its caller.
func IsLocalSource(source string) bool {
	source = withSlashes(source)
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// withSlashes reads a path that may have been written on Windows.
func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// listAll returns the sorted base names of the files in some directories that are laid over each
// other, and the name of the last file that has each.
func (c *Config) listAll(dirs []string) (bases []string, names map[string]string, err error) {
	names = map[string]string{}
	for _, dir := range dirs {
		listed, err := c.list(dir)
		if err != nil {
			return nil, nil, err
		}
		for _, base := range listed {
			names[base] = path.Join(dir, base)
		}
	}
	return slices.Sorted(maps.Keys(names)), names, nil
}

// readModule reads one directory with any that are laid over it, without the modules that it calls.
func (c *Config) readModule(dirs ...string) (*Module, error) {
	bases, names, err := c.listAll(dirs)
	if err != nil {
		return nil, err
	}
	module := newModule(dirs[0])
	var primary, overrides []*Block
	for _, name := range selectFiles(bases, c.OpenTofu) {
		if skip := c.loader.options.Skip; module.Dir == "." && skip != nil && skip(name) {
			continue
		}
		module.Files = append(module.Files, names[name])
		file, err := c.parse(names[name])
		switch {
		case err != nil:
			return nil, err
		case isOverride(name):
			overrides = append(overrides, file.Blocks...)
		default:
			primary = append(primary, file.Blocks...)
		}
	}
	for _, block := range applyOverrides(primary, overrides) {
		module.add(block)
	}
	return module, nil
}

func (c *Config) readVarFiles() error {
	bases, names, err := c.listAll(c.rootDirs())
	if err != nil {
		return err
	}
	for _, base := range automaticVarFiles(bases) {
		c.VarFiles = append(c.VarFiles, names[base])
	}
	if c.Terragrunt != nil {
		c.VarFiles = append(c.VarFiles, c.Terragrunt.varFiles...)
	}
	for _, given := range c.loader.options.VarFiles {
		name := c.loader.nameOf(given)
		if !c.exists(name) && c.exists(c.loader.resolve(given)) {
			name = c.loader.resolve(given)
		}
		c.VarFiles = append(c.VarFiles, name)
	}
	c.assignments = map[string][]hcl.Expression{}
	for _, name := range c.VarFiles {
		if c.isEncrypted(name) { // it may set any variable
			for variable := range c.Root.Variables {
				c.assignments[variable] = append(c.assignments[variable], evaluated(cty.DynamicVal))
			}
			continue
		}
		file, err := c.parse(name)
		if err != nil {
			return err
		}
		for variable, attribute := range file.Attributes {
			c.assignments[variable] = append(c.assignments[variable], attribute.Expr)
		}
	}
	return nil
}

// automaticVarFiles picks the variable files that a plan loads unasked, in its order.
func automaticVarFiles(names []string) []string {
	var plain, auto []string
	for _, name := range names {
		switch stem := strings.TrimSuffix(name, ".json"); {
		case stem == "terraform.tfvars":
			plain = append(plain, name)
		case strings.HasSuffix(stem, ".auto.tfvars"):
			auto = append(auto, name)
		}
	}
	return append(plain, auto...)
}

// nameOf returns the name of a file whose path is absolute, or relative to the working directory.
func (l *Loader) nameOf(file string) string {
	absolute, _ := filepath.Abs(file) // without a working directory, the path is taken as it is
	return l.resolve(cmp.Or(absolute, file))
}

// resolve returns the name of a file whose path is absolute, or relative to the root module.
func (l *Loader) resolve(file string) string {
	if relative, err := filepath.Rel(l.absolute, file); err == nil && filepath.IsAbs(file) {
		file = relative
	}
	return filepath.ToSlash(filepath.Clean(file))
}

// pathOf returns the path by which the user, and the operating system, know a file.
func (l *Loader) pathOf(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(l.dir, filepath.FromSlash(name))
}
