package patch

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file holds small helpers for the two kinds of value: cty's, which carry origins, and the model's.

const unknown = mappings.Unknown

var null = cty.NullVal(cty.DynamicPseudoType)

// codeOf returns what an instance's block says.
func codeOf(instance *config.Instance) model.Object {
	code, _ := plainValue(instance.Body().Value()).(model.Object)
	return code
}

// isLeaf reports whether a value holds no others: it is a scalar, null, unknown or empty.
func isLeaf(value cty.Value) bool {
	value, _ = value.Unmark()
	return !value.IsKnown() || value.IsNull() || !value.CanIterateElements() || value.LengthInt() == 0
}

func hasKeys(value cty.Value) bool { return value.Type().IsObjectType() || value.Type().IsMapType() }

// childOf returns a member or an element, and false if there is none.
func childOf(value cty.Value, step model.Step) (cty.Value, bool) {
	plain, _ := value.Unmark()
	switch {
	case isLeaf(value), step.IsIndex() == hasKeys(value):
	case step.IsIndex() && step.Index < plain.LengthInt():
		return config.Members(value)[step.Index], true
	case step.IsIndex():
	case plain.Type().IsObjectType() && plain.Type().HasAttribute(step.Name):
		return plain.GetAttr(step.Name), true
	case plain.Type().IsMapType() && plain.HasIndex(cty.StringVal(step.Name)).True():
		return plain.Index(cty.StringVal(step.Name)), true
	}
	return null, false
}

// descend follows a path for as long as it leads somewhere, and returns the steps that are left.
func descend(value cty.Value, path model.Path) (cty.Value, model.Path) {
	for i, step := range path {
		child, exists := childOf(value, step)
		if !exists {
			return value, path[i:]
		}
		value = child
	}
	return value, nil
}

// nested returns the objects that lead along a path to a value, and false if the path goes into a list.
func nested(path model.Path, value model.Value) (model.Value, bool) {
	for _, step := range slices.Backward(path) {
		value = model.Object{step.Name: value}
	}
	return value, !slices.ContainsFunc(path, model.Step.IsIndex)
}

// with returns a copy of a value that has another at a path.
func with(whole model.Value, path model.Path, value model.Value) model.Value {
	if len(path) == 0 {
		return value
	}
	step := path[0]
	if list, isList := whole.(model.List); isList && step.IsIndex() && step.Index < len(list) {
		list = slices.Clone(list)
		list[step.Index] = with(list[step.Index], path[1:], value)
		return list
	}
	old, _ := whole.(model.Object)
	object := model.Object{}
	maps.Copy(object, old)
	object[step.Name] = with(object[step.Name], path[1:], value)
	return object
}

func elementsOf(value model.Value) model.List {
	if blocks, isBlocks := value.(model.Blocks); isBlocks {
		return model.List(blocks)
	}
	list, _ := value.(model.List)
	return list
}

func isScalar(value model.Value) bool { return model.Text(value) != "" || value == model.String("") }

// isSame reports whether two values are equal once Terraform has converted between text, numbers and booleans.
func isSame(a, b model.Value) bool {
	if isScalar(a) && isScalar(b) {
		return model.Text(a) == model.Text(b) || model.Equal(a, b)
	}
	return model.Equal(a, b)
}

// documentIn returns the JSON object or list that a text holds, or nil.
func documentIn(value model.Value) model.Value {
	text, _ := value.(model.String)
	if !strings.ContainsAny(strings.TrimSpace(string(text) + " x")[:1], "{[") {
		return nil
	}
	parsed, _ := model.ParseJSON(string(text)) // other text is no document
	return parsed
}

// meansTheSame is isSame, but takes two spellings of a JSON document to be the same.
func meansTheSame(a, b model.Value) bool {
	first, second := documentIn(a), documentIn(b)
	return isSame(a, b) || (first != nil && second != nil && len(mappings.DocumentChanges(first, second)) == 0)
}

// changedPaths returns the places where two versions of some code differ.
func changedPaths(before, after model.Object) []model.Path {
	var paths []model.Path
	for _, change := range mappings.Differences(before, after) {
		if !isSame(change.Expected, change.Live) {
			change.Path[0].Key = false
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// literally returns what generate would write as plain data: text in place of its files and its calls of jsonencode.
func literally(value model.Value) model.Value {
	switch value := value.(type) {
	case model.File:
		return model.String(value.Content)
	case model.Call:
		if value.Function == "jsonencode" && !model.Holds[model.Variable](value) {
			return model.String(model.JSON(literally(value.Arguments[0])))
		}
	case model.Object:
		object := make(model.Object, len(value))
		for name, member := range value {
			object[name] = literally(member)
		}
		return object
	case model.Blocks:
		return model.Blocks(elementsOf(literally(model.List(value))))
	case model.List:
		list := make(model.List, len(value))
		for i, element := range value {
			list[i] = literally(element)
		}
		return list
	}
	return value
}
