package patch

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/terraform"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	reasonComputed = "it is a computed expression"
	reasonVariable = "it comes from a variable"
	// deepest ends a cycle of local values.
	deepest = 32
)

// resolve follows a node's expression to where its value is written.
func (n *node) resolve() *node {
	switch e := n.expr.(type) {
	case nil:
		return n
	case *hclsyntax.ParenthesesExpr:
		return n.with(e.Expression).resolve()
	case *hclsyntax.TemplateWrapExpr:
		return n.with(e.Wrapped).resolve()
	case *hclsyntax.ScopeTraversalExpr:
		return n.follow(terraform.PathOf(e.Traversal))
	case *hclsyntax.RelativeTraversalExpr:
		return n.with(e.Source).resolve().descend(terraform.PathOf(e.Traversal))
	case *hclsyntax.IndexExpr:
		return n.index(e.Collection, e.Key)
	case *hclsyntax.FunctionCallExpr:
		return n.call(e)
	case *hclsyntax.TemplateExpr:
		return n.template(e)
	case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr:
		if n.members = n.scope.module.config.container(n.file, e); n.members.computedKey {
			return n.opaque("it has a computed key")
		}
		return n
	case *hclsyntax.LiteralValueExpr, *hclsyntax.UnaryOpExpr:
		if n.leaf = constant(e); n.leaf != mappings.Unknown {
			return n
		}
	}
	return n.computed(constant(n.expr), reasonComputed)
}

func (n *node) computed(value model.Value, reason string) *node {
	n = n.opaque(reason)
	n.leaf = value
	return n
}

// follow resolves a name.
func (n *node) follow(name model.Path) *node {
	s := n.scope
	switch root := name[0].Name; {
	case len(name) < 2 || n.depth > deepest:
	case root == "var":
		return n.opaque(reasonVariable + ", " + name[:2].String())
	case root == "local" && s.module.locals[name[1].Name] != nil:
		definition := *s.module.locals[name[1].Name]
		return n.hopTo(&definition, name, "").resolve().descend(name[2:])
	case name.String() == "each.key" && s.key != "":
		key := n.computed(model.String(s.key), "it is the instance's key, which is its address")
		key.isEachKey = true
		return key
	case name[:2].String() == "each.value" && s.entry != nil:
		entry := *s.entry
		entry.pins++
		return n.hopTo(&entry, name, s.resource.address.String()).descend(name[2:])
	case strings.Contains(root, "_"):
		return n.reference(name)
	}
	return n.opaque(reasonComputed)
}

func (n *node) hopTo(target *node, name model.Path, owner string) *node {
	h := hop{from: n.place(), uses: n.scope.module.uses[usesKey(name, owner)], path: name[:2]}
	target.hops = slices.Concat(n.hops, target.hops, []hop{h})
	target.own, target.depth, target.obstacle = target.own || n.own, n.depth+1, cmp.Or(n.obstacle, target.obstacle)
	return target
}

// descend reads members that must be there.
func (n *node) descend(steps model.Path) *node {
	for _, step := range steps {
		n = n.child(step)
		n.pins++
	}
	return n
}

func (n *node) index(collection, keyExpr hclsyntax.Expression) *node {
	key := n.with(keyExpr).resolve()
	if !key.isEachKey && model.Text(constant(keyExpr)) == "" {
		return n.opaque(reasonComputed)
	}
	from := n.with(collection).resolve()
	from.own = from.own || key.isEachKey
	return from.descend(model.Path{stepFor(key.leaf)})
}

// reference resolves an attribute of another resource.
func (n *node) reference(name model.Path) *node {
	last := len(name) - 1
	to, named := instance{&resource{address: model.Address{Type: name[0].Name, Name: name[1].Name}}, name[min(2, last):last]}.local()
	if !named || last < 2 || last > 3 || (last == 3 && !name[2].Key) {
		return n.opaque(reasonComputed)
	}
	m := n.scope.module
	n.references, n.leaf = []model.Reference{{To: to, Attribute: name[last].Name}}, mappings.Unknown
	if value := m.config.objects[slices.Concat(m.address, name[:last]).String()][name[last].Name]; model.Text(value) != "" {
		n.leaf = value
	}
	return n
}

