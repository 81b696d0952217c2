package main

import (
	"errors"
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/schema"
)

var errUnreadableAttribute = errors.New("the attribute is not a literal, so its validators and default are unknown")

// addSourceFacts completes the resources from a provider that has one package
// per resource under internal/services, written for the plugin framework.
func addSourceFacts(root string, resources map[string]*schema.Resource) error {
	dirs, err := filepath.Glob(filepath.Join(root, "internal", "services", "*"))
	if err != nil {
		return err
	}
	bySuffix := map[string]*goPackage{}
	for _, dir := range dirs {
		p, err := parsePackage(dir)
		if err != nil {
			return err
		}
		bySuffix[p.typeSuffix()] = p
	}
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		_, short, _ := strings.Cut(name, "_")
		p := bySuffix["_"+short]
		if p == nil || p.servedSchema() == nil {
			return fmt.Errorf("%s has no source for %s: is it a checkout of the same version?", root, name)
		}
		if err := p.complete(resources[name]); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", name, err))
		}
	}
	return errors.Join(faults...)
}

// typeSuffix is what the package's Metadata method appends to the provider's name.
func (p *goPackage) typeSuffix() string {
	if metadata := p.functions["Metadata"]; metadata != nil {
		for _, word := range mentioned(metadata.Body) {
			if strings.HasPrefix(word, "_") {
				return word
			}
		}
	}
	return ""
}

// servedSchema is what the package's Schema method answers with, or nil. It is
// not always the generated schema, which may stand unused beside it.
func (p *goPackage) servedSchema() ast.Expr {
	method := p.functions["Schema"]
	if method == nil {
		return nil
	}
	for _, statement := range method.Body.List {
		assignment, ok := statement.(*ast.AssignStmt)
		if ok && slices.Contains(mentioned(assignment.Lhs[0]), "Schema") {
			return assignment.Rhs[0]
		}
	}
	return nil
}

func (p *goPackage) complete(resource *schema.Resource) error {
	described := p.members(p.servedSchema())
	resource.NoImporter = p.functions["ImportState"] == nil
	resource.Permissions = p.readPermissions(described["MarkdownDescription"])
	if len(resource.Permissions) == 0 && p.functions["ResourceSchema"] != nil {
		// A hand-written schema may lack the description of the generated one that it replaces.
		generated := p.members(returned(p.functions["ResourceSchema"]))
		resource.Permissions = p.readPermissions(generated["MarkdownDescription"])
	}
	p.addModelFacts("", p.rootModel(), resource.Attributes)
	return errors.Join(p.addSchemaFacts("", described, resource.Attributes), p.addResourceLimits(resource.Attributes))
}

func (p *goPackage) readPermissions(description ast.Expr) []string {
	return slices.DeleteFunc(mentioned(description), func(word string) bool {
		return !strings.HasSuffix(word, " Read") && !strings.Contains(word, " Read ") || strings.Contains(word, ".")
	})
}

// rootModel is the struct that the resource's Read method keeps its state in.
func (p *goPackage) rootModel() *ast.StructType {
	for _, method := range []string{"Read", "Create"} {
		if function := p.functions[method]; function != nil {
			if model := p.structIn(function.Body); model != nil {
				return model
			}
		}
	}
	return nil
}

func (p *goPackage) structIn(node ast.Node) *ast.StructType {
	for _, word := range mentioned(node) {
		if fields := p.structs[word]; fields != nil && strings.HasSuffix(word, "Model") {
			return fields
		}
	}
	return nil
}

// addModelFacts reads the struct tags that steer the provider's JSON decoder.
func (p *goPackage) addModelFacts(prefix string, model *ast.StructType, all attributes) {
	if model == nil {
		return
	}
	for _, field := range model.Fields.List {
		if len(field.Names) == 0 { // embedded
			p.addModelFacts(prefix, p.structIn(field.Type), all)
			continue
		}
		tag := tagOf(field)
		name := tag.Get("tfsdk")
		if attribute := all[prefix+name]; attribute != nil {
			applyJSONTag(attribute, name, tag.Get("json"))
			words := mentioned(field.Type)
			attribute.JSONText = attribute.Type.Kind() != schema.Object && slices.Contains(words, "jsontypes")
			configurable := attribute.Optional || attribute.Required
			if configurable && attribute.Type.Kind() == schema.String && slices.Contains(words, "timetypes") {
				attribute.Pattern = schema.TimePattern
			}
			attribute.EmptyAsNull = isPlainMap(field.Type)
			p.addModelFacts(prefix+name+".", p.structIn(field.Type), all)
		}
	}
}

func tagOf(field *ast.Field) reflect.StructTag {
	if field.Tag == nil {
		return ""
	}
	return reflect.StructTag(strings.Trim(field.Tag.Value, "`"))
}

// isPlainMap finds the Go maps, which the decoder leaves nil when they have no keys.
func isPlainMap(fieldType ast.Expr) bool {
	if pointer, ok := fieldType.(*ast.StarExpr); ok {
		fieldType = pointer.X
	}
	_, isMap := fieldType.(*ast.MapType)
	return isMap
}

func applyJSONTag(attribute *schema.Attribute, name, tag string) {
	words := strings.Split(tag, ",")
	switch words[0] {
	case "":
		attribute.JSON = "-"
	case name:
	default:
		attribute.JSON = words[0]
	}
	attribute.NotReadBack = attribute.NotReadBack || slices.Contains(words, "no_refresh")
	attribute.AbsentAsZero = slices.Contains(words, "decode_null_to_zero")
}

// addSchemaFacts reads defaults, replacement and validators from the schema's literal.
func (p *goPackage) addSchemaFacts(prefix string, owner map[string]ast.Expr, all attributes) error {
	literals := p.members(owner["Attributes"])
	maps.Copy(literals, p.members(owner["Blocks"]))
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(literals)) {
		attribute := all[prefix+name]
		if attribute == nil {
			continue
		}
		described := p.members(literals[name])
		element := p.members(described["NestedObject"])
		attribute.Replaces = slices.ContainsFunc(mentioned(described["PlanModifiers"]), func(word string) bool {
			return strings.Contains(word, "RequiresReplace")
		})
		err := errors.Join(
			p.addLimits(&attribute.Limits, prefix+name, described["Validators"]),
			p.addElementLimits(&attribute.Limits, element["Validators"]),
			p.addDefault(attribute, described["Default"]),
		)
		if len(described) == 0 {
			err = errUnreadableAttribute
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s%s: %w", prefix, name, err))
		}
		faults = append(faults,
			p.addSchemaFacts(prefix+name+".", described, all), p.addSchemaFacts(prefix+name+".", element, all))
	}
	return errors.Join(faults...)
}
