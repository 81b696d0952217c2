package patch

import (
	"hash/maphash"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings/model"
)

// The modes of what an inventory holds beside resources and data sources.
const (
	importMode   addrs.Mode = "import."
	providerMode addrs.Mode = "provider."
)

// inventory sums up everything in a configuration that decides what a plan does.
type inventory struct {
	// digests has each instance, each provider block, and each import that is not a mere literal.
	digests    map[addrs.Address]digest
	unexpanded []addrs.Address
	// instances holds the addresses of each resource block, through however many module calls.
	instances map[*config.Block][]addrs.Address
	// readers holds what reads each literal and each reference, once for each value that it feeds.
	readers map[*config.Origin][]reader
}

// digest is equal for two values that mean the same to a plan.
type digest struct {
	sum uint64
	// unknown counts the parts that cannot be worked out.
	unknown int
}

// reader is an attribute of an instance.
type reader struct {
	address   *addrs.Address
	attribute string
}

func (r reader) String() string { return r.address.String() + "." + r.attribute }

func (r *reading) inventory() *inventory {
	if r.scanned == nil {
		r.scanned = r.scan(nil)
	}
	return r.scanned
}

// evaluated returns the reading once all of it has been evaluated.
func (r *reading) evaluated() *reading {
	r.readers(nil)
	return r
}

// readers returns what reads an origin. The first call evaluates the whole configuration.
func (r *reading) readers(origin *config.Origin) []reader {
	if r.scanned == nil || r.scanned.readers == nil {
		r.scanned = r.scan(map[*config.Origin][]reader{})
	}
	return r.scanned.readers[origin]
}

func (r *reading) scan(readers map[*config.Origin][]reader) *inventory {
	instances := r.root.Instances()
	all := &inventory{
		digests: make(map[addrs.Address]digest, len(instances)), unexpanded: r.root.Unexpanded(),
		instances: map[*config.Block][]addrs.Address{}, readers: readers,
	}
	for _, instance := range instances {
		all.addInstance(instance)
		all.instances[instance.Resource.Block] = append(all.instances[instance.Resource.Block], instance.Address)
	}
	for _, module := range r.root.Modules() {
		for ref := range module.Module.Providers {
			address := addrs.Address{Module: module.Address, Mode: providerMode, Type: ref.Name, Name: ref.Alias}
			all.addBody(&address, module.Provider(ref).Body)
		}
	}
	for _, address := range all.unexpanded {
		r.addUnexpanded(all, address)
	}
	if slices.ContainsFunc(r.Root.Imports, isComputedImport) {
		for _, block := range r.root.Imports() {
			if address := importOf(block.To); isComputedImport(block.Block) {
				all.add(&address, "id", block.ID)
			}
		}
	}
	return all
}

func isComputedImport(block *config.Block) bool {
	return block.Expr("for_each") != nil || (block.Expr("id") != nil && len(block.Expr("id").Variables()) > 0)
}

// importOf returns the address under which an inventory has the import of an instance.
func importOf(address addrs.Address) addrs.Address {
	address.Mode = importMode
	return address
}

// addUnexpanded adds what can be evaluated of a block whose instances are not known.
func (r *reading) addUnexpanded(all *inventory, address addrs.Address) {
	var block *config.Block
	var module *config.ModuleInstance
	if address.IsModule() {
		steps := address.Module.Steps()
		outer := addrs.Root
		for _, step := range steps[:len(steps)-1] {
			outer = outer.Child(step.Name, step.Key)
		}
		module = r.root.ModuleAt(outer)
		block = module.Module.Calls[steps[len(steps)-1].Name].Block
	} else {
		module = r.root.ModuleAt(address.Module)
		block = r.Resource(address).Block
	}
	eachAttribute(block, func(attribute *hcl.Attribute) {
		all.add(&address, attribute.Name, module.Value(attribute.Expr))
	})
}

func eachAttribute(block *config.Block, visit func(*hcl.Attribute)) {
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		visit(block.Attributes[name])
	}
	for _, nested := range block.Blocks {
		eachAttribute(nested, visit)
	}
}

func (all *inventory) addInstance(instance *config.Instance) {
	var total digest
	for name, value := range instance.Members() {
		total.addMember(name, value)
		all.addReader(reader{&instance.Address, name}, value)
	}
	all.digests[instance.Address] = total
}

func (all *inventory) addBody(address *addrs.Address, body *config.Body) {
	all.digests[*address] = digest{}
	for name, value := range body.Value().Elements() {
		all.add(address, name.AsString(), value)
	}
}

func (all *inventory) add(address *addrs.Address, name string, value cty.Value) {
	total := all.digests[*address]
	total.addMember(name, value)
	all.digests[*address] = total
	all.addReader(reader{address, name}, value)
}

func (all *inventory) addReader(attribute reader, value cty.Value) {
	if all.readers == nil {
		return
	}
	config.EachOrigin(value, func(origin *config.Origin) {
		if origin.Kind == config.Literal || origin.Kind == config.Reference {
			all.readers[origin] = append(all.readers[origin], attribute)
		}
	})
}

var seed = maphash.MakeSeed()

// addMember adds nothing for null, which is the same as absent. The order of members does not count.
func (d *digest) addMember(name string, value cty.Value) {
	if value.IsNull() {
		return
	}
	member := digestOf(value)
	d.sum += maphash.Comparable(seed, struct {
		name string
		sum  uint64
	}{name, member.sum})
	d.unknown += member.unknown
}

// digestOf takes a number or a boolean to be its text, as a provider converts them.
func digestOf(value cty.Value) digest {
	value, _ = value.Unmark()
	var text string
	switch ty := value.Type(); {
	case !value.IsKnown():
		return digest{unknown: 1}
	case ty == cty.String:
		text = value.AsString()
	case ty == cty.Bool:
		text = strconv.FormatBool(value.True())
	case ty == cty.Number:
		text = model.Text(model.FromCty(value))
	default:
		total := digest{sum: 1}
		index := 0
		for key, member := range value.Elements() {
			name := strconv.Itoa(index)
			if ty.IsObjectType() || ty.IsMapType() {
				name = key.AsString()
			}
			total.addMember(name, member)
			index++
		}
		return total
	}
	return digest{sum: maphash.String(seed, text)}
}
