package mappings

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings/internal/infer"
	"github.com/import-infra/import-infra/mappings/model"
)

// handlesOf names the attributes by which others may know a solved item: its ids, and its own name.
func handlesOf(item *Item) []string {
	noun := item.Type.Name[strings.LastIndex(item.Type.Name, "_")+1:]
	var handles []string
	for _, f := range item.Type.compiled.fields {
		isName := slices.Contains([]string{"id", "arn", "name", noun + "_name", noun + "_identifier"}, f.Name)
		isMadeID := strings.HasSuffix(f.Name, "_id") && !f.Configurable()
		if (isName || isMadeID) && !f.Sensitive && !model.Holds[model.Variable](item.Attributes[f.Name]) {
			handles = append(handles, f.Name)
		}
	}
	return handles
}

// inference links the resources of one module where a solved type is at either end, as no declaration does.
type inference struct {
	// targets are the items that may be referred to.
	targets []*Item
	// sources are the items that have a resource, in order of address.
	sources   []*Item
	resources map[*Item]*model.Resource
}

// inferLinks goes root by root, since a name means nothing in another root. Only an ARN links across them.
func (c *Catalog) inferLinks(in inference) {
	isSolved := func(item *Item) bool { return item.Type.Solved != nil }
	if !slices.ContainsFunc(in.sources, isSolved) && !slices.ContainsFunc(in.targets, isSolved) {
		return
	}
	roots := map[string]bool{}
	for _, item := range in.sources {
		roots[item.Root.ID] = true
	}
	for _, fromSolved := range []bool{true, false} {
		for _, root := range slices.Sorted(maps.Keys(roots)) {
			in.run(
				func(item *Item) bool { return isSolved(item) == fromSolved && item.Root.ID == root },
				func(item *Item) model.Object {
					switch {
					case !fromSolved && !isSolved(item): // declarations link these two
						return nil
					case item.Root.ID == root || c.Common[item.Root.Kind] != "":
						return handleValues(item)
					}
					return handleValues(item).Pick("arn")
				})
		}
	}
	in.relink()
}

func (in inference) relink() {
	exports := make(map[model.Address]map[string]string, len(in.targets))
	for _, item := range in.targets {
		exports[item.Address] = item.Exports
	}
	exportsOf := func(address model.Address) map[string]string { return exports[address] }
	for _, item := range in.sources {
		if solved := item.Type.Solved; solved != nil && solved.Relink != nil {
			solved.Relink(in.resources[item].Attributes, exportsOf)
		}
	}
}

// run links the resources of some items, to the values that each target shows them.
func (in inference) run(isSource func(*Item) bool, shown func(*Item) model.Object) {
	values := make(map[*Item]model.Object, len(in.targets))
	var nodes []infer.Node
	for _, item := range in.targets {
		values[item] = shown(item)
		if values[item] != nil && (in.resources[item] == nil || !isSource(item)) {
			nodes = append(nodes, nodeOf(item, values[item], nil))
		}
	}
	dependencies := map[model.Address]map[model.Address]bool{}
	for _, item := range in.sources {
		resource := in.resources[item]
		if isSource(item) {
			nodes = append(nodes, nodeOf(item, values[item], resource))
		}
		from := item.Address.Block()
		if dependencies[from] == nil {
			dependencies[from] = map[model.Address]bool{}
		}
		for reference := range model.Find[model.Reference](resource.Attributes) {
			dependencies[from][reference.To.Block()] = true
		}
	}
	infer.References(nodes, dependencies)
}

func nodeOf(item *Item, values model.Object, resource *model.Resource) infer.Node {
	return infer.Node{
		Address: item.Address, Block: item.Address.Block(), Values: values,
		Schema: item.Type.compiled.resource, Resource: resource, Changing: len(item.Holds) > 0,
	}
}

// handleValues returns an item's exports, and the attributes that they are copies of. The lock file
// holds both, so an object that was not read is linked as it was.
func handleValues(item *Item) model.Object {
	values := model.Object{}
	for attribute, text := range item.Exports {
		values[attribute] = model.String(text)
		for name, written := range item.Attributes {
			if literal, isText := written.(model.String); isText && string(literal) == text {
				values[name] = literal
			}
		}
	}
	return values
}
