package config

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

const (
	// TerragruntFile makes a directory a Terragrunt unit.
	TerragruntFile = "terragrunt.hcl"
	// TerragruntCache is the directory of a unit in which Terragrunt lays the unit's files over its source.
	TerragruntCache = ".terragrunt-cache"
)

// IsTerragruntUnit reports whether Terragrunt runs Terraform in a directory.
func IsTerragruntUnit(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, TerragruntFile))
	return err == nil
}

// Unit is what terragrunt.hcl says of where the root module is.
type Unit struct {
	// source is the directory of the module that the unit runs, or "" if it runs its own files.
	source   string
	isRemote bool
	// workDir is where Terragrunt last ran Terraform.
	workDir string
	// varFiles are those that extra_arguments passes.
	varFiles []string
}

// rootDirs returns the directory of the root module, and the one that is laid over it, if any.
func (c *Config) rootDirs() []string {
	if c.Terragrunt != nil && c.Terragrunt.source != "" {
		return []string{c.Terragrunt.source, "."}
	}
	return []string{"."}
}

// readUnit reads terragrunt.hcl, unless only some of the directory's own files are asked for.
func (c *Config) readUnit() error {
	if c.loader.options.Skip != nil || !c.exists(TerragruntFile) {
		return nil
	}
	if _, err := c.parse(TerragruntFile); err != nil {
		return err
	}
	c.Root = newModule(".")
	c.Terragrunt = &Unit{}
	root := c.Evaluate(nil)
	source := ""
	for _, file := range root.unitFiles() {
		for _, settings := range file.blocks("terraform") {
			if text, known := asString(file.Value(settings.Expr("source"))); known {
				source = text
			}
			c.Terragrunt.varFiles = append(c.Terragrunt.varFiles, file.extraVarFiles(settings)...)
		}
	}
	c.locateSource(source)
	return root.Err()
}

// locateSource finds a local source where it is written, and any other in the cache.
func (c *Config) locateSource(source string) {
	unit := c.Terragrunt
	address, _, _ := strings.Cut(source, "?")
	_, subdir, _ := strings.Cut(strings.Replace(address, "://", "", 1), "//")
	unit.workDir = c.latestWorkDir(subdir)
	if unit.workDir != "." {
		c.DataDir = DataDir(c.loader.pathOf(unit.workDir), c.loader.options.Env)
	}
	local := c.loader.resolve(withSlashes(source))
	switch {
	case source == "" || local == ".":
	case c.exists(local):
		unit.source = local
	case unit.workDir != ".":
		unit.source = unit.workDir
		unit.isRemote = true
	}
}

// latestWorkDir returns "." if there is no cache.
func (c *Config) latestWorkDir(subdir string) string {
	latest, modified := ".", time.Time{}
	copies, _ := filepath.Glob(filepath.Join(c.loader.absolute, TerragruntCache, "*", "*", subdir, TerragruntFile))
	for _, file := range copies {
		if info, err := os.Stat(file); err == nil && info.ModTime().After(modified) {
			latest = c.loader.resolve(filepath.Dir(file))
			modified = info.ModTime()
		}
	}
	return latest
}

// fileName returns the name of the file that a function is given the path of.
func (m *ModuleInstance) fileName(given string) string {
	c := m.config
	name := c.loader.resolve(given)
	switch {
	case filepath.IsAbs(given) || c.Terragrunt == nil:
		return name
	case m.terragrunt != nil:
		return path.Join(path.Dir(m.terragrunt.name), name)
	case c.Terragrunt.source == "":
		return name
	}
	// Terraform runs in a copy of the source, in which the unit's files replace its own.
	relative := strings.TrimPrefix(name, c.Terragrunt.source+"/")
	for _, candidate := range []string{relative, name, path.Join(c.Terragrunt.source, name)} {
		if c.exists(candidate) {
			return candidate
		}
	}
	return name
}

// terragruntFile is a file of Terragrunt's as one directory reads it. An included file takes the
// directory of the file that includes it for its own.
type terragruntFile struct{ name, dir string }

// evaluateFile returns a stand-in for a module, in which a file's expressions have their values.
// It is nil for a file that does not exist.
func (e *evaluation) evaluateFile(file terragruntFile) *ModuleInstance {
	if known := e.terragruntFiles[file]; known != nil || !e.config.isFile(file.name) {
		return known
	}
	if _, err := e.config.parse(file.name); err != nil {
		e.fail(err)
		return nil
	}
	m := e.newInstance(newModule(path.Dir(file.name)))
	m.terragrunt = &file
	for _, locals := range m.blocks("locals") {
		m.Module.add(locals)
	}
	e.terragruntFiles[file] = m
	return m
}

func (m *ModuleInstance) file() *Block { return m.config.sources[m.terragrunt.name].file }

func (m *ModuleInstance) blocks(blockType string) []*Block {
	return slices.DeleteFunc(slices.Clone(m.file().Blocks), func(b *Block) bool { return b.Type != blockType })
}

func (m *ModuleInstance) unit() *ModuleInstance {
	return m.evaluateFile(terragruntFile{name: TerragruntFile, dir: "."})
}

