package docker

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

// names maps the provider's attributes to dotted fields of the engine's JSON.
type names map[string]string

// from returns the attributes of one of the engine's objects.
func (n names) from(body model.Object) model.Object {
	attributes := make(model.Object, len(n))
	for attribute, field := range n {
		attributes[attribute] = body.At(field)
	}
	return attributes
}

// fromEach returns a block for each of the engine's objects.
func (n names) fromEach(bodies []model.Object) model.List {
	blocks := model.List{}
	for _, body := range bodies {
		blocks = append(blocks, n.from(body))
	}
	return blocks
}

func labelBlocks(labels model.Object) model.List {
	blocks := model.List{}
	for _, name := range labels.Keys() {
		blocks = append(blocks, model.Object{"label": model.String(name), "value": labels[name]})
	}
	return blocks
}

func texts(list model.List) []string {
	all := make([]string, len(list))
	for i, element := range list {
		all[i] = model.Text(element)
	}
	return all
}

func except(list model.List, unwanted ...string) model.List {
	return slices.DeleteFunc(slices.Clone(list), func(element model.Value) bool {
		return slices.Contains(unwanted, model.Text(element))
	})
}

// attributes returns the provider's names, in order.
func (n names) attributes() []string { return slices.Sorted(maps.Keys(n)) }

func (n names) has(field string) bool { return slices.Contains(slices.Collect(maps.Values(n)), field) }
