// Package choose lets a person pick, in a tree of roots, types and objects on a
// terminal, what to leave out. The choice comes back as exclusions.
package choose

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Tree is the objects that a run could write, and which of them are left out.
type Tree struct {
	survey *survey.Survey
	roots  []*node
	// resources holds each object as it would be written in a block of its own.
	resources map[model.Address]*model.Resource
	// byRule finds the node that an exclusion names exactly.
	byRule map[survey.Exclusion]*node
}

// node is a root, a type within a root, or an object.
type node struct {
	label string
	// path is what a search looks in: the labels from the root down, in lower case.
	path     string
	parent   *node
	children []*node
	// rule is the exclusion that names the node, and ruledOut says that the choice holds it.
	rule     survey.Exclusion
	ruledOut bool
	open     bool

	// The rest is for an object. owner is the object that it is listed under, and leaves with.
	item  *mappings.Item
	owner *node
	// fixed describes a glob that leaves the object out, and that only an edit can change.
	fixed string
	// warnings returns the reasons to think twice about it. They are worked out when it is first shown.
	warnings func() []string
}

// NewTree lays out a survey that has been read. keys holds key templates by type.
func NewTree(s *survey.Survey, keys map[string]string) (*Tree, error) {
	items, err := s.Candidates(keys)
	if err != nil {
		return nil, err
	}
	items = mappings.Deduplicate(items, func(item *mappings.Item) bool { return !item.Skipped() })
	s.Catalog.Assign(items, mappings.Reserved{})
	written, held, err := s.Catalog.Assemble(items, mappings.Flat)
	if err != nil {
		return nil, err
	}
	t := &Tree{survey: s, resources: map[model.Address]*model.Resource{}, byRule: map[survey.Exclusion]*node{}}
	for _, resource := range slices.Concat(written, held) {
		t.resources[resource.Address] = resource
	}
	items = slices.DeleteFunc(items, (*mappings.Item).Skipped)
	slices.SortFunc(items, func(a, b *mappings.Item) int {
		return cmp.Or(cmp.Compare(a.Root.Kind, b.Root.Kind), cmp.Compare(a.Root.Name, b.Root.Name),
			cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.Name.Key, b.Name.Key))
	})
	t.markExcluded(t.addAll(items))
	return t, nil
}

func (t *Tree) addAll(items []*mappings.Item) (objects []*node) {
	zones := zoneNames(t.survey.Inventory.Roots)
	owners := map[survey.Family]*node{}
	for _, item := range items {
		rule := survey.Exclusion{Zone: zones[item.Root.ID]}
		root := t.add(nil, item.Root.Kind+" "+item.Root.Name, rule)
		rule.Type = t.survey.Catalog.Short(item.Type.Name)
		kind := t.add(root, rule.Type, rule)
		// A singleton goes by its root's name. A twin's key has its suffix, and no other has one.
		key := cmp.Or(item.Identity, item.Root.Name)
		if item.Name.Key != item.Identity {
			key = survey.TwinKey(item)
		}
		rule.Key = mappings.QuoteGlob(key)
		object := t.add(kind, key, rule)
		object.item = item
		object.warnings = sync.OnceValue(func() []string { return warningsOn(item) })
		owners[survey.FamilyUnder(item)] = object
		objects = append(objects, object)
	}
	for _, object := range objects {
		object.owner = owners[survey.FamilyOf(object.item)]
	}
	if len(t.roots) == 1 {
		t.roots[0].open = true
	}
	return objects
}

func warningsOn(item *mappings.Item) (warnings []string) {
	if item.Caution != "" {
		warnings = append(warnings, item.Caution+".")
	}
	if reason := item.Slowness(); reason != "" {
		warnings = append(warnings, "It is slow to plan: "+reason+".")
	}
	if places := item.CredentialPlaces(); len(places) > 0 {
		warnings = append(warnings, "It holds what looks like a credential, at "+strings.Join(places, ", ")+".")
	}
	return warnings
}

// zoneNames returns, by id, the glob that names one root alone: its name, or its id if it shares that.
func zoneNames(roots []discover.Root) map[string]string {
	uses := map[string]int{}
	for _, root := range roots {
		uses[strings.ToLower(root.Name)]++
	}
	names := map[string]string{}
	for _, root := range roots {
		names[root.ID] = mappings.QuoteGlob(root.Name)
		if uses[strings.ToLower(root.Name)] > 1 || root.Name == "" || strings.Contains(root.Name, `\`) {
			names[root.ID] = root.ID
		}
	}
	return names
}

// add returns the node of a rule, which it makes if need be.
func (t *Tree) add(parent *node, label string, rule survey.Exclusion) *node {
	if t.byRule[rule] != nil {
		return t.byRule[rule]
	}
	n := &node{label: console.Clean(label), parent: parent, rule: rule}
	n.path = strings.ToLower(n.label)
	t.byRule[rule] = n
	if parent == nil {
		t.roots = append(t.roots, n)
		return n
	}
	n.path = parent.path + " " + n.path
	parent.children = append(parent.children, n)
	return n
}

func (t *Tree) markExcluded(objects []*node) {
	for _, m := range t.survey.Matchers() {
		if n := t.byRule[m.Exclusion]; n != nil {
			n.ruledOut = true
		}
	}
	for _, object := range objects {
		for _, m := range t.survey.MatchersOf(object.item) {
			switch n := t.byRule[m.Exclusion]; {
			case m.Flag != "":
				object.fixed = "--exclude " + console.ShellWord(m.Flag)
			case n != object && n != object.parent && n != object.parent.parent:
				object.fixed = "the settings file's exclude with " + console.Clean(m.String())
			}
		}
	}
}

// Excludes returns what the settings file should hold. Those that name no single node stay as they are.
func (t *Tree) Excludes() []survey.Exclusion {
	had := map[survey.Exclusion]bool{}
	excludes := []survey.Exclusion{}
	for _, rule := range t.survey.Request.Excludes {
		had[rule] = true
		if n := t.byRule[rule]; n == nil || n.ruledOut {
			excludes = append(excludes, rule)
		}
	}
	for _, root := range t.roots {
		root.walk(func(n *node) {
			if n.ruledOut && !had[n.rule] {
				excludes = append(excludes, n.rule)
			}
		})
	}
	return excludes
}

// walk visits a node and all below it, from the top down.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

// isRuledOut reports whether the choice holds the rule of the node, or of one above it.
func (n *node) isRuledOut() bool { return n != nil && (n.ruledOut || n.parent.isRuledOut()) }

// isOut reports whether an object is left out, for whatever reason.
func (n *node) isOut() bool { return n != nil && (n.fixed != "" || n.isRuledOut() || n.owner.isOut()) }

// whyStaysOut says what keeps an object out besides its own and its groups' rules, or returns "".
func (n *node) whyStaysOut() string {
	switch {
	case n.fixed != "":
		return "Left out by " + n.fixed + "."
	case n.owner.isOut():
		return "Left out with " + n.owner.parent.label + " " + n.owner.label + ", which it is part of."
	}
	return ""
}

// leaveOut puts the node's rule in place of those below it.
func (n *node) leaveOut() {
	if !n.isRuledOut() {
		n.walk(func(below *node) { below.ruledOut = below == n })
	}
}

// takeBack drops the rules at and below the node. One above it gives way to rules for the other branches.
func (n *node) takeBack() {
	n.parent.split()
	n.walk(func(below *node) { below.ruledOut = false })
}

func (n *node) split() {
	if n == nil {
		return
	}
	n.parent.split()
	if n.ruledOut {
		n.ruledOut = false
		for _, child := range n.children {
			child.ruledOut = true
		}
	}
}
