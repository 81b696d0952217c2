package document

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
)

// Kind is what a node is.
type Kind int

const (
	// Scalar is a string, a number, a boolean or null. It may be one literal part of a Template.
	Scalar Kind = iota
	// Object has members.
	Object
	// List has elements.
	List
	// Body is a block or a file of HCL. Its items are attributes and blocks.
	Body
	// Call is a call of a function. Its items are the arguments.
	Call
	// Template is a string with interpolations. Its items are its parts.
	Template
	// Loop is a for expression. Its first item is the collection, and the others are evaluated for each element.
	Loop
	// Expression is any other code, or a YAML alias. Its items are the expressions within it.
	Expression
)

// Node is a value as it is written.
type Node struct {
	Document *Document
	// Parent is nil for the root.
	Parent *Node
	Kind   Kind
	// Key is the name of a member or an attribute, or the type of a block. Index is its place among its parent's items.
	Key   string
	Index int
	// Labels are those of a block, and Function is the name of a Call.
	Labels   []string
	Function string

	// span is the value, and item that with any key or dash before it. inner is what brackets enclose.
	span, item, key, inner span
	// isBare marks a collection without brackets, whose items have whole lines.
	isBare bool
	// isPart marks a literal part of a template.
	isPart bool
	// target is what an alias stands for, and isAliased says that one stands for this node.
	target    *Node
	isAliased bool

	scalar func() model.Value
	// expand, if set, makes the items when they are first needed.
	expand  func()
	items   []*Node
	members map[string]*Node
}

// add makes the next of a node's items.
func (n *Node) add(key string) *Node {
	item := &Node{Document: n.Document, Parent: n, Key: key, Index: len(n.items)}
	n.items = append(n.items, item)
	return item
}

// Items returns what the node holds, in the order in which it is written.
func (n *Node) Items() []*Node {
	if expand := n.expand; expand != nil {
		n.expand = nil
		expand()
	}
	return n.items
}

func (n *Node) itemAround(wanted span) *Node {
	items := n.Items()
	i, _ := slices.BinarySearchFunc(items, wanted.end, func(item *Node, end int) int {
		return cmp.Compare(item.span.end, end)
	})
	if i < len(items) && items[i].span.holds(wanted) {
		return items[i]
	}
	return nil
}

// IsKeyed reports whether the node has members or attributes.
func (n *Node) IsKeyed() bool { return n.Kind == Object || n.Kind == Body }

// IsText reports whether the node is a string. Unlike Value, it does not go through a collection.
func (n *Node) IsText() bool {
	if n.Kind != Scalar {
		return false
	}
	_, isText := n.scalar().(model.String)
	return isText
}

// IsPart reports whether the node is a literal part of a template.
func (n *Node) IsPart() bool { return n.isPart }

// Member returns the member or the attribute that is written under a name, or nil.
func (n *Node) Member(name string) *Node {
	if n.members == nil && n.IsKeyed() {
		n.members = make(map[string]*Node, len(n.Items()))
		for _, item := range n.items {
			if item.Kind != Body {
				n.members[item.Key] = item
			}
		}
	}
	return n.members[name]
}

// Find returns the node that a path leads to, through YAML's aliases and merge keys, or nil.
func (n *Node) Find(path model.Path) *Node {
	if n.target != nil {
		return n.target.Find(path)
	}
	if len(path) == 0 {
		return n
	}
	step := path[0]
	switch {
	case step.IsIndex() && n.Kind == List && step.Index < len(n.Items()):
		return n.items[step.Index].Find(path[1:])
	case step.IsIndex():
		return nil
	case n.Member(step.Name) != nil:
		return n.Member(step.Name).Find(path[1:])
	}
	for _, merged := range slices.Backward(n.merged()) {
		if found := merged.Find(path); found != nil {
			return found
		}
	}
	return nil
}

// merged returns the mappings that a YAML merge key names.
func (n *Node) merged() []*Node {
	merge := n.Member("<<")
	switch {
	case merge == nil:
		return nil
	case merge.Kind == List:
		return merge.Items()
	}
	return []*Node{merge}
}

// IsAliased reports whether the node is, or is within, a YAML anchor that an alias reads.
func (n *Node) IsAliased() bool { return n.isAliased || (n.Parent != nil && n.Parent.IsAliased()) }

// IsInLoop reports whether the node is evaluated for each element of a for expression.
func (n *Node) IsInLoop() bool {
	return n.Parent != nil && ((n.Parent.Kind == Loop && n.Index > 0) || n.Parent.IsInLoop())
}

// Holds reports whether another node is this one, or is within it.
func (n *Node) Holds(other *Node) bool {
	for other != nil && other != n {
		other = other.Parent
	}
	return other != nil
}

// Source returns the node as it is written.
func (n *Node) Source() string { return n.Document.slice(n.span) }

// Offset returns where the node, or the string that holds its document, begins in its file.
func (n *Node) Offset() int {
	if host := n.Document.host; host != nil {
		return host.Offset()
	}
	return n.item.start
}

// Value returns what the node says. Anything that is not a literal is its model.Code.
func (n *Node) Value() model.Value {
	switch n.Kind {
	case Scalar:
		return n.scalar()
	case List:
		list := make(model.List, len(n.Items()))
		for i, element := range n.items {
			list[i] = element.Value()
		}
		return list
	case Object:
		object := make(model.Object, len(n.Items()))
		for _, member := range n.items {
			object[member.Key] = member.Value()
		}
		return object
	}
	return model.Code(n.Source())
}

var errNotText = errors.New("it is not a string")

// Nested parses the document that a string holds. An edit of that document is an edit of the string.
func (n *Node) Nested(format Format) (*Document, error) {
	key := nestedKey{n, format}
	if known := n.Document.nested[key]; known != nil {
		return known, nil
	}
	text, isText := n.Value().(model.String)
	if !isText || n.isPart {
		return nil, errNotText
	}
	nested, err := Parse(n.Document.Name, string(text), format)
	if err != nil {
		return nil, err
	}
	nested.host = n
	n.Document.nested[key] = nested
	return nested, nil
}

func (n *Node) isTall() bool { return strings.Contains(n.Document.slice(n.item), "\n") }

// keys returns the names of an object's members, and of those within them, in the order in which they are written.
func (n *Node) keys() []string {
	const most = 200
	var names []string
	for queue := []*Node{n}; len(queue) > 0 && len(queue) < most; queue = queue[1:] {
		for _, item := range queue[0].Items() {
			if queue[0].IsKeyed() && !slices.Contains(names, item.Key) && len(names) < most {
				names = append(names, item.Key)
			}
			queue = append(queue, item)
		}
	}
	return names
}
