package patch

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file makes a clone's value and key, once the cloner has noted what it must say.

// build returns the clone of a node.
func (c *cloner) build(node *document.Node) model.Value {
	if value, isSet := c.values[node]; isSet {
		return value
	}
	switch node.Kind {
	case document.Object:
		return c.buildObject(node)
	case document.List:
		list := model.List{}
		for _, element := range node.Items() {
			if c.read[element] || !c.read[node] {
				list = append(list, c.build(element))
			}
		}
		return list
	case document.Scalar:
		return node.Value()
	}
	return c.buildExpression(node)
}

func (c *cloner) buildExpression(node *document.Node) model.Value {
	if !c.isChanged(node) {
		return node.Value()
	}
	var parts model.List
	for _, item := range node.Items() {
		if node.Kind != document.Call && node.Kind != document.Template && c.isChanged(item) {
			return c.build(item)
		}
		parts = append(parts, c.build(item))
	}
	if node.Kind == document.Template {
		return model.Join(parts...)
	}
	return model.Call{Function: node.Function, Arguments: parts}
}

func (c *cloner) isChanged(node *document.Node) bool {
	_, isSet := c.values[node]
	return isSet || c.members[node] != nil || slices.ContainsFunc(node.Items(), c.isChanged)
}

func (c *cloner) buildObject(node *document.Node) model.Object {
	object := model.Object{}
	// An object that leads to nothing but one entry is a map of entries, and its other members are others'.
	isMap := !slices.ContainsFunc(node.Items(), func(member *document.Node) bool {
		return c.read[member] && c.keys[member] == "" && member.Kind != document.Object && member.Kind != document.List
	})
	for _, member := range node.Items() {
		_, isSet := c.values[member]
		switch {
		case c.omitted[member]:
		case isSet || (c.read[member] && (member.Kind != document.Scalar || c.feeds[member])):
			object[c.keyIn(member)] = c.build(member)
		case member.Kind == document.Scalar && (!isMap || c.read[member]):
			c.addUnread(object, member)
		case len(member.Items()) == 0 || (member.Kind != document.Object && member.Kind != document.List):
			if !isMap || member.Key == "<<" {
				object[member.Key] = member.Value()
			}
		}
	}
	maps.Copy(object, c.members[node])
	return object
}

func (c *cloner) keyIn(member *document.Node) string {
	if key := c.keys[member]; key != "" {
		return key
	}
	return member.Key
}

// addUnread copies a scalar that feeds no attribute, such as a key, an id or a note, unless it is the sibling's own.
func (c *cloner) addUnread(object model.Object, member *document.Node) {
	value := member.Value()
	text := model.Text(value)
	key, _ := c.instance.Address.Key.Text()
	_, isText := value.(model.String)
	isCommon := isUsual(member) && !slices.ContainsFunc(siblingsOf(member.Parent), func(sibling *document.Node) bool {
		return !model.Equal(sibling.Member(member.Key).Value(), value)
	})
	switch {
	case isText && c.texts[text] != nil:
		object[member.Key] = c.texts[text]
	case isText && !isCommon && text != "" && c.ids[text] != "":
		object[member.Key] = model.String(c.ids[text])
	case isText && !isCommon && text != "" && strings.Contains(key, text):
		object[member.Key] = model.String(c.label)
	case !isText || isCommon || c.isExplicit || text == "":
		object[member.Key] = value
	}
}

// keyOf returns the clone's key: the one that an attribute needs, or one made as the sibling's was, or the label.
func (c *cloner) keyOf(entry *document.Node) string {
	if c.keys[entry] != "" || entry.Parent.Kind != document.Object {
		return c.keys[entry]
	}
	key := model.Text(c.texts[entry.Key])
	if key == "" || entry.Parent.Member(key) != nil {
		key = c.label
	}
	return model.Unused(key, "_2", func(key string) bool { return entry.Parent.Member(key) != nil })
}

var notInLabel = regexp.MustCompile(`[^a-z0-9]+`)

// labelOf names a new element of a list. It keeps what stands before a slash in the key of a sibling.
func labelOf(element model.Value, siblingKey string) string {
	const longest = 40
	object, _ := element.(model.Object)
	text := model.Text(element)
	for _, name := range []string{"ref", "name", "description"} {
		if text == "" {
			text = object.Text(name)
		}
	}
	label := strings.Trim(notInLabel.ReplaceAllString(strings.ToLower(text), "_"), "_")
	if label == "" {
		label = "new"
	}
	return siblingKey[:strings.LastIndex(siblingKey, "/")+1] + label[:min(len(label), longest)]
}
