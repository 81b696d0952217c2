package patch

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// addition is an unmanaged object on its way into the code.
type addition struct {
	*task
	// typeName and wanted are its resource's, in the directory's release of the provider.
	typeName string
	wanted   model.Object
	// isEarlier says that they are not the mapped release's.
	isEarlier bool
	// label is its key where the siblings' keys are short names.
	label string
}

// kin are the objects of one type in one zone, account or region.
type kin struct{ typeName, root string }

func kinOf(item *mappings.Item) kin { return kin{item.Type.Name, item.Root.ID} }

// adder puts unmanaged objects into one reading of the code.
type adder struct {
	*run
	// reading is the code that the rest describes.
	reading  *reading
	siblings map[kin]*siblings
	// inRoot holds the holdings of each zone, account or region.
	inRoot map[string][]holding
	// unapplied holds, by the type of their objects, the instances that are in no state and have no import.
	unapplied map[string][]*config.Instance
	// awaited holds the addresses that import blocks are yet to bring objects to.
	awaited map[mappings.ID]addrs.Address
	// forms holds the for_each blocks that may take an object, once they are asked for.
	forms map[kin][]*form
	// vacated holds the addresses that moved and removed blocks lead away from.
	vacated map[addrs.Address]bool
}

func (r *run) newAdder() *adder {
	a := &adder{
		run: r, reading: r.code, siblings: map[kin]*siblings{}, inRoot: map[string][]holding{},
		unapplied: map[string][]*config.Instance{}, awaited: map[mappings.ID]addrs.Address{},
		forms: map[kin][]*form{}, vacated: map[addrs.Address]bool{},
	}
	for address, block := range r.code.imports() {
		if r.held[address] == nil {
			a.awaited[mappings.ID{Type: r.declaredType(address.Type), ImportID: block.id}] = address
		}
	}
	isHeld := map[*config.Instance]bool{}
	for _, h := range r.holdings() {
		if a.siblings[kinOf(h.item)] == nil {
			a.siblings[kinOf(h.item)] = &siblings{}
		}
		a.siblings[kinOf(h.item)].all = append(a.siblings[kinOf(h.item)].all, h)
		a.inRoot[h.item.Root.ID] = append(a.inRoot[h.item.Root.ID], h)
		isHeld[h.instance] = true
	}
	for _, instance := range r.code.root.Instances() {
		if address := instance.Address; address.Mode == addrs.Managed && !isHeld[instance] && !a.isInState(address) {
			a.unapplied[r.declaredType(address.Type)] = append(a.unapplied[r.declaredType(address.Type)], instance)
		}
	}
	for _, module := range r.code.root.Modules() {
		for _, move := range module.Module.Moved {
			a.vacated[module.Address.Resolve(move.From)] = true
		}
		for _, removal := range module.Module.Removed {
			a.vacated[module.Address.Resolve(removal.From)] = true
		}
	}
	return a
}

func (a *adder) isInState(address addrs.Address) bool {
	first := address
	first.Key = addrs.IntKey(0)
	return a.held[address] != nil || (address == first && a.held[address.Block()] != nil) ||
		(address.Key == addrs.NoKey && a.held[first] != nil)
}

// add brings each unmanaged object into the code: as an entry where its siblings are, or else as a block.
func (r *run) add() error {
	if !slices.ContainsFunc(r.tasks, isUnmanaged) {
		return nil
	}
	r.expectImports()
	a := r.newAdder()
	var open []*addition
	labels := map[kin]model.Names{}
	for _, t := range r.tasks {
		if !isUnmanaged(t) {
			continue
		}
		if added := a.admit(t); added != nil {
			if labels[kinOf(t.item)] == nil {
				labels[kinOf(t.item)] = model.Names{}
			}
			name, _, _ := strings.Cut(t.item.Identity, "/")
			added.label = labels[kinOf(t.item)].Claim(name)
			open = append(open, added)
		}
	}
	all := slices.Clone(open)
	for again := len(open) > 0; again; {
		again = a.addEntries(open)
		open = slices.DeleteFunc(open, func(added *addition) bool { return added.isPatched })
		if len(open) > 0 && a.code != a.reading {
			a = r.newAdder()
		}
	}
	a.addBlocks(open)
	return r.addImports(all)
}

func isUnmanaged(t *task) bool { return t.Status == drift.Unmanaged && t.predecessor == nil }

// expectImports puts into the state the objects that import blocks are yet to bring in,
// so that references to them have values.
func (r *run) expectImports() {
	state := maps.Clone(r.code.state)
	for address, block := range r.code.imports() {
		item := r.live[mappings.ID{Type: r.declaredType(address.Type), ImportID: block.id}]
		if item != nil && state[address] == nil {
			state[address] = item.Values
		}
	}
	if len(state) > len(r.code.state) {
		r.advance(newReading(r.code.Config, r.code.files, state))
	}
}

