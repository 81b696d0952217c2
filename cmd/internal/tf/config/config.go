// Package config is the one reader of the user's configuration. Load finds, parses and merges
// the files of a root module and the modules that it calls, by Terraform's and OpenTofu's
// rules. Config.Evaluate expands and evaluates them, without any provider.
//
// It does not validate: what Terraform would reject, and what only a provider can know, is an
// unknown value. docs/configuration.md gives the rules and the limits.
//
// File names are slash-separated and relative to the root module's directory. Byte offsets
// count in Config.Source. Nothing here is safe for concurrent use, but see Config.Fork.
package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

// Options say how a directory is read.
type Options struct {
	// Env supplies TF_VAR_ variables, TF_DATA_DIR, TF_WORKSPACE and PATH.
	Env console.Env
	// Binary is the value of --terraform-binary.
	Binary string
	// VarFiles are the values of --var-file: relative to the working directory, or else to the root module.
	VarFiles []string
	// Vars are the name=value of a plan's -var options. They win over the variable files.
	Vars []string
	// Origins makes each value carry the places where it was written. See Origin.
	Origins bool
	// Skip, if set, names the files of the root module to leave out.
	Skip func(name string) bool
	// Lenient takes what can be read of a file that does not parse. The limits still hold.
	Lenient bool
}

// Config is a root module with the modules that it calls.
type Config struct {
	// Dir is the root module's directory, as it was given.
	Dir  string
	Root *Module
	// Workspace is the selected workspace.
	Workspace string
	// DataDir is the path of .terraform, or of what TF_DATA_DIR puts in its place.
	DataDir string
	// OpenTofu says that .tofu files count, and hide the .tf files of the same name.
	OpenTofu bool
	// Locks holds the dependency lock file's providers by source, as in "hashicorp/aws".
	Locks map[string]Lock
	// VarFiles names the variable files that were read. A later one wins.
	VarFiles []string
	// Terragrunt is nil unless the directory is a Terragrunt unit.
	Terragrunt *Unit

	// encrypted holds the files met so far that are not in clear text.
	encrypted map[string]bool

	loader  *Loader
	overlay map[string][]byte
	sources map[string]*source
	// assignments holds what the variable files set each variable to, in the order of VarFiles.
	assignments map[string][]hcl.Expression
}

// Load reads a root module. A directory that does not exist is an empty module. The error
// is for a file that cannot be read, does not parse or is over a limit.
func Load(dir string, options Options) (*Config, error) { return NewLoader(dir, options).Load(nil) }

// Source returns the text of a file that was read, in UTF-8 without a byte-order mark and
// with its own line ends. It is nil for any other file.
func (c *Config) Source(name string) []byte {
	if source := c.sources[name]; source != nil {
		return source.text
	}
	return nil
}

// Raw returns a file that was read as it is saved, or nil.
func (c *Config) Raw(name string) []byte {
	if source := c.sources[name]; source != nil {
		return source.raw
	}
	return nil
}

// Syntax returns the body of a file that was read as configuration or variables, or nil. In a large
// file, the type of an object or a list shows only after hcl.UnwrapExpression.
func (c *Config) Syntax(name string) hcl.Body {
	if source := c.sources[name]; source != nil && source.file != nil {
		return source.file.Syntax
	}
	return nil
}

// With loads the same directory as Loader.Load does. Only the files that differ are parsed again.
func (c *Config) With(overlay map[string][]byte) (*Config, error) { return c.loader.Load(overlay) }

// Reload loads the same directory under other options. No file is parsed a second time.
func (c *Config) Reload(options Options) (*Config, error) {
	loader := *c.loader
	loader.options = options
	return loader.Load(c.overlay)
}

// Fork returns a copy that may be evaluated, and loaded again, at the same time as c. The two share what is parsed.
func (c *Config) Fork() *Config {
	loader := *c.loader
	loader.onDisk = forkSources(loader.onDisk)
	loader.edited = forkSources(loader.edited)
	fork := *c
	fork.loader = &loader
	fork.sources = forkSources(c.sources)
	fork.encrypted = maps.Clone(c.encrypted)
	return &fork
}

// Whole loads the same directory with the files that Options.Skip left out.
func (c *Config) Whole() (*Config, error) {
	options := c.loader.options
	if options.Skip == nil {
		return c, nil
	}
	options.Skip = nil
	return c.Reload(options)
}

// FilesRead names every file read so far. Evaluation adds data files as it meets them.
func (c *Config) FilesRead() []string { return slices.Sorted(maps.Keys(c.sources)) }

// Module returns the module behind an address, or nil if it is not called or not installed.
func (c *Config) Module(address addrs.Module) *Module {
	module := c.Root
	for _, step := range address.Steps() {
		call := module.Calls[step.Name]
		if call == nil || call.Module == nil {
			return nil
		}
		module = call.Module
	}
	return module
}

// Resource returns the block that declares an address, whatever its keys, or nil.
func (c *Config) Resource(address addrs.Address) *Resource {
	module := c.Module(address.Module)
	if module == nil {
		return nil
	}
	address.Module = addrs.Root
	return module.Resources[address.Block()]
}
