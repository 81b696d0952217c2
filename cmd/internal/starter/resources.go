package starter

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// mainBlocks are what the product areas have in common.
func (m *Module) mainBlocks() (blocks []emit.Block) {
	var locals [][]emit.Argument
	if m.subject != nil {
		id := varRef(m.subjectIDName())
		if m.createsSubject() {
			id = emit.Compose("_1 ? _2.this[0].id : _3", varRef(m.createName()), name(m.subject.Type), id)
		}
		locals = append(locals, []emit.Argument{argument(m.subjectIDName(), id)})
	}
	if origins := m.used[originKind]; len(origins) > 0 {
		values := model.Object{}
		for _, p := range origins {
			values[p.Name] = p.value
		}
		defaults := emit.Argument{Name: "default_origins", Value: values, Tall: true}
		defaults.Comments = []string{"The source's origins. Set var.origins to send traffic to your own."}
		merged := argument("origins", model.Code("merge(local.default_origins, var.origins)"))
		locals = append(locals, []emit.Argument{defaults}, []emit.Argument{merged})
	}
	if len(m.used[secretKind]) > 0 {
		given := argument("given_secrets", model.Code("nonsensitive(keys(var.secrets))"))
		locals = append(locals, []emit.Argument{given})
	}
	if len(locals) > 0 {
		blocks = append(blocks, emit.Block{Type: "locals", Groups: locals})
	}
	return append(blocks, m.removalCheck()...)
}

// createsSubject is false if the subject's own type was not read.
func (m *Module) createsSubject() bool { return m.subject != nil && m.byType[m.subject.Type] != nil }

// The names that follow the subject's kind, such as zone_id, create_zone and zone_is_ready.
func (s *scope) subjectIDName() string  { return s.subject.Kind + "_id" }
func (s *scope) createName() string     { return "create_" + s.subject.Kind }
func (s *scope) readyCheckName() string { return s.subject.Kind + "_is_ready" }

// removalCheck warns of a misspelt key, which would leave in place what was meant to go.
func (m *Module) removalCheck() []emit.Block {
	check := newBlock("check", "removed_entries_exist")
	for _, g := range m.groups {
		if g.singleton || len(g.baseline) == 0 {
			continue
		}
		check.Blocks = append(check.Blocks, emit.Condition("assert",
			emit.Compose("alltrue([for key, entry in _1 : can(keys(entry)) || contains(_2, key)])",
				varRef(g.variable), g.allKeys(baselinePrefix)),
			message("%s removes a key that the baseline does not have. The README lists the keys.", g.variable)))
	}
	if len(check.Blocks) == 0 {
		return nil
	}
	return []emit.Block{check}
}

// groupBlocks returns a group's local values and resources, with those of its parts.
func (m *Module) groupBlocks(g *group) (blocks []emit.Block) {
	if g.parent != nil {
		return nil
	}
	for _, c := range g.collections {
		blocks = append(blocks, m.localsBlock(c))
		if c.partsCollection != nil {
			blocks = append(blocks, m.localsBlock(c.partsCollection))
		}
		for _, b := range c.blocks {
			blocks = append(blocks, m.resourceBlocks(b)...)
		}
	}
	if g.isSubject && m.subject.Ready.Test != "" {
		check := newBlock("check", m.readyCheckName())
		test := emit.Compose("alltrue([for it in _1 : _2])", g.blocks[0].resource(), m.subject.Ready.Test)
		check.Blocks = []emit.Block{emit.Condition("assert", test, m.subject.Ready.Message)}
		blocks = append(blocks, check)
	}
	return blocks
}

// resourceBlocks returns a resource block, after the local values that its conditions read.
func (m *Module) resourceBlocks(b *block) (blocks []emit.Block) {
	fields := m.passedOn(b)
	conditions := append(b.requiredGuard(), b.passedOnGuard(fields)...)
	for _, guard := range m.guards {
		if guard.Type == b.Name && b.isFirst() {
			blocks = append(blocks, blockOfValues("locals", guard.Locals))
			conditions = append(conditions, emit.Condition("precondition", guard.Test, guard.Message))
		}
	}
	conditions = append(conditions, b.standInGuards()...)

	var shared []emit.Argument
	for _, name := range emit.Sorted(b.shared, b.order()) {
		shared = append(shared, argument(name, b.shared[name]))
	}
	arguments, nested := passOn(fields, b.entryRef())
	resource := emit.Block{
		Type: "resource", Labels: []string{b.Name, b.label},
		Groups: [][]emit.Argument{{m.countOrForEach(b)}, append(shared, arguments...)},
		Blocks: append(nested, emit.ShortLifecycleBlocks(b.lifecycle, conditions)...),
	}
	if b.partsCollection != nil {
		resource.Groups = append(resource.Groups, []emit.Argument{b.partsCollection.partsArgument()})
	}
	if !b.isFirst() {
		resource.Comments = []string{"These entries differ from the rest in what they ignore or refer to."}
	}
	return append(blocks, resource)
}

// isFirst reports whether the block is the one that takes the entries which a caller adds.
func (b *block) isFirst() bool { return b == b.group.blocks[0] }