// included returns the file of an include block, or nil if it cannot be found.
func (m *ModuleInstance) included(include *Block) *ModuleInstance {
	given, known := asString(m.values.get(valueName{"include", include.DefRange.String()}, func() cty.Value {
		return m.Value(include.Expr("path"))
	}))
	if !known {
		return nil
	}
	return m.evaluateFile(terragruntFile{name: m.fileName(given), dir: m.terragrunt.dir})
}

// unitFiles returns the files that the unit includes, and then its own.
func (m *ModuleInstance) unitFiles() []*ModuleInstance {
	unit := m.unit()
	var files []*ModuleInstance
	for _, include := range unit.blocks("include") {
		if file := unit.included(include); file != nil {
			files = append(files, file)
		}
	}
	return append(files, unit)
}

func (m *ModuleInstance) extraVarFiles(settings *Block) []string {
	var names []string
	for _, extra := range settings.Blocks {
		for _, argument := range []string{"required_var_files", "optional_var_files"} {
			paths, _ := elementsOf(m.Value(extra.Expr(argument)))
			for _, each := range paths {
				if given, known := asString(each.value); known && m.config.isFile(m.fileName(given)) {
					names = append(names, m.fileName(given))
				}
			}
		}
	}
	return names
}

// inputs returns a file's inputs laid over those that it includes. It is an object, or unknown.
func (m *ModuleInstance) inputs() cty.Value {
	return m.values.get(valueName{kind: "inputs"}, func() cty.Value {
		merged := cty.EmptyObjectVal
		deep := false
		for _, include := range m.blocks("include") {
			strategy := LiteralText(include.Expr("merge_strategy"))
			deep = deep || strategy == "deep"
			switch file := m.included(include); {
			case strategy == "no_merge":
			case file == nil:
				merged = cty.ObjectVal(map[string]cty.Value{otherAttributes: cty.DynamicVal})
			default:
				merged = mergeInputs(merged, file.inputs(), deep)
			}
		}
		if own := m.file().Expr("inputs"); own != nil {
			merged = mergeInputs(merged, m.Value(own), deep)
		}
		return merged
	})
}

// mergeInputs lays one object over another. A deep merge goes on within objects, and joins lists.
func mergeInputs(base, over cty.Value, deep bool) cty.Value {
	if !isKeyed(base) || !isKeyed(over) {
		return cty.DynamicVal
	}
	merged := map[string]cty.Value{}
	maps.Copy(merged, withoutMarks(base).AsValueMap())
	for name, value := range withoutMarks(over).AsValueMap() {
		switch earlier, isSet := merged[name]; {
		case !deep || !isSet:
		case isKeyed(earlier) && isKeyed(value):
			value = mergeInputs(earlier, value, true)
		case !isLeaf(earlier) && !isKeyed(earlier) && !isLeaf(value) && !isKeyed(value):
			value = cty.TupleVal(slices.Concat(membersOf(earlier), membersOf(value)))
		}
		merged[name] = value
	}
	return cty.ObjectVal(merged)
}

func isKeyed(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && (value.Type().IsObjectType() || value.Type().IsMapType())
}

// input returns what Terragrunt sets a root variable to, and false if it does not set it.
func (m *ModuleInstance) input(name string) (cty.Value, bool) {
	if m.config.Terragrunt == nil {
		return cty.DynamicVal, false
	}
	inputs := m.unit().inputs()
	if inputs.IsKnown() && inputs.Type().HasAttribute(name) {
		return inputs.GetAttr(name), true
	}
	return cty.DynamicVal, !inputs.IsKnown() || isOpen(inputs)
}

// Shadow returns the assignment by which a variable file of a unit's source sets one of its inputs
// again, or nil. Terraform would take the file's value. The input is what the unit means, so it is
// the variable's value here, and a command that acts on it must report the file.
func (m *ModuleInstance) Shadow(variable *Variable) hcl.Expression {
	assignments := m.config.assignments[variable.Name]
	if m.config.Terragrunt == nil || len(assignments) == 0 {
		return nil
	}
	last := assignments[len(assignments)-1]
	input, isSet := m.input(variable.Name)
	if !isSet || !input.IsKnown() || path.Dir(last.Range().Filename) != m.config.Terragrunt.source {
		return nil
	}
	return last
}

// exposed is what include and read_terragrunt_config give of a file.
func (m *ModuleInstance) exposed() cty.Value {
	locals := map[string]cty.Value{}
	for name := range m.Module.Locals {
		locals[name] = m.Local(name)
	}
	return cty.ObjectVal(map[string]cty.Value{
		"locals": cty.ObjectVal(locals), "inputs": m.inputs(), otherAttributes: cty.DynamicVal,
	})
}

func (m *ModuleInstance) exposedIncludes() cty.Value {
	byLabel := map[string]cty.Value{}
	for _, include := range m.blocks("include") {
		exposed := cty.DynamicVal
		if file := m.included(include); file != nil {
			exposed = file.exposed()
		}
		if len(include.Labels) == 0 {
			return exposed
		}
		byLabel[include.Labels[0]] = exposed
	}
	return cty.ObjectVal(byLabel)
}
