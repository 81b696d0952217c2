package patch

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/patch/document"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file makes a new entry after the pattern of a sibling's. Origins say which part of that entry
// feeds which attribute, so the new one needs no knowledge of the code in between.

// counterpart is one value, as the sibling has it and as the new object is to.
type counterpart struct {
	name string
	// template is the sibling's code, with its origins, and was its live value if that is known.
	template cty.Value
	was      model.Value
	// wanted is what generate would write, and live what the API says, defaults included.
	wanted, live model.Value
}

func (c counterpart) child(step model.Step) counterpart {
	template, _ := childOf(c.template, step)
	path := model.Path{step}
	return counterpart{step.Name, template, path.In(c.was), path.In(c.wanted), path.In(c.live)}
}

// isSettled reports whether the sibling's code would do for the new object as it is.
func (c counterpart) isSettled() bool {
	code := plainValue(c.template)
	switch {
	case c.wanted == nil:
		return code == nil || isSame(code, c.live) || (model.IsZero(code) && model.IsZero(c.live))
	case c.was != nil && model.Equal(c.was, c.live) && code != nil:
		return true
	}
	return isSame(code, withoutBlocks(c.wanted))
}

func withoutBlocks(value model.Value) model.Value {
	if blocks, isBlocks := value.(model.Blocks); isBlocks {
		return model.List(blocks)
	}
	return value
}

// clone is a new entry.
type clone struct {
	key   string
	value model.Value
	// guesses counts the members that the sibling's entry gives no pattern for.
	guesses int
	// unpassed are those of them that the block does not read yet.
	// holder is the part of the sibling's entry that they join.
	unpassed model.Object
	holder   *document.Node
}

// cloner works out one clone.
type cloner struct {
	*proposer
	clone
	entry *document.Node
	label string
	// isExplicit writes out what the first attempt leaves to a default.
	isExplicit bool
	// isInModule says that the entry is in a called module, whose names mean nothing where the clone may go.
	isInModule bool

	// feeds holds the leaves that are part of the sibling's attributes.
	// read adds those of its key, and every node that holds one.
	feeds, read map[*document.Node]bool
	// values, keys and members hold what the clone has in place of a node, of its key, and beside its members.
	values  map[*document.Node]model.Value
	omitted map[*document.Node]bool
	keys    map[*document.Node]string
	members map[*document.Node]model.Object
	// texts holds the new value of each text that the sibling has for an attribute.
	texts  map[string]model.Value
	failed bool
}

// cloneEntry returns the entries that may give a new object where a sibling's entry gives the sibling.
// label names the object where the entry has a name that is no attribute.
func (p *proposer) cloneEntry(entry *document.Node, object counterpart, label string) []clone {
	var clones []clone
	for _, isExplicit := range []bool{false, true} {
		c := &cloner{
			proposer: p, entry: entry, label: label, isExplicit: isExplicit, isInModule: p.childModuleOf(entry) != nil,
			read: map[*document.Node]bool{}, omitted: map[*document.Node]bool{},
			values: map[*document.Node]model.Value{}, members: map[*document.Node]model.Object{},
			keys: map[*document.Node]string{}, texts: map[string]model.Value{},
		}
		c.noteRead(object.template)
		c.fill(object, nil)
		c.clone.value = c.build(entry)
		c.key = c.keyOf(entry)
		isRepeat := len(clones) > 0 && model.Equal(clones[0].value, c.clone.value)
		if !c.failed && !c.omitted[entry] && !isRepeat {
			clones = append(clones, c.clone)
		}
	}
	return clones
}

func (c *cloner) noteRead(template cty.Value) {
	sites := c.sites(template, config.Literal, config.Reference)
	c.feeds = map[*document.Node]bool{}
	for _, s := range sites {
		c.feeds[s.node] = true
	}
	if len(c.path) == 0 { // what only the instance's key is made of has no reader
		isRead := func(s site) bool { return s.readers > 0 }
		sites = append(sites, slices.DeleteFunc(c.sites(c.instance.Each), isRead)...)
	}
	for _, s := range sites {
		for node := s.node; c.entry.Holds(node); node = node.Parent {
			c.read[node] = true
		}
	}
}

