package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
)

// goPackage indexes the top-level declarations of one directory of Go source.
type goPackage struct {
	functions map[string]*ast.FuncDecl
	structs   map[string]*ast.StructType
	values    map[string]ast.Expr
}

// parsePackage reads the files that describe a resource, leaving out tests and
// data sources, whose methods have the same names.
func parsePackage(dir string) (*goPackage, error) {
	names, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	p := &goPackage{
		functions: map[string]*ast.FuncDecl{}, structs: map[string]*ast.StructType{}, values: map[string]ast.Expr{},
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || strings.Contains(filepath.Base(name), "data_source") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		ast.Inspect(file, p.index)
	}
	return p, nil
}

func (p *goPackage) index(node ast.Node) (descend bool) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		p.functions[node.Name.Name] = node
		return false
	case *ast.TypeSpec:
		if fields, ok := node.Type.(*ast.StructType); ok {
			p.structs[node.Name.Name] = fields
		}
	case *ast.ValueSpec:
		for i, value := range node.Values {
			p.values[node.Names[i].Name] = value
		}
	}
	return true
}

// resolve replaces the name of a package-level value, or a call of one of the
// package's functions, by the expression that it stands for.
func (p *goPackage) resolve(expr ast.Expr) ast.Expr {
	if name, ok := expr.(*ast.Ident); ok && p.values[name.Name] != nil {
		return p.resolve(p.values[name.Name])
	}
	if call, ok := expr.(*ast.CallExpr); ok {
		if name, ok := call.Fun.(*ast.Ident); ok && p.functions[name.Name] != nil {
			return p.resolve(returned(p.functions[name.Name]))
		}
	}
	return expr
}

// returned is the first result of a function's last statement, or nil.
func returned(function *ast.FuncDecl) ast.Expr {
	if body := function.Body.List; len(body) > 0 {
		if last, ok := body[len(body)-1].(*ast.ReturnStmt); ok && len(last.Results) > 0 {
			return last.Results[0]
		}
	}
	return nil
}

// elements are the members of a composite literal.
func (p *goPackage) elements(expr ast.Expr) []ast.Expr {
	if pointer, ok := expr.(*ast.UnaryExpr); ok {
		expr = pointer.X
	}
	if literal, ok := p.resolve(expr).(*ast.CompositeLit); ok {
		return literal.Elts
	}
	return nil
}

// members are the keyed members of a struct or map literal.
func (p *goPackage) members(expr ast.Expr) map[string]ast.Expr {
	members := map[string]ast.Expr{}
	for _, element := range p.elements(expr) {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, constant := p.constant(pair.Key)
			if name, ok := pair.Key.(*ast.Ident); ok && !constant {
				key = name.Name
			}
			members[key] = pair.Value
		}
	}
	return members
}

// constant is the text of a string, number or boolean written in the source.
func (p *goPackage) constant(expr ast.Expr) (string, bool) {
	switch expr := p.resolve(expr).(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(expr.Value); err == nil {
			return text, true
		}
		return strings.ReplaceAll(expr.Value, "_", ""), true
	case *ast.UnaryExpr:
		text, ok := p.constant(expr.X)
		return expr.Op.String() + text, ok
	case *ast.Ident:
		return expr.Name, expr.Name == "true" || expr.Name == "false"
	}
	return "", false
}

// constants are the texts of several constants, with slices spread out. It is
// nil if any is not a constant: half a list of accepted values would mislead.
func (p *goPackage) constants(exprs []ast.Expr) []string {
	var texts []string
	for _, expr := range exprs {
		if text, ok := p.constant(expr); ok {
			texts = append(texts, text)
		} else if spread := p.constants(p.elements(expr)); spread != nil {
			texts = append(texts, spread...)
		} else {
			return nil
		}
	}
	return texts
}

// called splits a call into the last name of its function and its arguments. An
// empty struct literal counts as a call of its type.
func called(expr ast.Expr) (name string, arguments []ast.Expr) {
	switch expr := expr.(type) {
	case *ast.CallExpr:
		return lastName(expr.Fun), expr.Args
	case *ast.CompositeLit:
		if len(expr.Elts) == 0 {
			return lastName(expr.Type), nil
		}
	}
	return "", nil
}

func lastName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.IndexExpr:
		return lastName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.Ident:
		return expr.Name
	}
	return ""
}

// mentioned lists the identifiers and string literals within a node.
func mentioned(node ast.Node) []string {
	var words []string
	if node == nil {
		return nil
	}
	ast.Inspect(node, func(inner ast.Node) bool {
		switch inner := inner.(type) {
		case *ast.Ident:
			words = append(words, inner.Name)
		case *ast.BasicLit:
			words = append(words, strings.Trim(inner.Value, "\"`"))
		}
		return true
	})
	return words
}
