package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Variable returns a variable's value, converted to its type. A required one that nothing sets is unknown.
func (m *ModuleInstance) Variable(name string) cty.Value {
	return m.values.get(valueName{"var", name}, func() (value cty.Value) {
		variable := m.Module.Variables[name]
		if variable == nil {
			return cty.DynamicVal
		}
		defer unknownOnPanic(&value)
		value, given := m.Given(variable)
		if variable.Default != nil && (!given || (value.IsNull() && !variable.nullable)) {
			s := m.scope()
			s.defaultOf = variable
			value = s.plain(variable.Default)
		}
		var conversion converter
		if m.origins {
			conversion.defaultOrigin = &Origin{File: variable.DefRange.Filename, Default: variable}
		}
		value, err := conversion.convert(value, variable.Type, variable.defaults)
		if err != nil {
			return cty.DynamicVal
		}
		return value
	})
}

// Given returns what the call, or for the root module the outside, sets a variable to, before it is
// converted to its type. It returns false if nothing does.
func (m *ModuleInstance) Given(variable *Variable) (cty.Value, bool) {
	if m.Parent != nil {
		argument := m.Call.Expr(variable.Name)
		return m.CallValue(argument), argument != nil
	}
	options := m.config.loader.options
	if text, found := lastValue(options.Vars, variable.Name); found {
		return variable.Parse(text), true
	}
	if assignments := m.config.assignments[variable.Name]; len(assignments) > 0 && m.Shadow(variable) == nil {
		return m.scope().plain(assignments[len(assignments)-1]), true
	}
	if text, found := lastValue(options.Env, "TF_VAR_"+variable.Name); found {
		return variable.Parse(text), true
	}
	return m.input(variable.Name)
}

// lastValue finds a name among entries of the form name=value.
func lastValue(entries []string, name string) (string, bool) {
	for _, entry := range slices.Backward(entries) {
		if text, found := strings.CutPrefix(entry, name+"="); found {
			return text, true
		}
	}
	return "", false
}

// WrittenValues returns a root variable's default, and what each variable file sets it to, whichever wins.
func (c *Config) WrittenValues(variable *Variable) []cty.Value {
	s := c.Evaluate(nil).scope()
	var values []cty.Value
	for _, expr := range append([]hcl.Expression{variable.Default}, c.assignments[variable.Name]...) {
		values = append(values, s.plain(expr))
	}
	return values
}

// CallValue evaluates an expression as if it stood in the module block that makes m, which must not be the root.
func (m *ModuleInstance) CallValue(expr hcl.Expression) cty.Value {
	return m.Parent.scope().repeated(repetition{key: m.Key, keyValue: m.keyValue, value: m.Each}).value(expr)
}

// Parse reads a value from the environment or a command line: as it is for a variable of a
// primitive type or of none, and otherwise as HCL. What does not parse is unknown.
func (v *Variable) Parse(text string) cty.Value {
	if v.Type.IsPrimitiveType() || v.Expr("type") == nil {
		return cty.StringVal(text)
	}
	return constant(parseExpression(text))
}

// plain evaluates a default or an assignment in a variable file, where a JSON string is not a template.
func (s scope) plain(expr hcl.Expression) cty.Value {
	if _, native := expr.(hclsyntax.Expression); native {
		return s.value(expr)
	}
	s.plainJSON = true
	return s.value(expr)
}
