package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/link"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

// Node is an object of one module that may refer to others, or be referred to.
type Node struct {
	// Address is what a reference spells, and Block is the block that declares it.
	Address, Block model.Address
	// Values are its state. Without them nothing refers to it.
	Values model.Object
	// Schema may be nil. All but its id and arn then count as its configuration.
	Schema *schema.Resource
	// Resource, if set, gets references in place of the literals that name other nodes.
	Resource *model.Resource
}

// export is an attribute by which a node may be known.
type export struct {
	node      *Node
	attribute string
}

type linker struct {
	// ids holds the ids and ARNs that the platform made, and names whatever may be a name, by value.
	ids, names map[string][]export
	blocks     link.Graph
}

// References links the nodes. A wrong reference has the right value, and no plan would expose it, so
// the rules are narrow. dependencies are those that the module has already: no reference closes a cycle.
func References(nodes []Node, dependencies map[model.Address]map[model.Address]bool) {
	l := &linker{ids: map[string][]export{}, names: map[string][]export{}, blocks: link.Graph{}}
	for from, all := range dependencies {
		l.blocks[from] = map[model.Address]bool{}
		for to := range all {
			l.blocks[from][to] = true
		}
	}
	for i := range nodes {
		l.export(&nodes[i])
	}
	// Where there is a cycle, a policy that mentions an object gives way to an attribute that needs it.
	for _, rule := range []rule{l.whole, l.sibling, l.part, l.mention} {
		for i := range nodes {
			if node := &nodes[i]; node.Resource != nil {
				node.Resource.Attributes, _ = rewrite(node.Resource.Attributes, site{node: node}, rule).(model.Object)
			}
		}
	}
}

func (l *linker) export(node *Node) {
	for _, name := range node.Values.Keys() {
		text, _ := node.Values[name].(model.String)
		if text == "" || node.attribute(name).Sensitive {
			continue
		}
		if (name == "id" || name == "arn") && node.isGenerated(name) && isDistinctive(string(text)) {
			l.ids[string(text)] = append(l.ids[string(text)], export{node, name})
		}
		l.names[string(text)] = append(l.names[string(text)], export{node, name})
	}
	for _, metadata := range node.Values.Objects("metadata") {
		name := metadata.Text("name")
		l.names[name] = append(l.names[name], export{node, metadataName})
	}
}

// metadataName is where the Kubernetes provider has an object's name.
const metadataName = "metadata[0].name"

func (n *Node) attribute(name string) *schema.Attribute {
	if n.Schema != nil && n.Schema.Attributes[name] != nil {
		return n.Schema.Attributes[name]
	}
	generated := name == "id" || name == "arn"
	return &schema.Attribute{Computed: generated, Optional: !generated}
}

// isGenerated reports whether an attribute is the platform's, and no copy of the node's own configuration.
func (n *Node) isGenerated(name string) bool {
	text := model.String(n.Values.Text(name))
	for other, v := range n.Values {
		described := n.attribute(other)
		configured := described.Required || (described.Optional && other != "id" && other != "arn")
		if configured && slices.Contains(slices.Collect(model.Find[model.String](v)), text) {
			return false
		}
	}
	return n.attribute(name).Computed
}

// isDistinctive is false for an id that other text may equal by chance: a short one, a number or a plain word.
func isDistinctive(id string) bool { return len(id) >= 6 && !commonplace.MatchString(id) }

var (
	commonplace   = regexp.MustCompile(`^([0-9]+|[a-z]{1,7})$`)
	nameSuffix    = regexp.MustCompile(`(^|_)(name|id|identifier|arn)s?$`)
	versionSuffix = regexp.MustCompile(`_v[0-9]+$`)
	segment       = regexp.MustCompile(`[^/:]+`)
)

// site is a place in a node's attributes.
type site struct {
	node *Node
	// attribute is the nearest one, and owner the one around that.
	attribute, owner string
	// inDocument says that the place is within a call of jsonencode.
	inDocument bool
}

// rule returns what to write for a string.
type rule func(at site, text string) model.Value

func rewrite(v model.Value, at site, apply rule) model.Value {
	each := func(elements []model.Value) []model.Value {
		rewritten := make([]model.Value, len(elements))
		for i, element := range elements {
			rewritten[i] = rewrite(element, at, apply)
		}
		return rewritten
	}
	switch v := v.(type) {
	case model.String:
		return apply(at, string(v))
	case model.List:
		return model.List(each(v))
	case model.Blocks:
		return model.Blocks(each(v))
	case model.Call:
		at.inDocument = true
		return model.Call{Function: v.Function, Arguments: each(v.Arguments)}
	case model.Object:
		members := make(model.Object, len(v))
		for _, key := range v.Keys() {
			inner := site{node: at.node, attribute: key, owner: at.attribute, inDocument: at.inDocument}
			members[key] = rewrite(v[key], inner, apply)
		}
		return members
	}
	return v
}

