package starter

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings/model"
)

// testBlocks are the module's own tests. They only plan: prevent_destroy would
// refuse the clean-up after an apply.
func (m *Module) testBlocks() []emit.Block {
	blocks := []emit.Block{m.mockProvider()}
	if groups, _ := emit.Arguments(m.testVariables(), nil); len(groups[0]) > 0 {
		blocks = append(blocks, emit.Block{Type: "variables", Groups: groups})
	}
	blocks = append(blocks, testRun("plans_the_baseline", nil, append(m.countAssertions(false), m.domainAssertion()...)...))
	if given := m.sampleInputs(); len(given) > 0 {
		blocks = append(blocks, testRun("plans_what_needs_an_input", given, m.countAssertions(true)...))
	}
	return slices.Concat(blocks, m.removalRun(), m.switchedOffRun(), m.guardRuns(), m.subjectRuns())
}

var (
	hexRun = regexp.MustCompile(`[0-9a-f]{4,}`)
	// longRun matches a number, or an id in capitals, and not the digits in a name such as s3.
	longRun = regexp.MustCompile(`[A-Z0-9]{12,}|[0-9a-f]{16,}|[0-9]{6,}`)
)

// sampleOf returns an id that has the shape of a real one, for the provider's
// validators, and none of its content.
func sampleOf(id string) model.String {
	blank := func(run string) string { return strings.Repeat("1", len(run)) }
	id = opaqueID.ReplaceAllStringFunc(id, func(found string) string { return hexRun.ReplaceAllStringFunc(found, blank) })
	return model.String(longRun.ReplaceAllStringFunc(id, blank))
}

func (m *Module) sampleID(id string) model.String {
	src := m.sources[0]
	sample, _ := replaceSpans(model.String(id), src.domain.find, func(string) model.Value { return model.String(sampleDomain) }).(model.String)
	return sampleOf(string(sample))
}

// mockProvider gives what other resources read a value that their validators accept.
func (m *Module) mockProvider() emit.Block {
	provider := emit.Block{Type: "mock_provider", Labels: []string{m.catalog.Prefix}}
	for _, g := range m.groups {
		defaults := model.Object{}
		if g.isSubject {
			defaults["id"] = sampleOf(m.sources[0].root.ID)
		}
		for _, attribute := range m.exported(g) {
			if f := fieldNamed(g.schema, attribute); f.Computed && !f.Settable && m.isReferredTo(g) && g.entries[0].item.Exports[attribute] != "" {
				defaults[attribute] = m.sampleID(g.entries[0].item.Exports[attribute])
			}
		}
		if len(defaults) > 0 {
			provider.Blocks = append(provider.Blocks, newBlock("mock_resource", g.Name, argument("defaults", defaults)))
		}
	}
	return provider
}

func (m *Module) isReferredTo(g *group) bool {
	return slices.ContainsFunc(m.groups, func(other *group) bool { return other.refersTo[g] })
}

func (m *Module) testVariables() model.Object {
	variables, root := model.Object{}, m.sources[0].root
	if m.takesOwner() {
		variables[string(owner)] = sampleOf(root.Owner)
	}
	if m.subject != nil {
		variables[string(domainName)], variables[m.subject.Kind+"_id"] = model.String(sampleDomain), sampleOf(root.ID)
	}
	if m.createsSubject() {
		variables["create_"+m.subject.Kind] = model.Bool(false)
	}
	return variables
}

// sampleInputs fills every external id and secret.
func (m *Module) sampleInputs() model.Object {
	ids, secrets := model.Object{}, model.Object{}
	for _, p := range m.usedOf(external) {
		ids[p.name] = m.sampleID(p.referent.Value)
	}
	for _, p := range m.usedOf(secret) {
		variable, _ := p.value.(model.Variable)
		secrets[p.name] = model.String(sampleSecret(variable.StandIn))
	}
	inputs := model.Object{string(external): ids, string(secret): secrets}
	maps.DeleteFunc(inputs, func(_ string, v model.Value) bool { return model.IsEmpty(v) })
	return inputs
}

// sampleSecret has the shape of a stand-in, which validators accept, and differs
// from it, as a postcondition refuses the stand-in itself.
func sampleSecret(standIn string) string {
	i := strings.LastIndexFunc(standIn, func(r rune) bool { return r >= '0' && r <= '9' || r >= 'a' && r <= 'z' })
	switch {
	case i < 0:
		return "a-secret-for-this-test-alone"
	case standIn[i] == '1':
		return standIn[:i] + "2" + standIn[i+1:]
	}
	return standIn[:i] + "1" + standIn[i+1:]
}

func testRun(name string, variables model.Object, assertions ...emit.Block) emit.Block {
	run := newBlock("run", name, argument("command", model.Keyword("plan")))
	if len(variables) > 0 {
		groups, _ := emit.Arguments(variables, nil)
		run.Blocks = []emit.Block{{Type: "variables", Groups: groups}}
	}
	run.Blocks = append(run.Blocks, assertions...)
	return run
}

