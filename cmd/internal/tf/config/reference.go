package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/mappings/model"
)

// flatten takes a.b[k].c apart into steps whose keys are evaluated. source is what the steps
// start from, or nil if they start with a name.
func (s scope) flatten(expr hcl.Expression) (source hcl.Expression, steps hcl.Traversal, diags hcl.Diagnostics) {
	for {
		switch e := expr.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			if len(steps) == 0 {
				return nil, e.Traversal, diags
			}
			slices.Reverse(steps)
			return nil, slices.Concat(e.Traversal, steps), diags
		case *hclsyntax.RelativeTraversalExpr:
			for _, step := range slices.Backward(e.Traversal) {
				steps = append(steps, step)
			}
			expr = e.Source
		case *hclsyntax.IndexExpr:
			key, keyDiags := s.eval(e.Key)
			diags = append(diags, keyDiags...)
			if key.IsKnown() {
				key = withoutMarks(key)
			}
			steps = append(steps, hcl.TraverseIndex{Key: key, SrcRange: e.BracketRange})
			expr = e.Collection
		default:
			slices.Reverse(steps)
			return expr, steps, diags
		}
	}
}

func (s scope) traverse(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	source, steps, diags := s.flatten(expr)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	var value cty.Value
	isReference := source == nil && s.namesObject(steps.RootName())
	if source != nil {
		value, diags = s.eval(source)
	} else {
		value, steps = s.resolve(steps)
	}
	for i, step := range steps {
		if diags.HasErrors() {
			break
		}
		parent := value
		value, diags = stepInto(parent, step)
		if diags.HasErrors() && isOpen(parent) {
			return cty.DynamicVal, nil
		}
		if diags.HasErrors() && s.marksMissing() {
			diags[0].Extra = missing(parent, model.PathOf(steps[i:]))
		}
	}
	if isReference {
		value = s.markReference(value, expr)
	}
	return value, diags
}

// stepInto is step.TraversalStep, which allocates for an error even where there is none.
func stepInto(parent cty.Value, step hcl.Traverser) (cty.Value, hcl.Diagnostics) {
	attribute, isAttribute := step.(hcl.TraverseAttr)
	if ty := parent.Type(); isAttribute && ty.IsObjectType() && !parent.IsNull() && ty.HasAttribute(attribute.Name) {
		return parent.GetAttr(attribute.Name), nil
	}
	return step.TraversalStep(parent)
}

// resolve returns the value that a reference starts with, and the steps that are left. It
// takes as many as it can, so that one attribute is read without evaluating all the others.
func (s scope) resolve(steps hcl.Traversal) (cty.Value, hcl.Traversal) {
	m, root := s.module, steps.RootName()
	if value, isBound := s.bound(root); isBound || s.inTemplate {
		return value, steps[1:]
	}
	if root == "include" && m.terragrunt != nil {
		return m.exposedIncludes(), steps[1:]
	}
	name, named := nameAt(steps, 1)
	if !named {
		return cty.DynamicVal, nil
	}
	switch root {
	case "var":
		return m.Variable(name), steps[2:]
	case "local":
		return m.Local(name), steps[2:]
	case "module":
		return m.resolveCall(m.Module.Calls[name], steps[2:])
	case "path", "terraform", "tofu":
		return m.builtin(root + "." + name), steps[2:]
	case "data", "ephemeral", "resource":
		label, labelled := nameAt(steps, 2)
		if !labelled {
			return cty.DynamicVal, nil
		}
		modes := map[string]addrs.Mode{"data": addrs.Data, "ephemeral": addrs.Ephemeral}
		return m.resolveResource(addrs.Address{Mode: modes[root], Type: name, Name: label}, steps[3:])
	}
	return m.resolveResource(addrs.Address{Type: root, Name: name}, steps[2:])
}

func nameAt(steps hcl.Traversal, i int) (string, bool) {
	if i >= len(steps) {
		return "", false
	}
	switch step := steps[i].(type) {
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		return asString(step.Key)
	}
	return "", false
}

func (m *ModuleInstance) builtin(name string) cty.Value {
	switch name {
	case "path.module":
		return cty.StringVal(m.Module.Dir)
	case "path.root":
		return cty.StringVal(".")
	case "path.cwd":
		return cty.StringVal(withSlashes(m.config.loader.absolute))
	case "terraform.workspace", "tofu.workspace":
		return cty.StringVal(m.config.Workspace)
	}
	return cty.DynamicVal
}

// referable is an instance of a resource or of a module call, as an expression sees it.
type referable interface {
	instanceKey() addrs.Key
	// member returns one attribute or output, and false if it is known that there is none.
	member(name string) (cty.Value, bool)
	object() cty.Value
}

func (m *ModuleInstance) resolveResource(address addrs.Address, steps hcl.Traversal) (cty.Value, hcl.Traversal) {
	resource := m.Module.Resources[address]
	if resource == nil {
		return cty.DynamicVal, nil
	}
	return resolveIn(m.expandResource(resource), resource.Block, steps)
}

func (m *ModuleInstance) resolveCall(call *Call, steps hcl.Traversal) (cty.Value, hcl.Traversal) {
	if call == nil {
		return cty.DynamicVal, nil
	}
	return resolveIn(m.expandCall(call), call.Block, steps)
}

func resolveIn[T referable](all *expansion[T], block *Block, steps hcl.Traversal) (cty.Value, hcl.Traversal) {
	if !all.known {
		return cty.DynamicVal, nil
	}
	key, rest := addrs.NoKey, steps
	if block.Expr("count") != nil || block.Expr("for_each") != nil {
		key, rest = cutKey(steps)
	}
	instance, found := all.byKey[key]
	if !found {
		return wholeOf(all, block.Expr("count") != nil), steps
	}
	if name, named := nameAt(rest, 0); named {
		if value, exists := instance.member(name); exists {
			return value, rest[1:]
		}
	}
	return instance.object(), rest
}

// cutKey returns NoKey if the first step is no key.
func cutKey(steps hcl.Traversal) (addrs.Key, hcl.Traversal) {
	if name, named := nameAt(steps, 0); named {
		return addrs.StringKey(name), steps[1:]
	}
	if len(steps) == 0 {
		return addrs.NoKey, nil
	}
	index, _ := steps[0].(hcl.TraverseIndex)
	if key, ok := addrs.KeyOf(index.Key); ok {
		return key, steps[1:]
	}
	return addrs.NoKey, nil
}

// wholeOf returns every instance of a block with count as a tuple, or of one with for_each as an object.
func wholeOf[T referable](all *expansion[T], counted bool) cty.Value {
	if all.whole.Type() != cty.NilType {
		return all.whole
	}
	all.whole = cty.DynamicVal // for an instance that refers to its own block
	var inOrder []cty.Value
	byKey := map[string]cty.Value{}
	for _, instance := range all.ordered {
		if key, isText := instance.instanceKey().Text(); isText {
			byKey[key] = instance.object()
		} else {
			inOrder = append(inOrder, instance.object())
		}
	}
	all.whole = cty.ObjectVal(byKey)
	if counted {
		all.whole = cty.TupleVal(inOrder)
	}
	return all.whole
}

func (m *ModuleInstance) instanceKey() addrs.Key { return m.Key }

func (m *ModuleInstance) member(name string) (cty.Value, bool) {
	return m.Output(name), m.Module.Outputs[name] != nil
}

func (m *ModuleInstance) object() cty.Value {
	outputs := make(map[string]cty.Value, len(m.Module.Outputs))
	for name := range m.Module.Outputs {
		outputs[name] = m.Output(name)
	}
	return cty.ObjectVal(outputs)
}
