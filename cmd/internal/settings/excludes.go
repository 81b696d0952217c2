package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

const excludesExample = `excludes = ["staging*", { type = "dns_record", zone = "example.com", key = "home/A/*" }]`

// excludesNames are the names of the argument. Like any setting it may be singular or plural.
var excludesNames = []string{"excludes", "exclude"}

func (f *File) addExcludes(attribute *hclsyntax.Attribute) error {
	for _, element := range elementsOf(attribute.Expr) {
		exclusion, err := exclusionOf(element)
		if err != nil {
			return err
		}
		f.Excludes = append(f.Excludes, exclusion)
	}
	return nil
}

// elementsOf takes anything but a list for a list of one.
func elementsOf(expression hclsyntax.Expression) []hclsyntax.Expression {
	if list, isList := expression.(*hclsyntax.TupleConsExpr); isList {
		return list.Exprs
	}
	return []hclsyntax.Expression{expression}
}

func exclusionOf(element hclsyntax.Expression) (exclusion survey.Exclusion, err error) {
	at := Setting{Range: element.Range()}
	value, diags := element.Value(nil)
	if !diags.HasErrors() && value.Type() == cty.String {
		value = cty.ObjectVal(map[string]cty.Value{"key": value})
	}
	if diags.HasErrors() || !value.Type().IsObjectType() || value.IsNull() || value.LengthInt() == 0 {
		return exclusion, at.Errorf("an exclude is a quoted key, or has a type, a zone or a key: %s", excludesExample)
	}
	targets := map[string]*string{"type": &exclusion.Type, "zone": &exclusion.Zone, "key": &exclusion.Key}
	for name, part := range value.Elements() {
		switch name := name.AsString(); {
		case targets[name] == nil:
			return exclusion, at.Errorf("an exclude has no %q; it takes type, zone and key", name)
		case part.Type() != cty.String || part.IsNull() || strings.TrimSpace(part.AsString()) == "":
			return exclusion, at.Errorf("the %s of an exclude must be one quoted text that is not empty", name)
		default:
			*targets[name] = part.AsString()
		}
	}
	return exclusion, nil
}

// New returns the text of a file with key templates, and nothing else.
func New(keys map[string]string) []byte {
	var blocks []emit.Block
	if len(keys) > 0 {
		templates := model.Object{}
		for name, template := range keys {
			templates[name] = model.String(template)
		}
		groups, _ := emit.Arguments(templates, nil)
		blocks = append(blocks, emit.Block{Type: "keys", Groups: groups})
	}
	return emit.HCL.Document("Settings of import-infra for this directory. Commit this file.", blocks)
}

// WithExcludes returns a file's text with other excludes. Those that stay keep
// their place and their comments, as does all else, and new ones come first.
func WithExcludes(text []byte, path string, wanted []survey.Exclusion) ([]byte, error) {
	parsed, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	body, ok := parsed.Body.(*hclsyntax.Body)
	if diags.HasErrors() || !ok {
		return nil, diags
	}
	var lists []hclsyntax.Expression
	for _, name := range excludesNames {
		if attribute := body.Attributes[name]; attribute != nil {
			lists = append(lists, attribute.Expr)
		}
	}
	switch len(lists) {
	case 0:
		appended := strings.TrimRight(string(text), "\n") + "\n\nexcludes = [\n]\n"
		return WithExcludes([]byte(strings.TrimLeft(appended, "\n")), path, wanted)
	case 1:
		return withList(string(text), lists[0], wanted)
	}
	return nil, fmt.Errorf("%s sets both exclude and excludes; join them in one list", path)
}

func withList(text string, list hclsyntax.Expression, wanted []survey.Exclusion) ([]byte, error) {
	whole := list.Range()
	start, end := whole.Start.Byte, whole.End.Byte
	if _, isList := list.(*hclsyntax.TupleConsExpr); isList {
		start += len("[")
		end -= len("]")
	}
	added := slices.Clone(wanted)
	kept := text[start:end]
	for _, element := range slices.Backward(elementsOf(list)) {
		exclusion, err := exclusionOf(element)
		if err != nil {
			return nil, err
		}
		added = slices.DeleteFunc(added, func(other survey.Exclusion) bool { return other == exclusion })
		if !slices.Contains(wanted, exclusion) {
			kept = withoutElement(kept, element.Range().Start.Byte-start, element.Range().End.Byte-start)
		}
	}
	lines := []string{"["}
	for _, exclusion := range added {
		lines = append(lines, "  "+spell(exclusion)+",")
	}
	kept = strings.TrimSpace(kept)
	if kept != "" {
		lines = append(lines, "  "+kept)
	}
	return []byte(text[:whole.Start.Byte] + strings.Join(lines, "\n") + "\n]" + text[whole.End.Byte:]), nil
}

// withoutElement cuts an element and its comma out of a list's inside, and its line if that leaves it blank.
func withoutElement(inside string, start, end int) string {
	after := strings.TrimLeft(inside[end:], " \t")
	if rest, found := strings.CutPrefix(strings.TrimLeft(after, " \t\n"), ","); found {
		after = strings.TrimLeft(rest, " \t")
	}
	if before := strings.TrimRight(inside[:start], " \t"); strings.HasPrefix(after, "\n") {
		return strings.TrimSuffix(before, "\n") + after
	}
	return inside[:start] + after
}

func spell(exclusion survey.Exclusion) string {
	parts := model.Object{}
	for name, text := range map[string]string{"type": exclusion.Type, "zone": exclusion.Zone, "key": exclusion.Key} {
		if text != "" {
			parts[name] = model.String(text)
		}
	}
	return emit.Inline(parts, []string{"type", "zone", "key"})
}
