package main

import (
	"errors"
	"go/ast"
	"strings"

	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

var errUnreadableDefault = errors.New("the default is written in a way that this generator cannot read")

func (p *goPackage) addDefault(attribute *schema.Attribute, expr ast.Expr) error {
	if expr == nil {
		return nil
	}
	value, err := p.value(expr)
	if value != nil {
		attribute.Default = []byte(model.JSON(value))
	}
	return err
}

// value evaluates the plugin framework's constructors of constant values.
// Collections must be empty.
func (p *goPackage) value(expr ast.Expr) (model.Value, error) {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		expr = selector.X
	}
	name, arguments := called(expr)
	switch {
	case strings.Contains(name, "Null"):
		return nil, nil
	case len(arguments) == 0:
		return nil, errUnreadableDefault
	}
	last := arguments[len(arguments)-1]
	text, constant := p.constant(last)
	switch {
	case name == "StaticValue":
		return p.value(last)
	case name == "NewObjectMust", name == "ObjectValueMust":
		return p.object(last)
	case constant && strings.Contains(name, "String"):
		return model.String(text), nil
	case constant:
		return model.ParseJSON(text)
	case len(p.elements(last)) > 0:
		return nil, errUnreadableDefault
	case strings.Contains(name, "Map"):
		return model.Object{}, nil
	case strings.Contains(name, "List"), strings.Contains(name, "Set"):
		return model.List{}, nil
	}
	return nil, errUnreadableDefault
}

// object evaluates a model struct, or a map that is already keyed by attribute name.
func (p *goPackage) object(literal ast.Expr) (model.Value, error) {
	object := model.Object{}
	for key, expr := range p.members(literal) {
		value, err := p.value(expr)
		if err != nil {
			return nil, err
		}
		if value != nil {
			object[attributeName(p.structIn(literal), key)] = value
		}
	}
	return object, nil
}

func attributeName(fields *ast.StructType, key string) string {
	if fields != nil {
		for _, field := range fields.Fields.List {
			if field.Names[0].Name == key {
				return tagOf(field).Get("tfsdk")
			}
		}
	}
	return key
}
