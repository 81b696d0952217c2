package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/textfile"
	"github.com/import-infra/import-infra/cmd/internal/tf/funcs"
	"github.com/import-infra/import-infra/cmd/internal/tf/nesting"
)

// arityOf returns the number of arguments of a function that takes a path first, or 0 for any other.
func arityOf(name string) int {
	digest, isFile := strings.CutPrefix(name, "file")
	switch {
	case name == "templatefile", name == "fileset":
		return 2
	case name == "file", name == "fileexists", name == "abspath", isFile && funcs.Digest(digest) != nil:
		return 1
	}
	return 0
}

// applyToFiles calls a function that reads the file system, through the overlay.
func (s scope) applyToFiles(function string, args []cty.Value) (cty.Value, error) {
	given, known := asString(args[0])
	if !known || strings.HasPrefix(given, "~") { // the home directory is that of whoever plans
		return cty.DynamicVal.WithMarks(s.marksOf(args...)), nil
	}
	c := s.module.config
	name := s.module.fileName(given)
	switch function {
	case "abspath":
		absolute, err := filepath.Abs(c.loader.pathOf(name))
		return cty.StringVal(filepath.ToSlash(absolute)), err
	case "fileexists":
		return cty.BoolVal(c.isFile(name)), nil
	case "fileset":
		return c.fileset(name, args[1])
	}
	if !c.isFile(name) {
		return cty.DynamicVal, fmt.Errorf("there is no file %s", given)
	}
	file, err := c.read(name)
	if errors.Is(err, textfile.ErrTooLarge) {
		s.module.fail(err)
		return cty.DynamicVal, nil
	}
	if err != nil {
		return cty.DynamicVal, &dataError{err}
	}
	switch function {
	case "file":
		return s.content(name, file)
	case "templatefile":
		return s.render(name, file, args[1])
	}
	return cty.StringVal(funcs.Digest(strings.TrimPrefix(function, "file"))(file.raw)), nil
}

// isFile is false for a directory, and for a device or a pipe, which might never end.
func (c *Config) isFile(name string) bool {
	if content, edited := c.overlay[name]; edited {
		return content != nil
	}
	info, err := os.Stat(c.loader.pathOf(name))
	return err == nil && info.Mode().IsRegular()
}

func (s scope) content(name string, file *source) (cty.Value, error) {
	if file.content.Type() == cty.NilType {
		if !utf8.Valid(file.text) && s.module.config.isEncrypted(name) {
			return cty.DynamicVal, nil
		}
		if !utf8.Valid(file.text) {
			return cty.DynamicVal, fmt.Errorf("%s is not UTF-8", name)
		}
		file.content = cty.StringVal(string(file.text)).Mark(&Origin{File: name})
	}
	text, _ := asString(file.content)
	s.module.fileOfText[text] = name
	if !s.hasOrigins() {
		return withoutMarks(file.content), nil
	}
	return file.content, nil
}

func (s scope) markFile(text cty.Value, name string) cty.Value {
	if !s.hasOrigins() {
		return text
	}
	return text.Mark(&Origin{File: name})
}

// render is templatefile. The result has the origins of the file and of the variables that it uses.
func (s scope) render(name string, file *source, variables cty.Value) (cty.Value, error) {
	if file.template == nil {
		if err := nesting.CheckTemplate(file.text); err != nil {
			return cty.DynamicVal, s.undecodable(name, err)
		}
		template, diags := hclsyntax.ParseTemplate(file.text, name, hcl.InitialPos)
		if diags.HasErrors() {
			return cty.DynamicVal, s.undecodable(name, diags)
		}
		file.template = template
	}
	plain := withoutMarks(variables)
	if !plain.IsKnown() || plain.IsNull() || (!plain.Type().IsObjectType() && !plain.Type().IsMapType()) {
		return cty.DynamicVal.WithSameMarks(variables), nil
	}
	inner := scope{module: s.module, ctx: &hcl.EvalContext{Variables: plain.AsValueMap()}, inTemplate: true}
	value, diags := inner.eval(file.template)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	if text, isText := asString(value); isText {
		s.module.fileOfText[text] = name
		return s.markFile(value, name), nil
	}
	return value, nil
}

func (c *Config) fileset(dir string, patternValue cty.Value) (cty.Value, error) {
	pattern, known := asString(patternValue)
	if !known {
		return cty.DynamicVal, nil
	}
	// The pattern may lead out of the directory, which a file system rooted there would refuse.
	base, pattern := doublestar.SplitPattern(path.Clean(pattern))
	root := path.Join(dir, base)
	found := map[string]bool{}
	err := doublestar.GlobWalk(os.DirFS(c.loader.pathOf(root)), pattern, func(match string, _ fs.DirEntry) error {
		found[match] = true
		return nil
	})
	if err != nil {
		return cty.DynamicVal, err
	}
	for name := range c.overlay {
		match, inside := strings.CutPrefix(name, root+"/")
		if (inside || (root == "." && !strings.HasPrefix(name, "../"))) && doublestar.MatchUnvalidated(pattern, match) {
			found[match] = true
		}
	}
	var names []cty.Value
	for _, match := range slices.Sorted(maps.Keys(found)) {
		if c.isFile(path.Join(root, match)) {
			names = append(names, cty.StringVal(path.Join(base, match)))
		}
	}
	if len(names) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(names), nil
}
