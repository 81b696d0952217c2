package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
)

// maxInstances bounds the instances of one evaluation. A block that would go over it is not expanded.
const maxInstances = 2_000_000

// repetition is what count.index, each.key and each.value are in one instance.
type repetition struct {
	key addrs.Key
	// keyValue differs from key.Value() by its origins, which an element of a set has.
	keyValue, value cty.Value
}

// expansion holds the instances of one block. While it is being worked out it is unknown.
type expansion[T any] struct {
	known   bool
	ordered []T
	byKey   map[addrs.Key]T
	// whole is what a reference to the block without a key gives, once asked for.
	whole cty.Value
}

func (e *expansion[T]) fill(m *ModuleInstance, count, forEach hcl.Expression, instance func(repetition) T) {
	repetitions, known := m.scope().repetitions(count, forEach)
	e.byKey = make(map[addrs.Key]T, len(repetitions))
	for _, each := range repetitions {
		e.byKey[each.key] = instance(each)
		e.ordered = append(e.ordered, e.byKey[each.key])
	}
	e.known = known
}

func (m *ModuleInstance) expandResource(resource *Resource) *expansion[*Instance] {
	if m.resources[resource] == nil {
		m.resources[resource] = &expansion[*Instance]{}
		address := m.Address.Resolve(resource.Address)
		m.resources[resource].fill(m, resource.Count, resource.ForEach, func(each repetition) *Instance {
			address.Key = each.key
			return &Instance{Address: address, Resource: resource, Module: m, Each: each.value, keyValue: each.keyValue}
		})
	}
	return m.resources[resource]
}

func (m *ModuleInstance) expandCall(call *Call) *expansion[*ModuleInstance] {
	if m.calls[call] != nil {
		return m.calls[call]
	}
	m.calls[call] = &expansion[*ModuleInstance]{}
	if call.Module != nil {
		m.calls[call].fill(m, call.Count, call.ForEach, func(each repetition) *ModuleInstance {
			child := m.newInstance(call.Module)
			child.Address = m.Address.Child(call.Name, each.key)
			child.Parent = m
			child.Call = call
			child.Key = each.key
			child.Each = each.value
			child.keyValue = each.keyValue
			return child
		})
	}
	return m.calls[call]
}

// repetitions returns the instances that count or for_each asks for, and false if they are unknown.
func (s scope) repetitions(count, forEach hcl.Expression) ([]repetition, bool) {
	var all []repetition
	known := true
	switch {
	case count != nil:
		all, known = counted(s.value(count), maxInstances-s.module.instances)
	case forEach != nil:
		all, known = elementsOf(s.value(forEach))
		for _, each := range all {
			_, isText := each.key.Text()
			known = known && isText
		}
	default:
		all = []repetition{{keyValue: addrs.NoKey.Value(), value: cty.NullVal(cty.DynamicPseudoType)}}
	}
	if !known || s.module.instances+len(all) > maxInstances {
		return nil, false
	}
	s.module.instances += len(all)
	return all, true
}

func counted(count cty.Value, limit int) ([]repetition, bool) {
	length, ok := asInt(count)
	if !ok || length < 0 || length > limit {
		return nil, false
	}
	all := make([]repetition, length)
	for i := range all {
		key := addrs.IntKey(i)
		all[i] = repetition{key: key, keyValue: key.Value(), value: cty.NullVal(cty.DynamicPseudoType)}
	}
	return all, true
}

// elementsOf returns the keys and the values of any collection, in order, and false if
// they are unknown. The key of a set's element is the element.
func elementsOf(collection cty.Value) ([]repetition, bool) {
	plain, _ := collection.Unmark()
	if !plain.IsKnown() || plain.IsNull() || !plain.CanIterateElements() {
		return nil, false
	}
	all := make([]repetition, 0, plain.LengthInt())
	if plain.Type().IsSetType() {
		for _, element := range membersOf(collection) {
			key, _ := addrs.KeyOf(element)
			all = append(all, repetition{key: key, keyValue: element, value: element})
		}
		return all, plain.IsWhollyKnown()
	}
	for keyValue, element := range plain.Elements() {
		key, _ := addrs.KeyOf(keyValue)
		all = append(all, repetition{key: key, keyValue: keyValue, value: element})
	}
	return all, true
}

// asInt returns a whole number, which may be written as a string.
func asInt(value cty.Value) (int, bool) {
	number, err := convertValue(withoutMarks(value), cty.Number)
	if err != nil || !number.IsKnown() || number.IsNull() || !number.AsBigFloat().IsInt() {
		return 0, false
	}
	whole, _ := number.AsBigFloat().Int64()
	return int(whole), true
}