func (n *node) call(e *hclsyntax.FunctionCallExpr) *node {
	switch count := len(e.Args); {
	case e.ExpandFinal:
	case count == 1 && (e.Name == "toset" || e.Name == "tolist"):
		if list := n.with(e.Args[0]).resolve(); list.isTuple() {
			return list
		}
	case count == 1 && e.Name == "jsonencode":
		n.encoded = n.with(e.Args[0]).resolve()
		return n
	case count == 1 && e.Name == "file":
		return n.readFile(e.Args[0])
	case count == 3 && e.Name == "lookup":
		return n.index(e.Args[0], e.Args[1]).orElse(n.with(e.Args[2]).resolve())
	case count > 1 && e.Name == "try":
		result := n.with(e.Args[count-1]).resolve()
		for _, earlier := range slices.Backward(e.Args[:count-1]) {
			result = n.with(earlier).resolve().orElse(result)
		}
		return result
	}
	return n.opaque(reasonComputed)
}

// orElse gives a node what stands in for it when it is absent.
func (n *node) orElse(fallback *node) *node {
	if n.absent && n.fallback == nil {
		n.fallback = fallback
	}
	if fallback.value() == nil {
		n.pins--
	}
	return n
}

func (n *node) template(e *hclsyntax.TemplateExpr) *node {
	var text strings.Builder
	var references []model.Reference
	known, literal := true, true
	for _, expr := range e.Parts {
		part := n.with(expr).resolve()
		_, isText := expr.(*hclsyntax.LiteralValueExpr)
		_, isName := expr.(*hclsyntax.ScopeTraversalExpr)
		if strings.HasPrefix(part.obstacle, reasonVariable) {
			return n.opaque(part.obstacle)
		}
		literal = literal && (isText || model.Text(constant(expr)) != "" || (isName && part.references != nil && len(part.hops) == len(n.hops)))
		value := part.value()
		known = known && (value == model.String("") || model.Text(value) != "")
		text.WriteString(model.Text(value))
		references = append(references, part.references...)
	}
	if n.leaf, n.references = mappings.Unknown, references; known {
		n.leaf = model.String(text.String())
	}
	if !literal {
		return n.computed(n.leaf, reasonComputed)
	}
	return n
}

// readFile resolves a call of file with a literal path.
func (n *node) readFile(argument hclsyntax.Expression) *node {
	name := n.scope.module.fileName(argument)
	if name == "" || terraform.IsConfigFile(name) {
		return n.opaque(reasonComputed)
	}
	body, err := n.scope.module.config.file(name)
	if err != nil || body.raw == nil {
		return n.opaque("it comes from a file that cannot be read")
	}
	n.body, n.leaf = body, model.String(body.text)
	return n
}

// fileName evaluates a path to one within the root module's directory, or returns "".
func (m *module) fileName(expr hcl.Expression) string {
	paths := cty.ObjectVal(map[string]cty.Value{"module": cty.StringVal(m.dir), "root": cty.StringVal(".")})
	value, diags := expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"path": paths}})
	if name := model.Text(fromCty(value)); !diags.HasErrors() && name != "" && !path.IsAbs(name) {
		return path.Clean(name)
	}
	return ""
}

// constant returns the value of an expression that names nothing, or mappings.Unknown.
func constant(expr hcl.Expression) model.Value {
	if expr == nil {
		return nil
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		return mappings.Unknown
	}
	return fromCty(value)
}

// fromCty converts null and scalars.
func fromCty(value cty.Value) model.Value {
	switch {
	case !value.IsKnown():
	case value.IsNull():
		return nil
	case value.Type() == cty.String:
		return model.String(value.AsString())
	case value.Type() == cty.Bool:
		return model.Bool(value.True())
	case value.Type() == cty.Number:
		return model.Number(value.AsBigFloat().Text('f', -1))
	}
	return mappings.Unknown
}
