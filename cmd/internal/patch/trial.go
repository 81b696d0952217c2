package patch

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// trial is how a configuration differs once some edits are made.
type trial struct {
	before, after *reading
	// changed, gone and fresh are addresses of the inventory, in order.
	changed, gone, fresh []addrs.Address
	// claimed holds those that some goal accounts for.
	claimed map[addrs.Address]bool
	// objects holds the state of each instance that a goal has claimed, where that is new.
	objects config.State
	// owners holds the instance that each new object has been found as.
	owners map[*task]addrs.Address
	// freshByText holds the new instances by each attribute that has a scalar.
	freshByText map[attributeText][]addrs.Address
}

type attributeText struct{ typeName, attribute, text string }

func compareReadings(before, after *reading) *trial {
	t := &trial{before: before, after: after, claimed: map[addrs.Address]bool{}, objects: config.State{}}
	t.owners = map[*task]addrs.Address{}
	was, is := before.inventory().digests, after.inventory().digests
	for address, old := range was {
		if now, exists := is[address]; !exists {
			t.gone = append(t.gone, address)
		} else if now != old {
			t.changed = append(t.changed, address)
		}
	}
	for address := range is {
		if _, existed := was[address]; !existed {
			t.fresh = append(t.fresh, address)
		}
	}
	for _, addresses := range [][]addrs.Address{t.changed, t.gone, t.fresh} {
		slices.SortFunc(addresses, addrs.Address.Compare)
	}
	return t
}

func (t *trial) has(address addrs.Address) bool {
	_, exists := t.after.inventory().digests[address]
	return exists
}

// breakage says how the edits have made something unknown that was known, or is "". One edit
// that does so may spoil the effect of any other.
func (t *trial) breakage() string {
	before, after := t.before.inventory(), t.after.inventory()
	if t.after.root.Err() != nil && t.before.root.Err() == nil {
		return errUnreadable.Error()
	}
	for _, address := range after.unexpanded {
		if !slices.Contains(before.unexpanded, address) {
			return "the edit would break the count or for_each of " + address.String()
		}
	}
	for _, address := range t.changed {
		if after.digests[address].unknown > before.digests[address].unknown {
			return "the edit would break an expression of " + address.String()
		}
	}
	return ""
}

// harm names a difference that no goal accounts for, or is "". permits judges the instances that have changed.
func (t *trial) harm(permits func(*trial, addrs.Address) bool) string {
	for _, address := range t.gone {
		if !t.claimed[address] {
			return "the edit would take " + address.String() + " out of the configuration"
		}
	}
	for _, address := range t.fresh {
		if !t.claimed[address] {
			return "the edit would also declare " + address.String()
		}
	}
	for _, address := range t.changed {
		if !t.claimed[address] && (permits == nil || !permits(t, address)) {
			return "it is shared: the edit would also change " + t.whatChanged(address)
		}
	}
	return t.failedCondition()
}

// whatChanged names an instance, with the attribute that has changed if there is only one.
func (t *trial) whatChanged(address addrs.Address) string {
	before, after := t.before.root.Instance(address), t.after.root.Instance(address)
	if before == nil || after == nil {
		return address.String()
	}
	paths := changedPaths(codeOf(before), codeOf(after))
	if len(paths) != 1 {
		return address.String()
	}
	return address.String() + "." + paths[0].String()
}

// failedCondition names a precondition or a validation that only the edits make false, or is "".
func (t *trial) failedCondition() string {
	checked := map[*config.ModuleInstance]bool{}
	for _, address := range slices.Concat(t.changed, t.fresh) {
		instance := t.after.root.Instance(address)
		if instance == nil {
			continue
		}
		failed := failedPreconditions(instance)
		if len(failed) > 0 && len(failed) > len(failedPreconditions(t.before.root.Instance(address))) {
			return "the precondition at " + t.after.placeAt(failed[0].DefRange).String() + " would fail"
		}
		for module := instance.Module; module != nil && !checked[module]; module = module.Parent {
			checked[module] = true
			failed := failedValidations(module)
			if len(failed) > len(failedValidations(t.before.root.ModuleAt(module.Address))) {
				return "the validation at " + t.after.placeAt(failed[0].DefRange).String() + " would fail"
			}
		}
	}
	return ""
}

// failedPreconditions takes an instance that may be nil.
func failedPreconditions(instance *config.Instance) []*config.Block {
	if instance == nil || instance.Resource.Nested("lifecycle") == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(instance.Resource.Nested("lifecycle").Blocks), func(b *config.Block) bool {
		return b.Type != "precondition" || !isFalse(instance.Value(b.Expr("condition")))
	})
}

// failedValidations takes a module that may be nil.
func failedValidations(module *config.ModuleInstance) []*config.Block {
	if module == nil {
		return nil
	}
	var failed []*config.Block
	for _, name := range slices.Sorted(maps.Keys(module.Module.Variables)) {
		for _, block := range module.Module.Variables[name].Blocks {
			if block.Type == "validation" && isFalse(module.Value(block.Expr("condition"))) {
				failed = append(failed, block)
			}
		}
	}
	return failed
}

func isFalse(condition cty.Value) bool { return plainValue(condition) == model.Bool(false) }

// danglingValue names a local value or an output that reads something which the edits have taken away, or is "".
func (t *trial) danglingValue() string {
	for _, after := range t.after.root.Modules() {
		before := t.before.root.ModuleAt(after.Address)
		if before == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(after.Module.Locals)) {
			if !after.Local(name).IsKnown() && before.Local(name).IsKnown() {
				return t.before.placeAt(before.Module.Locals[name].Range).String() + " refers to its entry"
			}
		}
		for _, name := range slices.Sorted(maps.Keys(after.Module.Outputs)) {
			if !after.Output(name).IsKnown() && before.Output(name).IsKnown() {
				return t.before.placeAt(before.Module.Outputs[name].DefRange).String() + " refers to its entry"
			}
		}
	}
	return ""
}

// freshLike returns the new instances of a type that share its most telling attribute with an object.
func (t *trial) freshLike(typeName string, attributes model.Object) []addrs.Address {
	if t.freshByText == nil {
		t.freshByText = map[attributeText][]addrs.Address{}
		for _, address := range t.fresh {
			t.indexFresh(address)
		}
	}
	fewest := t.freshByText[attributeText{typeName: typeName}]
	for name, value := range attributes {
		alike := t.freshByText[attributeText{typeName, name, model.Text(value)}]
		if len(alike) > 0 && len(alike) < len(fewest) {
			fewest = alike
		}
	}
	return fewest
}

func (t *trial) indexFresh(address addrs.Address) {
	instance := t.after.root.Instance(address)
	if instance == nil {
		return
	}
	keys := []attributeText{{typeName: address.Type}}
	for name, value := range codeOf(instance) {
		if text := model.Text(value); text != "" {
			keys = append(keys, attributeText{address.Type, name, text})
		}
	}
	for _, key := range keys {
		t.freshByText[key] = append(t.freshByText[key], address)
	}
}
