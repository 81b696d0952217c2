package config

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// applyTerragrunt calls one of the functions with which Terragrunt's files find each other. It returns
// false for any other function, and outside those files. Those that run a program or ask a service are unknown.
func (s scope) applyTerragrunt(function string, args []cty.Value) (cty.Value, bool) {
	m := s.module
	if m.terragrunt == nil {
		return cty.DynamicVal, false
	}
	first, isText := "", true
	if len(args) > 0 {
		first, isText = asString(args[0])
	}
	if !isText {
		return cty.DynamicVal, false
	}
	fallback := cty.DynamicVal
	if len(args) > 1 {
		fallback = args[1]
	}
	switch function {
	case "find_in_parent_folders":
		return m.findAbove(first, fallback), true
	case "get_env":
		if value, isSet := lastValue(m.config.loader.options.Env, first); isSet {
			return cty.StringVal(value), true
		}
		return fallback, true
	case "read_terragrunt_config":
		name := m.fileName(first)
		if file := m.evaluateFile(terragruntFile{name: name, dir: path.Dir(name)}); file != nil {
			return file.exposed(), true
		}
		return fallback, true
	case "sops_decrypt_file":
		m.config.encrypted[m.fileName(first)] = true
		return cty.DynamicVal, true
	}
	dir, found := m.directory(function, first)
	return cty.StringVal(filepath.ToSlash(dir)), found
}

// directory answers the functions that give one. label names an include block, or is "".
func (m *ModuleInstance) directory(function, label string) (string, bool) {
	own := m.absolute(m.terragrunt.dir)
	switch function {
	case "get_terragrunt_dir":
		return own, true
	case "get_original_terragrunt_dir":
		return m.absolute("."), true
	case "get_parent_terragrunt_dir":
		return m.includedDir(label), true
	case "path_relative_to_include":
		return relativePath(m.includedDir(label), own)
	case "path_relative_from_include":
		return relativePath(own, m.includedDir(label))
	case "get_repo_root":
		return m.repositoryRoot()
	case "get_path_to_repo_root":
		root, _ := m.repositoryRoot()
		return relativePath(own, root)
	case "get_path_from_repo_root":
		root, _ := m.repositoryRoot()
		return relativePath(root, own)
	}
	return "", false
}

func relativePath(from, to string) (string, bool) {
	relative, err := filepath.Rel(from, to)
	return relative, err == nil
}

func (m *ModuleInstance) absolute(name string) string {
	return filepath.Join(m.config.loader.absolute, filepath.FromSlash(name))
}

// includedDir is the directory of the file that m includes, or else of m's own.
func (m *ModuleInstance) includedDir(label string) string {
	for _, include := range m.blocks("include") {
		if label != "" && !slices.Contains(include.Labels, label) {
			continue
		}
		if file := m.included(include); file != nil {
			return m.absolute(file.Module.Dir)
		}
	}
	return m.absolute(m.Module.Dir)
}

func (m *ModuleInstance) repositoryRoot() (string, bool) {
	git, found := m.nearest(m.absolute(m.terragrunt.dir), ".git")
	return filepath.Dir(git), found
}

func (m *ModuleInstance) findAbove(name string, fallback cty.Value) cty.Value {
	if name == "" {
		name = TerragruntFile
	}
	if file, found := m.nearest(filepath.Dir(m.absolute(m.terragrunt.dir)), name); found {
		return cty.StringVal(filepath.ToSlash(file))
	}
	return fallback
}

// nearest returns the path of a file in a directory, or else in the nearest one above it.
func (m *ModuleInstance) nearest(dir, name string) (string, bool) {
	for {
		file := filepath.Join(dir, name)
		if m.config.exists(m.config.loader.resolve(file)) {
			return file, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
		dir = filepath.Dir(dir)
	}
}