// fill notes what the clone must say for one value. holder is the object of the entry that the value's siblings are in.
func (c *cloner) fill(v counterpart, holder *document.Node) {
	if isLeaf(v.template) && (v.name != "" || !hasKeys(v.template)) {
		c.fillLeaf(v, holder)
		return
	}
	inner := c.holderIn(v.template)
	wanted, isObject := v.wanted.(model.Object)
	isWhole := inner != nil && inner != holder && v.name != "" && (inner.Key == v.name || !isObject)
	switch {
	case isWhole && v.wanted == nil:
		c.leaveOut(itemOf(inner), v)
	case isWhole && (inner.Key == v.name || !model.Holds[model.Object](v.wanted)):
		c.values[inner] = v.wanted
	case hasKeys(v.template) && (isObject || v.wanted == nil):
		names, _ := plainValue(v.template).(model.Object)
		maps.Copy(names, wanted)
		for _, name := range names.Keys() {
			c.fill(v.child(model.Step{Name: name}), firstNode(inner, holder, c.objectIn(c.entry)))
		}
	case len(elementsOf(v.wanted)) == len(config.Members(v.template)) && !hasKeys(v.template):
		for i := range elementsOf(v.wanted) {
			element := v.child(model.Step{Index: i})
			element.name = v.name
			c.fill(element, holder)
		}
	case !v.isSettled():
		c.guess(v, holder)
	}
}

func firstNode(nodes ...*document.Node) *document.Node {
	if i := slices.IndexFunc(nodes, func(node *document.Node) bool { return node != nil }); i >= 0 {
		return nodes[i]
	}
	return nil
}

// holderIn returns the best of a value's holders within the entry, or nil.
func (c *cloner) holderIn(value cty.Value) *document.Node {
	holders := c.holders(value)
	if i := slices.IndexFunc(holders, c.entry.Holds); i >= 0 {
		return holders[i]
	}
	return nil
}

// objectIn returns the object that a node is, or the last one that it is merged from, or nil.
func (c *cloner) objectIn(node *document.Node) *document.Node {
	if node.Function == "merge" && len(node.Items()) > 0 {
		node = node.Items()[len(node.Items())-1]
	}
	if node.Kind == document.Object {
		return node
	}
	return nil
}

func (c *cloner) fillLeaf(v counterpart, holder *document.Node) {
	old := plainValue(v.template)
	wanted := c.respelled(v)
	if text := model.Text(old); text != "" && wanted != nil {
		c.texts[text] = wanted
	}
	sites := c.literalSites(v.template)
	for _, s := range sites {
		if !c.entry.Holds(s.node) || (c.isInModule && s.node.IsPart()) {
			continue
		}
		if wanted == nil {
			c.leaveOut(itemOf(s.node), v)
			return
		}
		if values := inversions(s.node.Value(), old, wanted); len(values) > 0 {
			c.values[s.node] = values[0]
			return
		}
		if v.isSettled() {
			return
		}
	}
	switch member := c.memberFor(v, holder); {
	case member != nil && wanted == nil:
		c.leaveOut(member, v)
	case member != nil && (c.isInModule || !v.isSettled()):
		c.values[member] = wanted
	case member != nil, v.isSettled() && !c.feedsFromEntry(v):
	case c.rekey(old, wanted), c.rename(old, wanted):
	case v.isSettled():
	case slices.ContainsFunc(sites, c.isDecisive) && len(config.Origins(v.template, config.Missing)) == 0:
		c.failed = true
	default:
		c.guess(v, holder)
	}
}

// feedsFromEntry reports whether the entry's own key is the value, so that a new key must not change it.
func (c *cloner) feedsFromEntry(v counterpart) bool {
	return c.entry.Key != "" && model.Text(plainValue(v.template)) == c.entry.Key
}

// memberFor returns the member that gives a value through an expression, or nil.
func (c *cloner) memberFor(v counterpart, holder *document.Node) *document.Node {
	for _, s := range c.sites(v.template, config.Literal, config.Reference) {
		if c.entry.Holds(s.node) {
			return itemOf(s.node)
		}
	}
	if holder == nil {
		return nil
	}
	names := []string{v.name}
	if expr := c.instance.Resource.Expr(v.name); expr != nil && len(c.path) == 0 {
		names = append(names, readingOf(expr).member)
	}
	for _, name := range names {
		if member := holder.Member(name); member != nil && member.Kind != document.Scalar && !c.read[member] {
			return member
		}
	}
	return nil
}

