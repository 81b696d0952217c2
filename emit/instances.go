package emit

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/mappings/model"
)

// InstanceBlocks is ForEachBlocks for instances whose addresses the caller cannot choose, and which may therefore
// hold nested blocks and ignore attributes. Nested blocks become dynamic, and the resource ignores whatever any
// instance does. If counted, the instances are those of count, in order. The local value's name is added to locals.
func InstanceBlocks(instances []*model.Resource, counted bool, provider model.Provider, locals model.Names) []Block {
	first := instances[0]
	order := styleOf(first).Order
	local := Argument{Name: locals.Claim(localName(first.Address, provider.Prefix))}
	objects := make([]model.Object, len(instances))
	for i, instance := range instances {
		objects[i] = instance.Attributes
		entry := Argument{Comments: instance.Comments, Value: blocksAsLists(instance.Attributes), Order: order}
		if !counted {
			entry.Name = instance.Address.Key
		}
		local.Entries = append(local.Entries, entry)
	}

	comment := "Each key is an address in the state: edit the values, never the key."
	meta := Argument{Name: "for_each", Value: localValue(local.Name)}
	entry, key := model.Code("each.value"), model.Code("each.key")
	if counted {
		comment = "Each position is an address in the state: edit the values, never the order."
		meta = Argument{Name: "count", Value: Compose("length(_1)", localValue(local.Name))}
		entry, key = Compose("_1[count.index]", localValue(local.Name)), model.Code("count.index")
	}
	resource := reading(entry, objects, order)
	resource.Type = "resource"
	resource.Labels = []string{first.Address.Type, first.Address.Name}
	resource.Groups = slices.Insert(resource.Groups, 0, append(providerArgument(provider), meta))
	lifecycle, guards := sharedLifecycle(instances)
	guards = append(guards, strayAttributeGuard(entry, key, Sorted(union(objects), order)))
	resource.Blocks = append(resource.Blocks, LifecycleBlocks(lifecycle, guards)...)
	return []Block{{Comments: []string{comment}, Type: "locals", Groups: [][]Argument{{local}}}, resource}
}

func union(objects []model.Object) model.Object {
	all := model.Object{}
	for _, object := range objects {
		maps.Copy(all, object)
	}
	return all
}

// blocksAsLists returns attributes as the value of a local.
func blocksAsLists(attributes model.Object) model.Object {
	converted := maps.Clone(attributes)
	for name, v := range attributes {
		if _, nested := v.(model.Blocks); nested {
			list := model.List{}
			for _, inner := range blocksNamed(name, attributes) {
				list = append(list, blocksAsLists(inner))
			}
			converted[name] = list
		}
	}
	return converted
}

func blocksNamed(name string, owners ...model.Object) []model.Object {
	var found []model.Object
	for _, owner := range owners {
		blocks, _ := owner[name].(model.Blocks)
		for _, block := range blocks {
			object, _ := block.(model.Object)
			found = append(found, object)
		}
	}
	return found
}

// reading returns a body that reads, from an expression that is any one of the objects, all that any of them has.
func reading(from model.Code, objects []model.Object, order []string) Block {
	var body Block
	var arguments []Argument
	all := union(objects)
	for _, name := range Sorted(all, order) {
		_, nested := all[name].(model.Blocks)
		var fallback model.Value
		if nested {
			fallback = model.List{}
		}
		value := Compose("_1._2", from, model.Keyword(name))
		if slices.ContainsFunc(objects, func(object model.Object) bool { return object[name] == nil }) {
			value = Compose("try(_1, _2)", value, fallback)
		}
		if !nested {
			arguments = append(arguments, Argument{Name: name, Value: value})
			continue
		}
		content := reading(Compose("_1.value", model.Keyword(name)), blocksNamed(name, objects...), order)
		content.Type = "content"
		body.Blocks = append(body.Blocks, Block{
			Type: "dynamic", Labels: []string{name},
			Groups: [][]Argument{{{Name: "for_each", Value: value}}},
			Blocks: []Block{content},
		})
	}
	body.Groups = [][]Argument{arguments}
	return body
}

// sharedLifecycle returns what the instances' lifecycles say together, with one guard for each stand-in.
func sharedLifecycle(instances []*model.Resource) (shared model.Lifecycle, guards []Block) {
	seen := map[model.Value]bool{}
	for _, instance := range instances {
		shared.PreventDestroy = shared.PreventDestroy || instance.Lifecycle.PreventDestroy
		for _, ignored := range instance.Lifecycle.Ignored {
			if path := model.String(ignored.Path.String()); !seen[path] {
				seen[path] = true
				shared.Ignored = append(shared.Ignored, ignored)
			}
		}
		for _, guard := range standInGuards(instance) {
			if test := guard.Groups[0][0].Value; !seen[test] {
				seen[test] = true
				message := model.String("An attribute holds a stand-in. Set its variable to the real value first.")
				guards = append(guards, Condition(guard.Type, test, message))
			}
		}
	}
	return shared, guards
}