// awaiting returns the address that an import block is yet to bring an object to.
func (a *adder) awaiting(item *mappings.Item) (addrs.Address, bool) {
	withoutRegion, _, _ := strings.Cut(item.ImportID, "@")
	for _, id := range []string{item.ImportID, withoutRegion} {
		if address, isAwaited := a.awaited[mappings.ID{Type: item.Type.Name, ImportID: id}]; isAwaited {
			return address, true
		}
	}
	return addrs.Address{}, false
}

// admit returns nil for an object that the code has already, or that is not to be added.
func (a *adder) admit(t *task) *addition {
	a.fit(t.item, a.providerFor(t.item))
	added := &addition{task: t, typeName: t.Type}
	added.wanted, _ = literally(t.item.Attributes).(model.Object)
	if earlier := earlierWriter(t.item.Type); earlier != nil && a.release().isOtherMajor {
		added.typeName = earlier.Type
		added.wanted = a.withSynonyms(earlier, t.item)
		added.isEarlier = true
	}
	if address, isAwaited := a.awaiting(t.item); isAwaited {
		a.checkImported(added, address)
		return nil
	}
	if why := a.objection(added); why.text != "" {
		t.refuse(why)
		return nil
	}
	return added
}

// withSynonyms writes an object for an earlier release, with the attribute names that the directory's code uses.
func (a *adder) withSynonyms(earlier *mappings.Translation, item *mappings.Item) model.Object {
	wanted := earlier.Write(item)
	holdings := a.holdings()
	i := slices.IndexFunc(holdings, func(h holding) bool { return h.instance.Address.Type == earlier.Type })
	if own := a.siblings[kinOf(item)]; own != nil {
		holdings, i = own.all, len(own.all)-1
	}
	for name, synonym := range earlier.Synonyms {
		if i < 0 || wanted[name] == nil {
			continue
		}
		if _, isKnown := holdings[i].stored[name]; !isKnown || holdings[i].instance.Resource.Expr(synonym) != nil {
			wanted[synonym] = wanted[name]
			delete(wanted, name)
		}
	}
	return wanted
}

// providerFor returns the provider of the object's siblings, else of what else is in its zone, else the default one.
func (a *adder) providerFor(item *mappings.Item) *config.Provider {
	near := a.inRoot[item.Root.ID]
	if own := a.siblings[kinOf(item)]; own != nil {
		near = own.all
	}
	if len(near) == 0 {
		near = a.holdings()
	}
	if len(near) > 0 {
		return near[len(near)-1].instance.Provider()
	}
	return a.code.root.Provider(config.ProviderRef{Name: a.catalog.Prefix})
}

// whyNotImportable says why no import block should name a task's object, or is "".
func (r *run) whyNotImportable(t *task) string {
	switch item := t.item; {
	case item.Skipped():
		return "the provider cannot import it: " + item.Skip.Reason
	case item.Held():
		return "generate holds it for review, as an import would plan a change: " + strings.Join(item.Holds, "; ")
	case r.lock.has(item.ID(), workspace.Rejected):
		return "generate holds it for review, as a real plan rejected it"
	case r.lock != nil && r.lock.Options.Syntax == emit.JSON:
		return "generate wrote this directory in JSON; run it again to import the object"
	}
	return r.withdrawn[t.Finding]
}

func (a *adder) objection(added *addition) reason {
	release := a.release()
	switch {
	case release.isOtherMajor && !added.isEarlier:
		return reason{text: release.String() + ", and this type is written only for " + release.mapped}
	case a.whyNotImportable(added.task) != "":
		return reason{text: a.whyNotImportable(added.task)}
	case model.Holds[model.Variable](added.item.Attributes):
		return reason{text: reasonSecret + ", or needs one; generate writes the variable for that"}
	}
	if own := a.siblings[kinOf(added.item)]; own != nil && a.held[own.all[0].instance.Address] != nil {
		sibling := a.held[own.all[0].instance.Address][0]
		for _, name := range added.wanted.Keys() {
			if text := release.objectionToSetting(sibling, model.PathTo(name)); text != "" {
				return reason{text: text}
			}
		}
	}
	for _, twin := range a.unapplied[added.Type] {
		if a.resembles(added.item, twin) {
			text := twin.Address.String() + " seems to declare it, but no import block with a known id brings it in"
			return reason{text: text, place: a.newProposer(added.task, twin).placeOfInstance()}
		}
	}
	return reason{}
}

