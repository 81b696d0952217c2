package starter

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// names gives out HCL names, each once.
type names map[string]bool

func (n names) take(parts ...string) string {
	name := nameOf(parts...)
	candidate := name
	for i := 2; n[candidate]; i++ {
		candidate = name + "_" + strconv.Itoa(i)
	}
	n[candidate] = true
	return candidate
}

// nameOf joins texts into a name that HCL and a shell both accept.
func nameOf(parts ...string) string {
	var slugs []string
	for _, part := range parts {
		if slug := mappings.Slug(part); slug != "" {
			slugs = append(slugs, strings.ReplaceAll(slug, "-", "_"))
		}
	}
	switch name := strings.Join(slugs, "_"); {
	case name == "":
		return "this"
	case name[0] <= '9':
		return "_" + name
	default:
		return name
	}
}

func code(format string, arguments ...any) model.Code {
	return model.Code(fmt.Sprintf(format, arguments...))
}

func text(format string, arguments ...any) model.String {
	return model.String(fmt.Sprintf(format, arguments...))
}

func argument(name string, v model.Value) emit.Argument { return emit.Argument{Name: name, Value: v} }

// list spells texts as an HCL list.
func list(texts []string) string { return emit.Inline(model.Strings(texts...), nil) }

// newBlock returns a block with one group of arguments.
func newBlock(kind, label string, arguments ...emit.Argument) emit.Block {
	block := emit.Block{Type: kind, Groups: [][]emit.Argument{arguments}}
	if label != "" {
		block.Labels = []string{label}
	}
	return block
}

// table is an argument whose map has a line for each key.
func table(name string, rows model.Object, order []string) emit.Argument {
	if len(rows) == 0 {
		return argument(name, model.Object{})
	}
	whole := emit.Argument{Name: name}
	for _, key := range rows.Keys() {
		whole.Entries = append(whole.Entries, emit.Argument{Name: key, Value: rows[key], Order: order})
	}
	return whole
}

func commented(a emit.Argument, comments ...string) emit.Argument {
	a.Comments = comments
	return a
}

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