// failing makes a run expect something to refuse it, or to warn.
func failing(run emit.Block, what string) emit.Block {
	run.Groups = append(run.Groups, []emit.Argument{argument("expect_failures", model.List{model.Keyword(what)})})
	return run
}

func (m *Module) countOn(b *block, given bool) (count int) {
	for _, key := range b.keys {
		if m.isOn(model.Address{Type: b.Name, Key: key}, given) {
			count++
		}
	}
	return count
}

func countAssertion(b *block, count int) emit.Block {
	return emit.Condition("assert", code("length(%s) == %d", b.resource(), count), text("Expected %d of %s.", count, b.resource()))
}

// plainBlocks are the resource blocks, but for the subject's.
func (m *Module) plainBlocks() (blocks []*block) {
	for _, g := range m.groups {
		if !g.isSubject && g.whole == nil {
			blocks = append(blocks, g.blocks...)
		}
	}
	return blocks
}

// countAssertions count each block's objects: with given, only where that makes a difference.
func (m *Module) countAssertions(given bool) (assertions []emit.Block) {
	for _, b := range m.plainBlocks() {
		if count := m.countOn(b, given); !given || count != m.countOn(b, false) {
			assertions = append(assertions, countAssertion(b, count))
		}
	}
	return assertions
}

// domainAssertion checks the first attribute that is made of the domain and text.
func (m *Module) domainAssertion() []emit.Block {
	for _, b := range m.plainBlocks() {
		for _, key := range b.keys {
			if !m.isOn(model.Address{Type: b.Name, Key: key}, false) {
				continue
			}
			attributes := b.baseline[key].general
			for _, name := range attributes.Keys() {
				want := model.MapLeaves(attributes[name], nil, func(_ model.Path, part model.Value) model.Value {
					if part == model.Value(domainInput) {
						return model.String(sampleDomain)
					}
					return part
				})
				if want, literal := want.(model.String); literal && !model.Equal(want, attributes[name]) {
					return []emit.Block{emit.Condition("assert",
						code("%s.%s == %s", b.address(key), name, model.Quote(string(want))), text("The %s does not follow var.domain.", name))}
				}
			}
		}
	}
	return nil
}

// removable returns an entry that is on and that nothing refers to, from the largest such block, or nil.
func (m *Module) removable() (b *block, key string) {
	blocks := slices.DeleteFunc(m.plainBlocks(), func(b *block) bool { return b.single || m.isReferredTo(b.group) || m.countOn(b, false) == 0 })
	if len(blocks) == 0 {
		return nil, ""
	}
	b = slices.MaxFunc(blocks, func(a, b *block) int { return cmp.Compare(len(a.keys), len(b.keys)) })
	return b, b.keys[slices.IndexFunc(b.keys, func(key string) bool { return m.isOn(model.Address{Type: b.Name, Key: key}, false) })]
}

func (m *Module) removalRun() []emit.Block {
	b, key := m.removable()
	if b == nil {
		return nil
	}
	return []emit.Block{testRun("removes_one_entry", model.Object{b.input: model.Object{key: nil}},
		countAssertion(b, m.countOn(b, false)-1),
		emit.Condition("assert", code("!contains(keys(%s), %s)", b.resource(), model.Quote(key)), model.String("The removed entry is still there.")))}
}

func (m *Module) switchedOffRun() []emit.Block {
	off := model.Object{}
	var counts model.List
	for _, b := range m.plainBlocks() {
		off[b.toggle], counts = model.Bool(false), append(counts, code("length(%s)", b.resource()))
	}
	if len(off) == 0 {
		return nil
	}
	return []emit.Block{testRun("switches_every_area_off", off,
		emit.Condition("assert", code("sum(%s) == 0", emit.Expression(counts, nil)), model.String("Something is planned although its area is off.")))}
}

func (m *Module) guardRuns() (runs []emit.Block) {
	for _, guard := range m.guards {
		g := m.byType[guard.Type]
		runs = append(runs, failing(testRun("refuses_"+guard.Name, model.Object{g.input: guard.Refused}), g.blocks[0].resource()))
	}
	return runs
}

func (m *Module) subjectRuns() []emit.Block {
	if m.subject == nil {
		return nil
	}
	runs := []emit.Block{failing(testRun("refuses_a_url_as_the_domain", model.Object{string(domainName): model.String("https://" + sampleDomain)}), string(domainInput))}
	if !m.createsSubject() {
		return runs
	}
	kind := m.subject.Kind
	run := testRun("creates_the_"+kind, model.Object{"create_" + kind: model.Bool(true)}, countAssertion(m.byType[m.subject.Type].blocks[0], 1))
	if m.subject.Ready.Test != "" {
		run = failing(run, "check."+m.readyCheck())
		run.Comments = []string{"A new " + kind + " is not ready yet, so the check warns."}
	}
	return append(runs, run)
}
