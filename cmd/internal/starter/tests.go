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
	if variables := m.testVariables(); len(variables) > 0 {
		blocks = append(blocks, blockOfValues("variables", variables))
	}
	assertions := append(m.countAssertions(false), m.domainAssertion()...)
	blocks = append(blocks, testRun("plans_the_baseline", nil, assertions...))
	if optional := m.sampleInputs(); len(optional) > 0 {
		blocks = append(blocks, testRun("plans_what_needs_an_input", optional, m.countAssertions(true)...))
	}
	return slices.Concat(blocks, m.removalRun(), m.switchedOffRun(), m.guardRuns(), m.subjectRuns())
}

var (
	hexDigits = regexp.MustCompile(`[0-9a-f]{4,}`)
	// longID matches a number, or an id in capitals, and not the digits in a name such as s3.
	longID = regexp.MustCompile(`[A-Z0-9]{12,}|[0-9a-f]{16,}|[0-9]{6,}`)
)

// sampleID returns an id that has the shape of a real one, for the provider's validators, and none of its content.
func (m *Module) sampleID(id string) model.String {
	ones := func(digits string) string { return strings.Repeat("1", len(digits)) }
	sample := func(string) model.Value { return model.String(sampleDomain) }
	id = model.Text(replaceFound(model.String(id), m.sources[0].domain.find, sample))
	id = opaqueID.ReplaceAllStringFunc(id, func(s string) string { return hexDigits.ReplaceAllStringFunc(s, ones) })
	return model.String(longID.ReplaceAllStringFunc(id, ones))
}

// mockProvider gives what other resources read a value that their validators accept.
func (m *Module) mockProvider() emit.Block {
	provider := newBlock("mock_provider", m.catalog.Prefix)
	for _, g := range m.groups {
		defaults := model.Object{}
		if g.isSubject {
			defaults["id"] = m.sampleID(m.sources[0].root.ID)
		}
		for _, attribute := range m.outputAttributes(g) {
			f := fieldNamed(g.schema, attribute)
			live := g.computedValue(attribute)
			if f.Computed && m.isReferredTo(g) && live != "" {
				defaults[attribute] = m.sampleID(live)
			}
		}
		if len(defaults) > 0 {
			provider.Blocks = append(provider.Blocks, newBlock("mock_resource", g.Name, argument("defaults", defaults)))
		}
	}
	return provider
}

// computedValue returns what the platform gave an attribute in some entry, or "" if entries set it themselves.
func (g *group) computedValue(attribute string) (live string) {
	for _, e := range g.entries {
		if e.exact[attribute] != nil {
			return ""
		}
		live = cmp.Or(live, e.valueOf(attribute))
	}
	return live
}

func (m *Module) isReferredTo(g *group) bool {
	return slices.ContainsFunc(m.groups, func(other *group) bool { return other.refersTo[g] })
}

func (m *Module) testVariables() model.Object {
	variables := model.Object{}
	if m.takesOwner() {
		variables[string(ownerKind)] = m.sampleID(m.sources[0].root.Owner)
	}
	if m.subject != nil {
		variables[string(domainKind)] = model.String(sampleDomain)
		variables[m.subjectIDName()] = m.sampleID(m.sources[0].root.ID)
	}
	if m.createsSubject() {
		variables[m.createName()] = model.Bool(false)
	}
	if m.takesPrefix() {
		variables[prefixVariable] = model.String(samplePrefix)
	}
	return variables
}