// resembles reports whether code that is in no state may be meant for an object.
func (a *adder) resembles(item *mappings.Item, instance *config.Instance) bool {
	code := codeOf(instance)
	maps.DeleteFunc(code, func(_ string, v model.Value) bool { return v == unknown || v == nil })
	assumed := item.Values.Pick(slices.Collect(maps.Keys(item.Type.Set))...)
	maps.Copy(assumed, code)
	if item.Type.ImportID(assumed) == item.ImportID {
		return true
	}
	expected := maps.Clone(item.Values)
	maps.Copy(expected, code)
	comparison, err := a.catalog.Compare(mappings.Expected{Attributes: expected}, item)
	return err == nil && len(comparison.Changes) == 0
}

// checkImported looks at an object that is in the code, and not yet in the state.
func (a *adder) checkImported(added *addition, address addrs.Address) {
	instance := a.code.instance(address)
	if instance == nil {
		if a.code.whyUnexpanded(address).text == "" {
			text := "an import block brings it to " + address.String() + ", which the code does not declare"
			added.refuse(reason{text: text, place: a.code.placeAt(a.code.imports()[address].DefRange)})
		}
		return
	}
	text := "it is yet to be imported as " + address.String() +
		", whose code differs; with no state, either may be the newer"
	for _, change := range a.mismatches(added, instance) {
		added.refuse(reason{text: text, place: a.newProposer(added.task, instance).placeOfValue(change.Path)}, change)
	}
}

// mismatches returns how an import of an object to an instance would not be a bare one.
func (r *run) mismatches(added *addition, instance *config.Instance) []mappings.Change {
	code := codeOf(instance)
	item := added.item
	if added.isEarlier {
		return earlierMismatches(added, code)
	}
	state := mappings.Expected{Attributes: item.Values, Ignored: instance.Resource.IgnoreChanges}
	pending := r.compareCode(instance, code, state, added.task).Pending
	return slices.DeleteFunc(pending, func(change mappings.Change) bool {
		name := change.Path[0].Name
		isIgnored := slices.ContainsFunc(item.Lifecycle.Ignored, func(ignored model.Ignored) bool {
			return ignored.Path.Overlaps(change.LivePath)
		})
		return (added.wanted[name] == nil && code[name] == nil) || item.HoldAt(change.LivePath) != "" || isIgnored
	})
}

// earlierMismatches compares exactly, as there is no schema of an earlier release to compare by.
func earlierMismatches(added *addition, code model.Object) []mappings.Change {
	expected := model.Object{}
	for name := range code {
		if _, isKnown := added.item.Values[name]; isKnown && name != "data" && code[name] != nil {
			expected[name] = added.item.Values[name]
		}
	}
	for name, value := range added.wanted {
		expected[name] = withoutBlocks(value)
	}
	changes := mappings.Differences(code.Pick(expected.Keys()...), expected)
	return slices.DeleteFunc(changes, func(c mappings.Change) bool {
		c.Path[0].Key = false
		areUnset := model.IsZero(c.Expected) && model.IsZero(c.Live) && c.Path.In(added.wanted) == nil
		return c.Expected == unknown || isSame(c.Expected, c.Live) || areUnset
	})
}

// declares reports whether a new instance is exactly the object. assumed is as in a candidate.
func (r *run) declares(added *addition, instance *config.Instance, assumed model.Object) bool {
	code := codeOf(instance)
	item := added.item
	for name, value := range code {
		isAssumed := slices.Contains(item.Style().Shared, name) ||
			(assumed != nil && isSame(assumed[name], item.Values[name]))
		if model.Holds[model.Keyword](value) && !isAssumed {
			return false
		}
	}
	for name, value := range added.wanted {
		if code[name] == nil && !model.IsZero(value) && !r.isLeftToProvider(instance, name, value) {
			return false
		}
	}
	for _, ignored := range item.Lifecycle.Ignored {
		if !slices.ContainsFunc(instance.Resource.IgnoreChanges, ignored.Path.Within) {
			return false
		}
	}
	return len(r.mismatches(added, instance)) == 0
}

// isLeftToProvider reports whether an instance's provider block says what the instance does not, as it may its region.
func (r *run) isLeftToProvider(instance *config.Instance, name string, value model.Value) bool {
	return isSame(argumentsOf(instance.Provider())[name], value)
}

// isFree reports whether no state, directive or lock file has an address.
func (a *adder) isFree(address addrs.Address, id mappings.ID) bool {
	_, isImported := a.reading.imports()[address]
	return !a.isInState(address) && !isImported && !a.vacated[address] && !a.vacated[address.Block()] &&
		a.lock.isFreeFor(address, id)
}

// claim accounts for a new instance, and for any import block with for_each that has come to name it.
func (t *trial) claim(address addrs.Address, item *mappings.Item) {
	t.claimed[address] = true
	t.objects[address] = item.Values
	if t.has(importOf(address)) && t.after.imports()[address].id == item.ImportID {
		t.claimed[importOf(address)] = true
	}
}
