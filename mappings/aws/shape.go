package aws

import (
	"strconv"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// part carries some attributes from the API's body to the provider's shape.
//
// Parts name their attributes by specs. "a=B/C" takes the attribute a from the
// field C of B; a step may also be an index, or "*" for every element. "a_b"
// alone takes it from AB, in any case, and "a_b=C/" from AB in C.
type part func(from, to model.Object)

// shape returns a Reshape that keeps what its parts carry, and nothing else.
func shape(parts ...part) func(*mappings.Live) {
	return func(live *mappings.Live) { live.Body = build(live.Body, parts) }
}

func build(from model.Object, parts []part) model.Object {
	to := model.Object{}
	for _, carry := range parts {
		carry(from, to)
	}
	return to
}

func find(from model.Object, spec string) (attribute string, v model.Value) {
	attribute, path, _ := strings.Cut(spec, "=")
	if path == "" || strings.HasSuffix(path, "/") {
		path += strings.ReplaceAll(attribute, "_", "")
	}
	return attribute, follow(from, path)
}

func follow(v model.Value, path string) model.Value {
	if path == "" || path == "." {
		return v
	}
	step, rest, _ := strings.Cut(path, "/")
	switch v := v.(type) {
	case model.Object:
		if member, exact := v[step]; exact {
			return follow(member, rest)
		}
		for name, member := range v {
			if strings.EqualFold(name, step) {
				return follow(member, rest)
			}
		}
	case model.List:
		if i, err := strconv.Atoi(step); err == nil && i < len(v) {
			return follow(v[i], rest)
		} else if step == "*" {
			return followEach(v, rest)
		}
	}
	return nil
}

func followEach(list model.List, path string) model.List {
	found := model.List{}
	for _, element := range list {
		if v := follow(element, path); !model.IsEmpty(v) {
			found = append(found, v)
		}
	}
	return found
}

func textAt(from model.Object, path string) string { return model.Text(follow(from, path)) }

// converted carries values through a function. The SDK gives "" for an enum that is absent.
func converted(convert func(model.Value) model.Value, specs ...string) part {
	return func(from, to model.Object) {
		for _, spec := range specs {
			if attribute, v := find(from, spec); v != nil && v != model.String("") {
				to[attribute] = convert(v)
			}
		}
	}
}

// copied carries values as they are.
func copied(specs ...string) part {
	return converted(func(v model.Value) model.Value { return v }, specs...)
}

// verbatim is copied for text that means something when it is empty.
func verbatim(specs ...string) part {
	return func(from, to model.Object) {
		for _, spec := range specs {
			attribute, v := find(from, spec)
			to[attribute] = v
		}
	}
}

// edited carries text through a function.
func edited(edit func(string) string, specs ...string) part {
	return converted(func(v model.Value) model.Value { return model.String(edit(model.Text(v))) }, specs...)
}

// flagged carries whether each value is a word, such as "enabled".
func flagged(word string, specs ...string) part {
	return converted(func(v model.Value) model.Value { return model.Bool(strings.EqualFold(model.Text(v), word)) },
		specs...)
}

// fixed sets an attribute, for later parts to override.
func fixed(attribute string, v model.Value) part {
	return func(_, to model.Object) { to[attribute] = v }
}

// nested makes blocks of an object, or of each object of a list. The path "."
// makes one of the enclosing object's own fields.
func nested(spec string, parts ...part) part {
	return converted(func(v model.Value) model.Value {
		sources, isList := v.(model.List)
		if !isList {
			sources = model.List{v}
		}
		blocks := model.List{}
		for _, source := range sources {
			if from, ok := source.(model.Object); ok {
				blocks = append(blocks, build(from, parts))
			}
		}
		return blocks
	}, spec)
}

// test is a condition on an object.
type test func(model.Object) bool

// is holds where the value at a path is one of some. With none, any but a zero will do.
func is(path string, values ...string) test {
	return func(from model.Object) bool {
		v := follow(from, path)
		for _, value := range values {
			if model.Text(v) == value {
				return true
			}
		}
		return len(values) == 0 && !model.IsZero(v)
	}
}

func begins(path, prefix string) test {
	return func(from model.Object) bool { return strings.HasPrefix(textAt(from, path), prefix) }
}

func not(holds test) test { return func(from model.Object) bool { return !holds(from) } }

func both(first, second test) test {
	return func(from model.Object) bool { return first(from) && second(from) }
}

// when applies parts to the bodies that pass a test.
func when(holds test, parts ...part) part {
	return func(from, to model.Object) {
		for _, carry := range parts {
			if holds(from) {
				carry(from, to)
			}
		}
	}
}

// adjustment is a step of a Type's Adjust.
type adjustment func(*mappings.Item)

func adjust(steps ...adjustment) func(*mappings.Item, *mappings.Live) {
	return func(item *mappings.Item, _ *mappings.Live) {
		for _, step := range steps {
			step(item)
		}
	}
}

// unwritten leaves out, where an item's values pass a test, attributes that the
// provider reads but would refuse or has no need of.
func unwritten(holds test, attributes ...string) adjustment {
	return func(item *mappings.Item) {
		for _, attribute := range attributes {
			if holds(item.Values) {
				delete(item.Attributes, attribute)
			}
		}
	}
}

const reasonUnreported = "The API did not report this, and the provider would plan its default. " +
	"Take it off this list to set it."

// unreported is for attributes with a default, which the provider would plan for
// an object that passes a test and of which the API did not report them.
func unreported(holds test, attributes ...string) adjustment {
	return func(item *mappings.Item) {
		for _, attribute := range attributes {
			if holds(item.Values) && item.Values[attribute] == nil {
				item.Ignore(model.PathTo(attribute), reasonUnreported)
			}
		}
	}
}

func always(model.Object) bool { return true }

// pruned leaves out the blocks of an attribute that pass a test: those that say
// no more than the provider assumes without them.
func pruned(attribute string, holds test) adjustment {
	return func(item *mappings.Item) {
		if blocks := item.Values.Objects(attribute); len(blocks) == 1 && holds(blocks[0]) {
			delete(item.Attributes, attribute)
		}
	}
}

// eachBlock visits the written blocks of an attribute.
func eachBlock(attributes model.Object, name string, visit func(model.Object)) {
	blocks, _ := attributes[name].(model.Blocks)
	for _, block := range blocks {
		if object, ok := block.(model.Object); ok {
			visit(object)
		}
	}
}
