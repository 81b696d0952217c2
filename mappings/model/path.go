package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Step is one move into a value.
type Step struct {
	// Name is an attribute's name or a map's key.
	Name string `json:"name,omitempty"`
	// Key marks Name as a map's key.
	Key bool `json:"key,omitempty"`
	// Index is a position in a list. It applies when the step has no name and is no key.
	Index int `json:"index,omitempty"`
}

// IsIndex reports whether the step goes into a list.
func (s Step) IsIndex() bool { return s.Name == "" && !s.Key }

// Path leads from a resource to one of its values.
type Path []Step

// PathTo returns the path through the attributes of a dotted name.
func PathTo(dotted string) Path {
	var path Path
	for name := range strings.SplitSeq(dotted, ".") {
		path = path.Attribute(name)
	}
	return path
}

// Attribute returns a new path that goes on into an attribute.
func (p Path) Attribute(name string) Path { return append(slices.Clip(p), Step{Name: name}) }

// Key returns a new path that goes on into a map.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Step{Name: key, Key: true}) }

// Index returns a new path that goes on into a list.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Step{Index: i}) }

// String spells the path as HCL does: rules[0].headers["Host"].
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Key:
			text.WriteString("[" + Quote(step.Name) + "]")
		case step.IsIndex():
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case i > 0:
			text.WriteString("." + step.Name)
		default:
			text.WriteString(step.Name)
		}
	}
	return text.String()
}

// Dotted spells the path without its positions: rules.headers.Host. Schemas and
// declarations name attributes this way, and PathTo reads it.
func (p Path) Dotted() string {
	var names []string
	for _, step := range p {
		if !step.IsIndex() {
			names = append(names, step.Name)
		}
	}
	return strings.Join(names, ".")
}

// ParsePath reads what String writes, as far as the text is well formed.
func ParsePath(text string) Path {
	steps, _ := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	return PathOf(steps)
}

// PathOf returns a traversal as a path. An index that is unknown or null becomes the empty key.
func PathOf(steps hcl.Traversal) Path {
	var path Path
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			path = path.Attribute(step.Name)
		case hcl.TraverseAttr:
			path = path.Attribute(step.Name)
		case hcl.TraverseIndex:
			path = path.indexedBy(step.Key)
		}
	}
	return path
}

func (p Path) indexedBy(key cty.Value) Path {
	switch {
	case !key.IsKnown() || key.IsNull():
	case key.Type() == cty.Number:
		index, _ := key.AsBigFloat().Int64()
		return p.Index(int(index))
	case key.Type() == cty.String:
		return p.Key(key.AsString())
	case key.Type() == cty.Bool:
		return p.Key(strconv.FormatBool(key.True()))
	}
	return p.Key("")
}

// Within reports whether the path is, or leads on from, another. As in HCL, a key
// and an attribute of one name are the same step.
func (p Path) Within(outer Path) bool {
	return len(p) >= len(outer) && slices.EqualFunc(p[:len(outer)], outer, func(a, b Step) bool {
		return a.Name == b.Name && a.Index == b.Index
	})
}

// Compare orders paths by name and position. A path comes just before those within it.
func (p Path) Compare(other Path) int {
	return slices.CompareFunc(p, other, func(a, b Step) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Index, b.Index))
	})
}

// Overlaps reports whether either path is within the other.
func (p Path) Overlaps(other Path) bool { return p.Within(other) || other.Within(p) }

// In returns what the path leads to in v, or null if it leads nowhere.
func (p Path) In(v Value) Value {
	for _, step := range p {
		elements, _ := v.(List)
		if blocks, ok := v.(Blocks); ok {
			elements = List(blocks)
		}
		object, _ := v.(Object)
		v = object[step.Name]
		if step.IsIndex() && step.Index >= 0 && step.Index < len(elements) {
			v = elements[step.Index]
		}
	}
	return v
}

// MarkedPaths returns the places that are true in one of the masks of `show -json`,
// such as sensitive_values. A mask does not tell a map's key from an attribute.
func MarkedPaths(mask Value) []Path {
	var paths []Path
	MapLeaves(mask, nil, func(at Path, leaf Value) Value {
		if leaf == Bool(true) {
			paths = append(paths, at)
		}
		return leaf
	})
	return paths
}