// respelled writes a name within its zone if the sibling's code does.
func (c *cloner) respelled(v counterpart) model.Value {
	root := c.task.Root.Name
	code, was, text := model.Text(plainValue(v.template)), model.Text(v.was), model.Text(v.wanted)
	isRelative := root != "" && (code+"."+root == was || (code == "@" && was == root))
	switch {
	case !isRelative || v.name != "name" || c.release().isOtherMajor:
		return v.wanted
	case text == root:
		return model.String("@")
	case strings.HasSuffix(text, "."+root):
		return model.String(strings.TrimSuffix(text, "."+root))
	}
	return v.wanted
}

// leaveOut drops a member that the new object has no value for, unless every entry has it.
func (c *cloner) leaveOut(member *document.Node, v counterpart) {
	c.values[member] = nil
	if isScalar(v.live) {
		c.values[member] = spelledLike(member.Value(), v.live)
	}
	isMember := member.Parent != nil && member.Parent.Kind == document.Object && member != c.entry
	c.omitted[member] = isMember && !c.isExplicit && !isUsual(member)
}

// rekey gives a new value to the key, on the way to what the sibling reads, that its old value is made of.
func (c *cloner) rekey(old, wanted model.Value) bool {
	var keyed []*document.Node
	for node := range c.read {
		if node.Parent != nil && node.Parent.Kind == document.Object && strings.Contains(model.Text(old), node.Key) {
			keyed = append(keyed, node)
		}
	}
	if c.entry.Parent.Kind == document.Object && strings.Contains(model.Text(old), c.entry.Key) {
		keyed = append(keyed, c.entry)
	}
	slices.SortFunc(keyed, func(a, b *document.Node) int { return len(b.Key) - len(a.Key) })
	for _, node := range keyed {
		if key, found := middleOf(node.Key, model.Text(old), model.Text(wanted)); found && key != "" {
			c.keys[node] = key
			return true
		}
	}
	return false
}

// rename gives a new value to the member that the instance's key is made of, where the value is made of that key.
func (c *cloner) rename(old, wanted model.Value) bool {
	key, _ := c.instance.Address.Key.Text()
	key += string(c.instance.Address.Module)
	var named []*document.Node
	for node := range c.read {
		text := model.Text(node.Value())
		if node.Kind == document.Scalar && !c.feeds[node] && text != "" && strings.Contains(key, text) {
			named = append(named, node)
		}
	}
	slices.SortFunc(named, func(a, b *document.Node) int { return a.Offset() - b.Offset() })
	for _, node := range named {
		if name, found := middleOf(model.Text(node.Value()), model.Text(old), model.Text(wanted)); found && name != "" {
			c.values[node] = model.String(name)
			return true
		}
	}
	return false
}

// guess adds a member for a value that the sibling's entry does not give: under the name that the
// evaluator looked for, or else under the attribute's.
func (c *cloner) guess(v counterpart, holder *document.Node) {
	value := c.respelled(v)
	if value == nil && isScalar(v.live) {
		value = v.live
	}
	path := model.Path{}.Attribute(v.name)
	lacks := config.Origins(v.template, config.Missing)
	for _, condition := range config.Origins(v.template, config.Condition) {
		if condition.Of.Kind == config.Missing {
			lacks = append(lacks, condition.Of)
		}
	}
	if len(lacks) > 0 && c.holderIn(lacks[0].Value) != nil {
		holder = c.holderIn(lacks[0].Value)
		path = lacks[0].Path
	} else {
		c.guesses++
	}
	if holder == nil || v.name == "" || slices.ContainsFunc(path, model.Step.IsIndex) {
		c.failed = true
		return
	}
	c.members[holder], _ = with(c.members[holder], path, value).(model.Object)
	if len(c.path) == 0 && len(lacks) == 0 && c.isUnpassed(v.name, value) {
		c.unpassed, _ = with(c.unpassed, path, value).(model.Object)
		c.holder = holder
	}
}

func (c *cloner) isUnpassed(name string, value model.Value) bool {
	_, isSet := c.body.Values[name]
	isAttribute := c.task.item.Attributes[name] != nil && !model.Holds[model.Blocks](value)
	return !isSet && isAttribute && c.instance.Resource.ForEach != nil
}
