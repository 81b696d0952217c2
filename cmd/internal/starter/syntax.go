package starter

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// nameOf joins texts into a name that HCL and a shell both accept.
func nameOf(parts ...string) string {
	var slugs []string
	for _, part := range parts {
		if slug := mappings.Slug(part); slug != "" {
			slugs = append(slugs, strings.ReplaceAll(slug, "-", "_"))
		}
	}
	joined := cmp.Or(strings.Join(slugs, "_"), "this")
	if joined[0] <= '9' {
		return "_" + joined
	}
	return joined
}

// name passes an identifier or an address to emit.Compose, which would quote a string.
func name[T ~string](identifier T) model.Keyword { return model.Keyword(identifier) }

func varRef(variable string) model.Code { return emit.Compose("var._1", name(variable)) }

func localRef(local string) model.Code { return emit.Compose("local._1", name(local)) }

// chain joins one or more expressions, by a pattern for two such as "_1 && _2".
func chain(pattern string, operands []model.Code) model.Code {
	joined := operands[0]
	for _, next := range operands[1:] {
		joined = emit.Compose(pattern, joined, next)
	}
	return joined
}

// message is prose for a description or an error_message.
func message(format string, arguments ...any) model.String {
	return model.String(fmt.Sprintf(format, arguments...))
}

func argument(name string, v model.Value, comments ...string) emit.Argument {
	return emit.Argument{Comments: comments, Name: name, Value: v}
}

// newBlock returns a block with one group of arguments. An empty label is none.
func newBlock(kind, label string, arguments ...emit.Argument) emit.Block {
	block := emit.Block{Type: kind, Groups: [][]emit.Argument{arguments}}
	if label != "" {
		block.Labels = []string{label}
	}
	return block
}

// blockOfValues returns a block, such as locals, that has an argument for each value.
func blockOfValues(kind string, values model.Object) emit.Block {
	groups, _ := emit.Arguments(values, nil)
	return emit.Block{Type: kind, Groups: groups}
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

// blocksAsLists turns nested blocks, in place, into the lists of objects that a variable has for them.
func blocksAsLists(v model.Value) model.Value {
	switch v := v.(type) {
	case model.Blocks:
		return blocksAsLists(model.List(v))
	case model.List:
		for i := range v {
			v[i] = blocksAsLists(v[i])
		}
	case model.Object:
		for key := range v {
			v[key] = blocksAsLists(v[key])
		}
	}
	return v
}