// whole links a string that is an id, an ARN or a name.
func (l *linker) whole(at site, text string) model.Value {
	if at.inDocument {
		return model.String(text)
	}
	found := l.byID(at, text)
	if found == nil {
		found = l.byName(at, text)
	}
	return l.refer(at, text, found)
}

// mention links an id or an ARN in a JSON document.
func (l *linker) mention(at site, text string) model.Value {
	if !at.inDocument {
		return model.String(text)
	}
	return l.refer(at, text, l.byID(at, text))
}

// sibling links a further id of an object that the node already refers to, such as an API's root resource.
func (l *linker) sibling(at site, text string) model.Value {
	if at.inDocument || !isDistinctive(text) || !nameSuffix.MatchString(at.attribute) {
		return model.String(text)
	}
	return l.refer(at, text, onlyOne(l.names[text], func(e export) bool {
		described := e.node.attribute(e.attribute)
		isID := strings.HasSuffix(e.attribute, "_id") && described.Computed && !described.Optional
		return isID && e.node != at.node && l.blocks[at.node.Block][e.node.Block]
	}))
}

// part links within a string such as integrations/ID or NAME:1, to an object of the same service.
func (l *linker) part(at site, text string) model.Value {
	if at.inDocument || strings.HasPrefix(text, "arn:") || strings.ContainsAny(text, " \n") {
		return model.String(text)
	}
	var parts []model.Value
	done := 0
	for i, span := range segment.FindAllStringIndex(text, -1) {
		piece := text[span[0]:span[1]]
		found := l.byID(at, piece)
		if found == nil && i == 0 && strings.HasPrefix(text, piece+":") {
			found = l.byName(at, piece)
		}
		if found != nil && piece != text && sameService(found.node, at.node) {
			parts = append(parts, model.String(text[done:span[0]]), l.refer(at, piece, found))
			done = span[1]
		}
	}
	return model.Join(append(parts, model.String(text[done:]))...)
}

// byID finds the one object that has an id or an ARN.
func (l *linker) byID(at site, text string) *export {
	all := l.ids[text]
	if len(all) == 0 || slices.ContainsFunc(all, func(e export) bool { return e.node != all[0].node }) {
		return nil
	}
	if len(all) > 1 && strings.HasSuffix(strings.TrimSuffix(at.attribute, "s"), "_id") {
		return &all[1] // its id and its ARN are the same
	}
	return &all[0]
}

// byName finds an object by a name, if the attribute's noun ends the object's type. The service breaks a tie.
func (l *linker) byName(at site, text string) *export {
	noun := nameSuffix.ReplaceAllString(at.attribute, "")
	if noun == "" {
		noun = at.owner
	}
	if noun == "" {
		return nil
	}
	var candidates []export
	single := strings.TrimSuffix(noun, "s")
	for _, attribute := range []string{at.attribute, "name", single + "_name", single, metadataName, "id"} {
		for _, e := range l.names[text] {
			typeName := versionSuffix.ReplaceAllString(e.node.Block.Type, "")
			fits := strings.HasSuffix(typeName, "_"+noun) || strings.HasSuffix(typeName, "_"+single)
			itsOwnName := e.node.Block.Type == at.node.Block.Type && e.attribute == at.attribute
			seen := slices.ContainsFunc(candidates, func(other export) bool { return other.node == e.node })
			if e.attribute == attribute && fits && words(e.node, 1) == words(at.node, 1) && !itsOwnName && !seen {
				candidates = append(candidates, e)
			}
		}
	}
	if len(candidates) == 1 {
		return &candidates[0]
	}
	return onlyOne(candidates, func(e export) bool { return sameService(e.node, at.node) })
}

func sameService(a, b *Node) bool { return words(a, 2) == words(b, 2) }

// words returns the first words of a node's type: one is its provider, and two are its service.
func words(n *Node, count int) string {
	all := strings.Split(n.Block.Type, "_")
	return strings.Join(all[:min(count, len(all))], "_")
}

func onlyOne(all []export, test func(export) bool) *export {
	i := slices.IndexFunc(all, test)
	if i < 0 || slices.ContainsFunc(all[i+1:], test) {
		return nil
	}
	return &all[i]
}

func (l *linker) refer(at site, text string, to *export) model.Value {
	if to == nil || to.node == at.node {
		return model.String(text)
	}
	if l.blocks.Connect(at.node.Block, to.node.Block) {
		return model.Reference{To: to.node.Address, Attribute: to.attribute}
	}
	comment := at.attribute + " names " + to.node.Address.String() + " literally: a reference would close a cycle."
	if resource := at.node.Resource; !slices.Contains(resource.Comments, comment) {
		resource.Comments = append(resource.Comments, comment)
	}
	return model.String(text)
}
