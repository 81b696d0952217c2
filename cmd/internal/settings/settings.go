// Package settings reads import-infra.hcl, whose arguments are named after the
// flags that they stand in for.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"syscall"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/textfile"
)

// FileName is the name under which the file is found unasked.
const FileName = "import-infra.hcl"

// File is the content of a settings file. The zero File sets nothing.
type File struct {
	// Path is where the file was read from.
	Path string
	// Flags holds the values of flags, by flag name.
	Flags map[string]Setting
	// Keys holds key templates, by type as it was spelt.
	Keys map[string]Setting
	// Excludes add to those of --exclude. Only the zero File has nil.
	Excludes []survey.Exclusion
	// Ignores are the rules for drift, in the order of the file.
	Ignores []Ignore
}

// Setting is an argument's values, and where it stands.
type Setting struct {
	Values []string
	Range  hcl.Range
}

// Errorf returns an error that begins with the setting's file and line.
func (s Setting) Errorf(format string, arguments ...any) error {
	return fmt.Errorf("%s:%d: %w", s.Range.Filename, s.Range.Start.Line, fmt.Errorf(format, arguments...))
}

// Load reads the first of the paths that exists, or returns the zero File. flags
// are the names of the flags that a file may set.
func Load(paths []string, required bool, flags []string) (*File, error) {
	for _, path := range paths {
		text, err := textfile.Read(path)
		if (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) && !required {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		return Parse(text, path, flags)
	}
	return &File{}, nil
}

// Parse reads a file's text.
func Parse(text []byte, path string, flags []string) (*File, error) {
	parsed, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	body, ok := parsed.Body.(*hclsyntax.Body)
	if diags.HasErrors() || !ok {
		return nil, diags
	}
	file := &File{Path: path, Flags: map[string]Setting{}, Excludes: []survey.Exclusion{}}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if err := file.addFlag(body.Attributes[name], flags); err != nil {
			return nil, err
		}
	}
	for _, block := range body.Blocks {
		if err := file.addBlock(block); err != nil {
			return nil, err
		}
	}
	return file, nil
}

func (f *File) addFlag(attribute *hclsyntax.Attribute, flags []string) error {
	if slices.Contains(excludesNames, attribute.Name) {
		return f.addExcludes(attribute)
	}
	setting, err := settingOf(attribute)
	name := strings.ReplaceAll(attribute.Name, "_", "-")
	singular := strings.TrimSuffix(name, "s")
	if !slices.Contains(flags, name) && slices.Contains(flags, singular) {
		name = singular
	}
	switch {
	case !slices.Contains(flags, name):
		return setting.Errorf("unknown setting %q; %s", attribute.Name, suggestion(name, flags))
	case f.Flags[name].Values != nil:
		return setting.Errorf("%s is set twice; keep one", attribute.Name)
	}
	f.Flags[name] = setting
	return err
}

func (f *File) addBlock(block *hclsyntax.Block) error {
	at := Setting{Range: block.TypeRange}
	switch {
	case slices.Contains(excludesNames, block.Type):
		return at.Errorf("excludes is a list, and no block; write %s", excludesExample)
	case block.Type != "keys" && block.Type != "ignore":
		return at.Errorf(`unknown block %q; key templates go in keys { dns_record = "{name}/{type}" }, `+
			`and rules for drift in ignore { ... }`, block.Type)
	case len(block.Labels)+len(block.Body.Blocks) > 0:
		return at.Errorf("%s takes no label and no nested block; write only arguments in it", block.Type)
	case block.Type == "ignore":
		return f.addIgnore(block)
	}
	if f.Keys == nil {
		f.Keys = map[string]Setting{}
	}
	for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
		setting, err := settingOf(block.Body.Attributes[name])
		if err != nil || len(setting.Values) != 1 {
			return setting.Errorf(`the key of %s must be a template such as "{name}/{type}", with no "$"`, name)
		}
		f.Keys[name] = setting
	}
	return nil
}

func settingOf(attribute *hclsyntax.Attribute) (Setting, error) {
	setting := Setting{Values: []string{}, Range: attribute.NameRange}
	value, diags := attribute.Expr.Value(nil)
	if !diags.HasErrors() && value.Type().IsPrimitiveType() {
		value = cty.TupleVal([]cty.Value{value})
	}
	list, err := convert.Convert(value, cty.List(cty.String))
	isList := !diags.HasErrors() && err == nil && !list.IsNull() && list.IsWhollyKnown()
	if !isList || slices.ContainsFunc(list.AsValueSlice(), cty.Value.IsNull) {
		return setting, setting.Errorf("%s must be quoted text, true or false, or a list of quoted text",
			attribute.Name)
	}
	for _, element := range list.AsValueSlice() {
		setting.Values = append(setting.Values, element.AsString())
	}
	return setting, nil
}

func suggestion(name string, flags []string) string {
	const near = 3
	for _, flag := range flags {
		if levenshtein.Distance(name, flag, nil) < near {
			return fmt.Sprintf("did you mean %s?", strings.ReplaceAll(flag, "-", "_"))
		}
	}
	return "settings are named after flags, such as zone or exclude_type; credentials come only from the environment"
}
