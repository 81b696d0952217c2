package patch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// use is a place that reads a local value, each.value or a resource.
type use struct {
	place
	// path is the whole of what is read, as far as it is literal.
	path model.Path
	// owner is the local value or the block that reads it, in an argument whose text is source.
	owner, argument, source string
	// passive uses decide nothing about any object: conditions, and outputs of the root module.
	passive bool
}

// usesKey files a use under its first two names. each.value belongs to one block.
func usesKey(path model.Path, owner string) string {
	if key := path[:2].String(); key != "each.value" {
		return key
	}
	return "each.value in " + owner
}

var dottedName = regexp.MustCompile(`[A-Za-z_][\w-]*(\.[A-Za-z_][\w-]*)+`)

func (m *module) noteUses(f *file) {
	body, isNative := f.body.(*hclsyntax.Body)
	if !isNative { // anything that looks like a use counts as one
		for _, at := range dottedName.FindAllStringIndex(f.text, -1) {
			m.note(use{place: place{f, at[0]}, path: model.PathTo(f.text[at[0]:at[1]]), source: f.text})
		}
		return
	}
	for _, block := range body.Blocks {
		u := use{place: place{file: f}, owner: strings.Join(block.Labels, ".")}
		switch block.Type {
		case "moved", "removed":
			continue
		case "module", "data":
			u.owner = block.Type + "." + u.owner
		case "check", "output":
			u.owner, u.passive = "", block.Type == "check" || len(m.address) == 0
		}
		m.noteBody(block, u)
	}
}

func (m *module) noteBody(block *hclsyntax.Block, u use) {
	for name, attribute := range block.Body.Attributes {
		if block.Type == "locals" {
			u.owner = "local." + name
		}
		if block.Type != "import" || name != "to" || block.Body.Attributes["for_each"] != nil {
			u.argument, u.source = name, u.file.slice(spanOf(attribute.Expr.Range()))
			m.noteExpression(attribute.Expr, u)
		}
	}
	for _, nested := range block.Body.Blocks {
		inner := u
		inner.passive = u.passive || nested.Type == "lifecycle"
		m.noteBody(nested, inner)
	}
}

func (m *module) noteExpression(expr hclsyntax.Expression, u use) {
	looked := map[hclsyntax.Node]model.Step{}
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics { // the visitor reports nothing
		switch n := n.(type) {
		case *hclsyntax.FunctionCallExpr:
			if n.Name == "lookup" && len(n.Args) > 1 && model.Text(constant(n.Args[1])) != "" {
				looked[n.Args[0]] = model.Step{Name: model.Text(constant(n.Args[1]))}
			}
			if len(n.Args) > 0 && slices.Contains([]string{"file", "filebase64", "templatefile"}, n.Name) {
				m.config.reads[m.fileName(n.Args[0])]++
			}
		case *hclsyntax.ScopeTraversalExpr:
			u.offset, u.path = n.SrcRange.Start.Byte, terraform.PathOf(n.Traversal)
			if step, narrowed := looked[n]; narrowed {
				u.path = append(u.path, step)
			}
			m.note(u)
		}
		return nil
	})
}

func (m *module) note(u use) {
	if len(u.path) > 1 {
		key := usesKey(u.path, u.owner)
		m.uses[key] = append(m.uses[key], u)
	}
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.file.name, p.file.lineOf(p.offset)) }

func overlap(a, b model.Path) bool { return mappings.Within(a, b) || mappings.Within(b, a) }

// hop is a name by which a node was reached.
type hop struct {
	// from is the use that was followed, among uses. path leads from the name to the node.
	from place
	uses []use
	path model.Path
}

// sharer returns another use that reads a node. Passive ones count only if asked for.
func (n *node) sharer(passiveToo bool) (use, bool) {
	for _, h := range n.hops {
		for _, u := range h.uses {
			if u.place != h.from && (passiveToo || !u.passive) && overlap(u.path, h.path) {
				return u, true
			}
		}
	}
	return use{}, false
}

// readers returns the uses that may read an instance.
func (i instance) readers() []use {
	own := slices.Concat(model.PathTo(i.address.String()), i.key)
	return slices.DeleteFunc(slices.Clone(i.module.uses[i.address.String()]), func(u use) bool {
		return len(u.path) > 2 && isKey(u.path[2]) && !overlap(u.path, own)
	})
}

// readerOf returns a use through which an instance's attribute may reach another object.
func (i instance) readerOf(name string) (use, bool) {
	depth := 2 + len(i.key)
	mention := regexp.MustCompile(`[."]` + regexp.QuoteMeta(name) + `\b`)
	for _, u := range i.readers() {
		switch {
		case !u.readsValues():
		case len(u.path) > depth && u.path[depth].Name == name:
			return u, true
		case len(u.path) <= depth && (mention.MatchString(u.source) || !u.picksAttribute()):
			return u, true
		}
	}
	return use{}, false
}

// isIterated reports whether other objects may be made for each instance of a block.
func (i instance) isIterated() bool {
	return slices.ContainsFunc(i.readers(), func(u use) bool {
		return u.readsValues() && len(u.path) == 2 && (!u.picksAttribute() || strings.Contains(u.source, "for ") || strings.Contains(u.source, "[*]"))
	})
}

// readsValues tells a use from one that only names a resource.
func (u use) readsValues() bool {
	return !u.passive && u.argument != "depends_on" && u.argument != "to"
}

// picksAttribute reports whether a use of a whole block seems to go on to an instance's attribute.
func (u use) picksAttribute() bool { return strings.Contains(u.source, "].") }

// graph holds, for each block or local value of a module, those that read it.
type graph map[string]map[string]bool

func (m *module) graph() graph {
	g := graph{}
	for key, uses := range m.uses {
		for _, u := range uses {
			if strings.HasPrefix(key, "data.") && len(u.path) > 2 {
				g.connect(u.owner, u.path[:3].String())
			} else {
				g.connect(u.owner, key)
			}
		}
	}
	return g
}

func (g graph) connect(reader, read string) {
	if g[read] == nil {
		g[read] = map[string]bool{}
	}
	g[read][reader] = true
}

// dependents returns a block and all that read it, however indirectly.
func (g graph) dependents(block string) map[string]bool {
	found := map[string]bool{block: true}
	for queue := []string{block}; len(queue) > 0; queue = queue[1:] {
		for reader := range g[queue[0]] {
			if !found[reader] {
				found[reader], queue = true, append(queue, reader)
			}
		}
	}
	return found
}
