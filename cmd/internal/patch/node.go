package patch

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// scope is what the names in an expression mean.
type scope struct {
	module *module
	// resource is the block that the expression is in, if any. entry is each.value, and key each.key.
	resource *resource
	entry    *node
	key      string
}

// node is a value of the configuration, traced to where it is written. It is a
// collection (members), a run of nested blocks, jsonencode of another node, a
// body in a file, absent, or a leaf.
type node struct {
	scope *scope
	file  *file
	span  span
	// expr is what is left to resolve.
	expr hclsyntax.Expression

	members *container
	// blocks holds the positions of nested blocks in the holder.
	blocks  []int
	encoded *node
	body    *file
	// absent nodes could be added to their holder. Until then fallback, if any, stands in.
	absent   bool
	fallback *node
	// leaf is mappings.Unknown if it cannot be worked out. references are those that it is made of.
	leaf       model.Value
	references []model.Reference
	isEachKey  bool

	// holder has the node at position, under name. pins counts the readers that would fail without it.
	holder   *container
	position int
	name     string
	pins     int

	// obstacle says why the node cannot be edited, whoever else reads it.
	obstacle string
	hops     []hop
	// own says that the node was chosen by the instance's key.
	own   bool
	depth int
}

// with returns an unresolved expression that stands within the node's.
func (n *node) with(expr hclsyntax.Expression) *node {
	inner := *n
	inner.expr, inner.span = expr, spanOf(expr.Range())
	return &inner
}

// opaque returns a node, in the same place, of which nothing is known.
func (n *node) opaque(reason string) *node {
	return &node{scope: n.scope, file: n.file, span: n.span, leaf: mappings.Unknown, obstacle: cmp.Or(n.obstacle, reason)}
}

func (n *node) place() place { return place{n.file, n.span.start} }

func (n *node) isObject() bool { return n.members != nil && n.members.kind != tupleKind }

func (n *node) isTuple() bool { return n.members != nil && n.members.kind == tupleKind }

// elements returns the container of a list's elements, and their positions in it.
func (n *node) elements() (*container, []int) {
	if !n.isTuple() {
		return n.holder, n.blocks
	}
	positions := make([]int, len(n.members.items))
	for i := range positions {
		positions[i] = i
	}
	return n.members, positions
}

// child returns a member or an element.
func (n *node) child(step model.Step) *node {
	c := &node{scope: n.scope, file: n.file, span: n.span, holder: n.members, name: step.Name, obstacle: n.obstacle, own: n.own, depth: n.depth}
	switch c.hops = n.extended(step); {
	case n.isObject() && !step.IsIndex():
		return c.member()
	case n.isTuple() && step.IsIndex() && step.Index < len(n.members.items):
		c.position = step.Index
		return c.with(n.members.items[c.position].expr).resolve()
	case step.IsIndex() && step.Index < len(n.blocks):
		c.holder, c.position = n.holder, n.blocks[step.Index]
		it := c.holder.items[c.position]
		c.span, c.members = it.span, n.scope.module.config.container(n.file, it.block)
		return c
	}
	return n.opaque(reasonComputed)
}

// extended returns the node's hops as they lead on to a child.
func (n *node) extended(step model.Step) (hops []hop) {
	for _, h := range n.hops {
		h.path = append(slices.Clip(h.path), step)
		hops = append(hops, h)
	}
	return hops
}

func (n *node) member() *node {
	if position, found := n.holder.named[n.name]; found {
		n.position = position
		return n.with(n.holder.items[position].expr).resolve()
	}
	if n.holder.kind == bodyKind {
		for i, it := range n.holder.items {
			switch {
			case it.name == "dynamic" && it.block != nil && slices.Contains(it.block.Labels, n.name):
				n.span = it.span
				return n.opaque("it comes from a dynamic block")
			case it.name == n.name:
				n.blocks = append(n.blocks, i)
			}
		}
	}
	if n.absent = n.blocks == nil; !n.absent {
		n.span = n.holder.items[n.blocks[0]].span
	}
	return n
}

// children returns a collection's members or elements, and the steps to them.
func (n *node) children() (steps model.Path, nodes []*node) {
	if n.isObject() {
		seen := map[string]bool{}
		for _, it := range n.members.items {
			name := it.name
			if it.block != nil && name == "dynamic" && len(it.block.Labels) > 0 {
				name = it.block.Labels[0]
			}
			if !seen[name] && !n.isMeta(name) {
				seen[name], steps = true, append(steps, model.Step{Name: name, Key: true})
			}
		}
	}
	_, positions := n.elements()
	for i := range positions {
		steps = append(steps, model.Step{Index: i})
	}
	for _, step := range steps {
		nodes = append(nodes, n.child(step))
	}
	return steps, nodes
}

var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", "timeouts"}

func (n *node) isMeta(name string) bool {
	return n.members.kind == bodyKind && n.holder == nil && slices.Contains(metaArguments, name)
}

// value returns what the node says, with mappings.Unknown for what cannot be worked out.
func (n *node) value() model.Value {
	switch {
	case n.fallback != nil:
		return n.fallback.value()
	case n.encoded != nil:
		if inner := n.encoded.value(); !model.Holds[model.Keyword](inner) {
			return model.String(model.JSON(inner))
		}
		return mappings.Unknown
	case n.members == nil && n.blocks == nil:
		return n.leaf
	}
	steps, nodes := n.children()
	list, object := make(model.List, len(nodes)), model.Object{}
	for i, child := range nodes {
		list[i] = child.value()
		object[steps[i].Name] = list[i]
	}
	if n.isObject() {
		return object
	}
	return list
}

// blocked says why the node itself must not be edited, or is empty.
func (n *node) blocked(r *resource) string {
	if reason := cmp.Or(n.obstacle, n.file.obstacle); reason != "" {
		return reason
	}
	if !n.own && r.isRepeated() {
		return "every instance of the block shares it"
	}
	if u, shared := n.sharer(false); shared {
		return "it is shared: " + u.String() + " reads it too"
	}
	return ""
}
