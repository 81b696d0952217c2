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
func (m *Module) mainBlocks() []emit.Block {
	var locals [][]emit.Argument
	if m.subject != nil {
		id := code("var.%s_id", m.subject.Kind)
		if m.createsSubject() {
			id = code("var.create_%s ? %s.this[0].id : %s", m.subject.Kind, m.subject.Type, id)
		}
		locals = append(locals, []emit.Argument{argument(m.subject.Kind+"_id", id)})
	}
	if origins := m.usedOf(origin); len(origins) > 0 {
		defaults := model.Object{}
		for _, p := range origins {
			defaults[p.name] = p.value
		}
		locals = append(locals,
			[]emit.Argument{{Comments: []string{"The source's origins. Set var.origins to send traffic to your own."}, Name: "default_origins", Value: defaults, Tall: true}},
			[]emit.Argument{argument("origins", model.Code("merge(local.default_origins, var.origins)"))})
	}
	if len(m.usedOf(secret)) > 0 {
		locals = append(locals, []emit.Argument{argument("given_secrets", model.Code("nonsensitive(keys(var.secrets))"))})
	}
	var blocks []emit.Block
	if len(locals) > 0 {
		blocks = append(blocks, emit.Block{Type: "locals", Groups: locals})
	}
	return append(blocks, m.removalCheck()...)
}

// createsSubject is false if the subject's own type was not read.
func (m *Module) createsSubject() bool { return m.subject != nil && m.byType[m.subject.Type] != nil }

// removalCheck warns of a misspelt key, which would leave in place what was meant to go.
func (m *Module) removalCheck() []emit.Block {
	check := emit.Block{Type: "check", Labels: []string{"removed_entries_exist"}}
	for _, g := range m.groups {
		if g.single || len(g.baseline) == 0 {
			continue
		}
		check.Blocks = append(check.Blocks, emit.Condition("assert",
			code("alltrue([for key, entry in var.%s : can(keys(entry)) || contains(%s, key)])", g.input, g.keysOf("baseline_")),
			text("%s removes a key that the baseline does not have. The README lists the keys.", g.input)))
	}
	if len(check.Blocks) == 0 {
		return nil
	}
	return []emit.Block{check}
}

func (m *Module) groupBlocks(g *group) (blocks []emit.Block) {
	if g.whole != nil {
		return nil // its blocks stand with those of its whole
	}
	for i, b := range g.blocks {
		locals, resource := m.localsBlock(b), b.resourceBlock(m.repetition(b))
		if blocks = append(blocks, locals); g.hasParts() {
			blocks = append(blocks, m.localsBlock(g.parts.blocks[i]))
			resource.Groups = append(resource.Groups, []emit.Argument{g.parts.blocks[i].gathered()})
		}
		conditions := b.requiredGuard()
		for _, guard := range m.guards {
			if guard.Type == g.Name && i == 0 {
				groups, _ := emit.Arguments(guard.Locals, nil)
				blocks = append(blocks, emit.Block{Type: "locals", Groups: groups})
				conditions = append(conditions, emit.Condition("precondition", guard.Test, guard.Message))
			}
		}
		resource.Blocks = append(resource.Blocks, emit.LifecycleBlocks(b.lifecycle, append(conditions, b.standInGuards()...))...)
		blocks = append(blocks, resource)
	}
	if g.isSubject && m.subject.Ready.Test != "" {
		blocks = append(blocks, emit.Block{Type: "check", Labels: []string{m.readyCheck()}, Blocks: []emit.Block{
			emit.Condition("assert", code("alltrue([for it in %s.this : %s])", g.Name, m.subject.Ready.Test), m.subject.Ready.Message),
		}})
	}
	return blocks
}

func (m *Module) readyCheck() string { return m.subject.Kind + "_is_ready" }

// repetition is a block's count or for_each.
func (m *Module) repetition(b *block) emit.Argument {
	switch {
	case b.isSubject:
		return commented(argument("count", code("var.create_%s ? 1 : 0", m.subject.Kind)),
			"This does not depend on "+m.subject.Kind+"_id: setting that later would delete the "+m.subject.Kind+".")
	case b.single:
		return argument("count", code("var.%s && can(keys(local.%s)) ? 1 : 0", b.toggle, b.local))
	}
	return argument("for_each", code("local.%s", b.local))
}

// entryCode is how a block reads its entry.
func (b *block) entryCode() string {
	if b.single {
		return "local." + b.local
	}
	return "each.value"
}

func (b *block) resourceBlock(repetition emit.Argument) emit.Block {
	block := passOn(b.fields, b.entryCode())
	var shared []emit.Argument
	for _, name := range emit.Sorted(b.shared, b.order()) {
		shared = append(shared, argument(name, b.shared[name]))
	}
	block.Type, block.Labels = "resource", []string{b.Name, b.name}
	block.Groups = [][]emit.Argument{{repetition}, append(shared, block.Groups[0]...)}
	if b != b.blocks[0] {
		block.Comments = []string{"These entries have a block of their own: they differ in what they ignore, or refer to others of their type."}
	}
	return block
}

// passOn returns the body that gives each field the value that an object has for it.
func passOn(fields []*mappings.Field, object string) emit.Block {
	var arguments []emit.Argument
	var nested []emit.Block
	for _, f := range fields {
		switch {
		case isBlock(f):
			// concat refuses null, which a typed input has for blocks that it does not give.
			dynamic := newBlock("dynamic", f.Name, argument("for_each", code("try(concat(%s.%s), [])", object, f.Name)))
			content := passOn(f.Children, f.Name+".value")
			content.Type = "content"
			dynamic.Blocks = []emit.Block{content}
			nested = append(nested, dynamic)
		case f.Required:
			arguments = append(arguments, argument(f.Name, code("%s.%s", object, f.Name)))
		default:
			arguments = append(arguments, argument(f.Name, code("try(%s.%s, null)", object, f.Name)))
		}
	}
	return emit.Block{Groups: [][]emit.Argument{arguments}, Blocks: nested}
}

// requiredGuard explains an entry that is neither complete nor a change to one of the baseline.
func (b *block) requiredGuard() []emit.Block {
	var required []string
	for _, f := range b.fields {
		if f.Required {
			required = append(required, f.Name)
		}
	}
	if len(required) == 0 || (b.single && b.baseline[""] != nil) {
		return nil
	}
	message := model.Join(model.Code("each.key"), text(" in %s is new, or is off in the baseline, so it must set %s.", b.input, strings.Join(required, ", ")))
	if b.single {
		message = text("%s must set %s.", b.input, strings.Join(required, ", "))
	}
	return []emit.Block{emit.Condition("precondition", code("length(setsubtract(%s, keys(%s))) == 0", list(required), b.entryCode()), message)}
}

// standInGuards keep the stand-ins of an adopted source from reaching the platform.
func (b *block) standInGuards() (guards []emit.Block) {
	standIns := map[string]string{}
	for _, e := range b.entries {
		for name, v := range e.Attributes {
			for variable := range model.Find[model.Variable](v) {
				if variable.StandIn != "" && b.blockOf[e.key] == b {
					standIns[name] = variable.StandIn
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(standIns)) {
		guards = append(guards, emit.Condition("postcondition",
			code("!strcontains(jsonencode(self.%s), %s)", name, model.Quote(model.JSON(model.String(standIns[name])))),
			text("%s holds a stand-in. Pass the real value first.", name)))
	}
	return guards
}