// sampleInputs sets every external id and secret.
func (m *Module) sampleInputs() model.Object {
	ids, secrets := model.Object{}, model.Object{}
	for _, p := range m.used[externalKind] {
		ids[p.Name] = m.sampleID(p.Referent.Value)
	}
	for _, p := range m.used[secretKind] {
		variable, _ := p.value.(model.Variable)
		secrets[p.Name] = model.String(sampleSecret(variable.StandIn))
	}
	inputs := model.Object{string(externalKind): ids, string(secretKind): secrets}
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

func testRun(label string, variables model.Object, assertions ...emit.Block) emit.Block {
	run := newBlock("run", label, argument("command", name("plan")))
	if len(variables) > 0 {
		run.Blocks = []emit.Block{blockOfValues("variables", variables)}
	}
	run.Blocks = append(run.Blocks, assertions...)
	return run
}

// expectFailure makes a run expect that the variable, resource or check at an address refuses it, or warns.
func expectFailure(run emit.Block, address model.Value) emit.Block {
	run.Groups = append(run.Groups, []emit.Argument{argument("expect_failures", model.List{address})})
	return run
}

// enabledKeys returns the keys of the entries that a block has in a call that changes none.
func (m *Module) enabledKeys(b *block, withOptional bool) []string {
	return slices.DeleteFunc(slices.Clone(b.keys), func(key string) bool {
		return !m.isEnabled(model.Address{Type: b.Name, Key: key}, withOptional)
	})
}

// countOf is the number of instances of some blocks.
func countOf(blocks []*block) model.Code {
	var lengths []model.Code
	for _, b := range blocks {
		lengths = append(lengths, emit.Compose("length(_1)", b.resource()))
	}
	return chain("_1 + _2", lengths)
}

func countAssertion(g *group, count int) emit.Block {
	test := emit.Compose("_1 == _2", countOf(g.blocks), model.Int(int64(count)))
	return emit.Condition("assert", test, message("Expected %d of %s.", count, g.Name))
}

// enabledCount is the number of a group's objects in a call that changes none.
func (m *Module) enabledCount(g *group, withOptional bool) (count int) {
	for _, b := range g.blocks {
		count += len(m.enabledKeys(b, withOptional))
	}
	return count
}

// switchableBlocks are the resource blocks that an enable_ variable switches: all but the subject's.
func (m *Module) switchableBlocks() (blocks []*block) {
	for _, g := range m.groups {
		if !g.isSubject && g.parent == nil {
			blocks = append(blocks, g.blocks...)
		}
	}
	return blocks
}

// countAssertions count each type's objects: with the optional inputs, only where those make a difference.
func (m *Module) countAssertions(withOptional bool) (assertions []emit.Block) {
	for _, g := range m.groups {
		count := m.enabledCount(g, withOptional)
		if !g.isSubject && g.parent == nil && (!withOptional || count != m.enabledCount(g, false)) {
			assertions = append(assertions, countAssertion(g, count))
		}
	}
	return assertions
}

// domainAssertion checks the first attribute that is made of the domain and text.
func (m *Module) domainAssertion() []emit.Block {
	withSample := func(_ model.Path, part model.Value) model.Value {
		if part == model.Value(domainVariable) {
			return model.String(sampleDomain)
		}
		return part
	}
	for _, b := range m.switchableBlocks() {
		for _, key := range m.enabledKeys(b, false) {
			attributes := b.baseline[key].generic
			for _, attribute := range attributes.Keys() {
				want, isText := model.MapLeaves(attributes[attribute], nil, withSample).(model.String)
				if isText && !model.Equal(want, attributes[attribute]) {
					test := emit.Compose("_1._2 == _3", name(b.address(key).String()), name(attribute), want)
					explanation := message("The %s does not follow var.domain.", attribute)
					return []emit.Block{emit.Condition("assert", test, explanation)}
				}
			}
		}
	}
	return nil
}

// removable returns an entry that is enabled and that nothing refers to, from the largest such block, or nil.
func (m *Module) removable() (b *block, key string) {
	blocks := slices.DeleteFunc(m.switchableBlocks(), func(b *block) bool {
		return b.singleton || m.isReferredTo(b.group) || len(m.enabledKeys(b, false)) == 0
	})
	if len(blocks) == 0 {
		return nil, ""
	}
	b = slices.MaxFunc(blocks, func(x, y *block) int { return cmp.Compare(len(x.keys), len(y.keys)) })
	return b, m.enabledKeys(b, false)[0]
}

func (m *Module) removalRun() []emit.Block {
	b, key := m.removable()
	if b == nil {
		return nil
	}
	isGone := emit.Compose("!contains(keys(_1), _2)", b.resource(), model.String(key))
	return []emit.Block{testRun("removes_one_entry", model.Object{b.variable: model.Object{key: nil}},
		countAssertion(b.group, m.enabledCount(b.group, false)-1),
		emit.Condition("assert", isGone, message("The removed entry is still there.")))}
}

func (m *Module) switchedOffRun() []emit.Block {
	off := model.Object{}
	var counts model.List
	for _, g := range m.groups {
		if !g.isSubject && g.parent == nil {
			off[g.enable] = model.Bool(false)
			counts = append(counts, countOf(g.blocks))
		}
	}
	if len(off) == 0 {
		return nil
	}
	isEmpty := emit.Compose("sum(_1) == 0", model.Code(emit.Expression(counts, nil)))
	return []emit.Block{testRun("switches_every_area_off", off,
		emit.Condition("assert", isEmpty, message("Something is planned although its area is off.")))}
}

func (m *Module) guardRuns() (runs []emit.Block) {
	for _, guard := range m.guards {
		g := m.byType[guard.Type]
		run := testRun("refuses_"+guard.Name, model.Object{g.variable: guard.Refused})
		runs = append(runs, expectFailure(run, g.blocks[0].resource()))
	}
	return runs
}

func (m *Module) subjectRuns() []emit.Block {
	if m.subject == nil {
		return nil
	}
	url := model.Object{string(domainKind): model.String("https://" + sampleDomain)}
	runs := []emit.Block{expectFailure(testRun("refuses_a_url_as_the_domain", url), domainVariable)}
	if !m.createsSubject() {
		return runs
	}
	isCreated := countAssertion(m.byType[m.subject.Type], 1)
	run := testRun("creates_the_"+m.subject.Kind, model.Object{m.createName(): model.Bool(true)}, isCreated)
	if m.subject.Ready.Test != "" {
		run = expectFailure(run, emit.Compose("check._1", name(m.readyCheckName())))
		run.Comments = []string{"A new " + m.subject.Kind + " is not ready yet, so the check warns."}
	}
	return append(runs, run)
}