// passedOn returns the fields that a block passes on. Unless the module offers all, only the first block
// has those that none of its own entries uses.
func (m *Module) passedOn(b *block) []*mappings.Field {
	if b.isFirst() || m.catalog.Starter.OffersAll {
		return b.fields
	}
	var entries []*entry
	for _, key := range b.keys {
		entries = append(entries, b.byKey[key]...)
	}
	return slices.DeleteFunc(slices.Clone(b.fields), func(f *mappings.Field) bool { return !isInUse(f, entries) })
}

// passedOnGuard refuses an attribute that the variable takes and the block would drop.
func (b *block) passedOnGuard(passedOn []*mappings.Field) []emit.Block {
	if len(passedOn) == len(b.fields) {
		return nil
	}
	test := emit.Compose("length(setsubtract(keys(each.value), _1)) == 0", model.Strings(namesOf(passedOn)...))
	explanation := model.Join(model.Code("each.key"),
		message(" sets an attribute that %s does not pass on. Add it there, and to this condition.", b.resource()))
	return []emit.Block{emit.Condition("precondition", test, explanation)}
}

func (m *Module) countOrForEach(b *block) emit.Argument {
	switch {
	case b.isSubject:
		return argument("count", emit.Compose("_1 ? 1 : 0", varRef(m.createName())),
			"This does not depend on "+m.subjectIDName()+": setting that later would delete the "+m.subject.Kind+".")
	case b.singleton:
		return argument("count", emit.Compose("_1 && can(keys(_2)) ? 1 : 0", varRef(b.enable), localRef(b.local)))
	case len(b.blocks) == 1:
		return argument("for_each", localRef(b.local))
	case !b.isFirst():
		const only = "{ for key, entry in _1 : key => entry if contains(_2, key) }"
		return argument("for_each", emit.Compose(only, localRef(b.local), model.Strings(b.keys...)))
	}
	var others []string
	for _, other := range b.blocks[1:] {
		others = append(others, other.keys...)
	}
	const allBut = "{ for key, entry in _1 : key => entry if !contains(_2, key) }"
	return argument("for_each", emit.Compose(allBut, localRef(b.local), model.Strings(others...)))
}

// entryRef is how a block reads its entry.
func (b *block) entryRef() model.Code {
	if b.singleton {
		return localRef(b.local)
	}
	return "each.value"
}

// passOn returns the arguments and dynamic blocks that give each field the value that an object has for it.
func passOn(fields []*mappings.Field, object model.Code) (arguments []emit.Argument, nested []emit.Block) {
	for _, f := range fields {
		value := emit.Compose("_1._2", object, name(f.Name))
		switch {
		case isBlock(f):
			inner, innerBlocks := passOn(f.Children, emit.Compose("_1.value", name(f.Name)))
			// concat refuses null, which a typed variable has for blocks that it does not give.
			dynamic := newBlock("dynamic", f.Name, argument("for_each", emit.Compose("try(concat(_1), [])", value)))
			dynamic.Blocks = []emit.Block{{Type: "content", Groups: [][]emit.Argument{inner}, Blocks: innerBlocks}}
			nested = append(nested, dynamic)
		case f.Required:
			arguments = append(arguments, argument(f.Name, value))
		default:
			arguments = append(arguments, argument(f.Name, emit.Compose("try(_1, null)", value)))
		}
	}
	return arguments, nested
}

// requiredGuard explains an entry that is neither complete nor a change to one of the baseline.
func (b *block) requiredGuard() []emit.Block {
	if !b.isFirst() {
		return nil
	}
	required := namesOf(slices.DeleteFunc(slices.Clone(b.fields), func(f *mappings.Field) bool { return !f.Required }))
	if len(required) == 0 || (b.singleton && b.baseline[""] != nil) {
		return nil
	}
	listed := strings.Join(required, ", ")
	explanation := model.Join(model.Code("each.key"),
		message(" in %s is new, or is off in the baseline, so it must set %s.", b.variable, listed))
	if b.singleton {
		explanation = message("%s must set %s.", b.variable, listed)
	}
	test := emit.Compose("length(setsubtract(_1, keys(_2))) == 0", model.Strings(required...), b.entryRef())
	return []emit.Block{emit.Condition("precondition", test, explanation)}
}

// standInGuards keep the stand-ins of an adopted source from reaching the platform.
func (b *block) standInGuards() (guards []emit.Block) {
	standIns := map[string]string{}
	for _, e := range b.entries {
		for attribute, v := range e.live.Attributes {
			for variable := range model.Find[model.Variable](v) {
				if variable.StandIn != "" && b.blockOf[e.key] == b {
					standIns[attribute] = variable.StandIn
				}
			}
		}
	}
	for _, attribute := range slices.Sorted(maps.Keys(standIns)) {
		encoded := model.String(model.JSON(model.String(standIns[attribute])))
		guards = append(guards, emit.Condition("postcondition",
			emit.Compose("!strcontains(jsonencode(self._1), _2)", name(attribute), encoded),
			message("%s holds a stand-in. Pass the real value first.", attribute)))
	}
	return guards
}
