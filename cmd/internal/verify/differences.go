package verify

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/mappings/model"
)

// Difference is a value that a plan would change.
type Difference struct {
	Path string `json:"path"`
	// Before is the live value and After the planned one, as JSON.
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
	// Sensitive says that both values are masked.
	Sensitive bool `json:"sensitive,omitempty"`
	// Unknown says that After is null only because the plan cannot know it.
	Unknown bool `json:"unknown,omitempty"`
}

func (d Difference) String() string {
	before, after := shorten(string(d.Before), longestValue), shorten(string(d.After), longestValue)
	if d.Sensitive {
		before, after = masked, masked
	}
	if d.Unknown {
		after = "(known after apply)"
	}
	return d.Path + ": " + before + " -> " + after
}

const longestValue = 200

func shorten(text string, most int) string {
	if short := fmt.Sprintf("%.*s", most, text); short != text {
		return short + "..."
	}
	return text
}

// node is one place in a change: its two values, and the plan's marks there.
type node struct {
	path                                     model.Path
	before, after                            model.Value
	unknown, beforeSensitive, afterSensitive model.Value
}

func rootOf(change run.ResourceChange) node {
	c := change.Change
	return node{nil, c["before"], c["after"], c["after_unknown"], c["before_sensitive"], c["after_sensitive"]}
}

func (n node) isMarked() bool {
	return n.beforeSensitive == model.Bool(true) || n.afterSensitive == model.Bool(true)
}

var attributeName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

// children returns the places within either value.
func (n node) children() (children []node) {
	keys, length := model.Object{}, 0
	for _, value := range []model.Value{n.before, n.after, n.unknown} {
		object, _ := value.(model.Object)
		list, _ := value.(model.List)
		maps.Copy(keys, object)
		length = max(length, len(list))
	}
	for _, key := range keys.Keys() {
		children = append(children, n.child(model.Step{Name: key, Key: !attributeName.MatchString(key)}))
	}
	for i := range length {
		children = append(children, n.child(model.Step{Index: i}))
	}
	return children
}

func (n node) child(step model.Step) node {
	into := func(value model.Value) model.Value {
		if list, ok := value.(model.List); ok && step.IsIndex() && step.Index < len(list) {
			return list[step.Index]
		}
		object, _ := value.(model.Object)
		return object[step.Name]
	}
	return node{append(slices.Clip(n.path), step), into(n.before), into(n.after), into(n.unknown), into(n.beforeSensitive), into(n.afterSensitive)}
}

// walk visits n, and what lies within wherever visit returns true.
func (n node) walk(visit func(node) bool) {
	if visit(n) {
		for _, child := range n.children() {
			child.walk(visit)
		}
	}
}

// field is the path without its positions, which shift when a list changes.
func (n node) field() string {
	return slices.DeleteFunc(slices.Clone(n.path), model.Step.IsIndex).String()
}

// differences returns what an update or a replacement changes. One real change
// makes most computed values unknown, so those are given only if there is no other.
func differences(change run.ResourceChange, known secrets) (found []Difference, unknownAttributes []string) {
	root := rootOf(change)
	if root.before == nil || root.after == nil {
		return nil, nil
	}
	secret := secretFields(root, known)
	var unknown []Difference
	root.walk(func(n node) bool {
		switch isUnknown := n.unknown == model.Bool(true); {
		case len(n.path) == 0:
			return true
		case isUnknown:
			unknown, unknownAttributes = append(unknown, n.difference(secret, known)), append(unknownAttributes, n.path[0].Name)
		case !n.isMarked() && !model.IsEmpty(n.before) && !model.IsEmpty(n.after) && isNested(n.before) && isNested(n.after):
			return true
		case !model.Equal(n.before, n.after) || (n.isMarked() && n.before != nil && !model.Equal(n.beforeSensitive, n.afterSensitive)):
			found = append(found, n.difference(secret, known))
		}
		return false
	})
	if len(found) == 0 {
		found = unknown
	}
	return found, unknownAttributes
}

func isNested(value model.Value) bool {
	_, isObject := value.(model.Object)
	_, isList := value.(model.List)
	return isObject || isList
}

// secretFields finds the fields that hold a secret on either side: the live value
// of one that was rotated equals no variable, and is as secret as the old one.
func secretFields(root node, known secrets) map[string]bool {
	fields := map[string]bool{}
	root.walk(func(n node) bool {
		if n.isMarked() || known.within(model.Text(n.before)) || known.within(model.Text(n.after)) {
			fields[n.field()] = true
		}
		return true
	})
	return fields
}

func (n node) difference(secret map[string]bool, known secrets) Difference {
	d := Difference{Path: known.mask(n.path.String()), Unknown: n.unknown == model.Bool(true), Sensitive: secret[""]}
	n.walk(func(inner node) bool {
		d.Sensitive = d.Sensitive || secret[inner.field()] || known.within(inner.path[len(inner.path)-1].Name)
		return !d.Sensitive
	})
	before, after := n.before, n.after
	if d.Sensitive {
		before, after = model.String(masked), model.String(masked)
	}
	d.Before, d.After = json.RawMessage(model.JSON(before)), json.RawMessage(model.JSON(after))
	return d
}
