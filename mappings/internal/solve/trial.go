package solve

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/import-infra/import-infra/mappings/model"
)

// trial is one configuration, and what the provider says of it.
type trial struct {
	settings settings
	// errors come from the plan if the configuration is valid, and else from its validation.
	errors []Diagnostic
	valid  bool
	// quiet says that the planned state equals the prior one.
	quiet   bool
	legacy  bool
	replace []model.Path
	// changes and echoes are the fields that differ. One change makes a provider report
	// others that are not real: computed values go unknown, and in SDKv2 nulls turn to zeros.
	changes, echoes []difference
}

// difference is a field, and what a plan has in place of its value.
type difference struct {
	field   *field
	planned model.Value
}

// try validates and plans a configuration.
func (s *solver) try(ctx context.Context, all settings) (*trial, error) {
	ctx, cancel := s.limited(ctx)
	defer cancel()
	t := &trial{settings: all}
	arguments := s.tree.arguments(all)
	var err error
	t.errors, err = s.object.Validate(ctx, arguments)
	if err != nil || len(t.errors) > 0 {
		sortDiagnostics(t.errors)
		return t, err
	}
	t.valid = true
	var ignored []model.Path
	for _, f := range s.tree.ignored(all) {
		ignored = append(ignored, f.path)
	}
	plan, err := s.object.Plan(ctx, arguments, ignored)
	t.errors = plan.Errors
	if err != nil || len(t.errors) > 0 {
		sortDiagnostics(t.errors)
		return t, err
	}
	t.legacy = plan.Legacy
	t.replace = plan.Replace
	t.quiet = plan.State.RawEquals(s.object.State())
	if !t.quiet {
		t.sort(s.tree.differences(model.FromCty(plan.State)))
	}
	return t, nil
}

// sortDiagnostics makes the search independent of the order in which a provider walks its maps.
func sortDiagnostics(all []Diagnostic) {
	slices.SortFunc(all, func(a, b Diagnostic) int { return strings.Compare(a.String(), b.String()) })
}

func (t *trial) sort(differences []difference) {
	for _, d := range differences {
		unknown := d.planned == model.Value(model.Unknown)
		if unknown || (t.legacy && alike(d.field.value, d.planned, true)) {
			t.echoes = append(t.echoes, d)
		} else {
			t.changes = append(t.changes, d)
		}
	}
}

// compare orders trials from the best to the worst.
func (t *trial) compare(other *trial) int {
	return cmp.Or(
		cmp.Compare(rank(!t.valid), rank(!other.valid)),
		cmp.Compare(len(t.errors), len(other.errors)),
		cmp.Compare(rank(!t.quiet), rank(!other.quiet)),
		cmp.Compare(rank(len(t.replace) > 0), rank(len(other.replace) > 0)),
		cmp.Compare(len(t.changes), len(other.changes)),
		cmp.Compare(len(t.echoes), len(other.echoes)),
	)
}

func rank(worse bool) int {
	if worse {
		return 1
	}
	return 0
}

// asGoodAs reports whether a trial can take the place of a valid one. Echoes do not count.
func (t *trial) asGoodAs(other *trial) bool {
	return len(t.errors) == 0 && (t.quiet || !other.quiet) &&
		len(t.changes) <= len(other.changes) && len(t.replace) <= len(other.replace)
}

func (t *trial) replaces(f *field) bool { return slices.ContainsFunc(t.replace, f.path.Overlaps) }

// shown returns the differences that are worth naming.
func (t *trial) shown() []difference {
	if len(t.changes) == 0 {
		return t.echoes
	}
	shown := slices.Clone(t.changes)
	for _, d := range t.echoes {
		if t.replaces(d.field) && d.field.configurable() {
			shown = append(shown, d)
		}
	}
	return shown
}

// differences returns the innermost fields in which a planned state differs from the tree's.
func (t *tree) differences(planned model.Value) []difference {
	var found []difference
	visit(t.top, planned, func(f *field, v model.Value, entered bool) {
		if !entered && !model.Equal(f.value, v) {
			found = append(found, difference{f, v})
		}
	})
	return found
}

// valuesIn returns what a planned state has for each field that it has a place for.
func (t *tree) valuesIn(planned model.Value) map[*field]model.Value {
	values := map[*field]model.Value{}
	visit(t.top, planned, func(f *field, v model.Value, _ bool) { values[f] = v })
	return values
}

// visit calls see for each field with its counterpart in another state. It enters
// a field whose elements can be paired with the counterpart's.
func visit(fields []*field, other model.Value, see func(f *field, v model.Value, entered bool)) {
	values, _ := other.(model.Object)
	for _, f := range fields {
		paired := f.pair(values[f.name])
		see(f, values[f.name], paired != nil)
		for i, counterpart := range paired {
			visit(f.elements[i].fields, counterpart, see)
		}
	}
}

// pair returns the counterpart in v of each of the field's elements, or nil if some have none.
func (f *field) pair(v model.Value) model.List {
	var paired model.List
	switch v := v.(type) {
	case model.List:
		paired = v
	case model.Object:
		if f.single() {
			paired = model.List{v}
		} else if len(v) == len(f.elements) {
			for _, e := range f.elements {
				paired = append(paired, v[e.key])
			}
		}
	}
	if len(paired) == 0 || len(paired) != len(f.elements) {
		return nil
	}
	for i, counterpart := range paired {
		if _, isObject := counterpart.(model.Object); !isObject || f.elements[i].null {
			return nil
		}
	}
	if f.nesting == tfjson.SchemaNestingModeSet {
		return f.pairSet(slices.Clone(paired))
	}
	return paired
}

// pairSet gives each element the unused one that agrees with it in most.
func (f *field) pairSet(unused model.List) model.List {
	var paired model.List
	for _, e := range f.elements {
		best, most := 0, -1
		for i, candidate := range unused {
			if agreed := e.agreement(candidate); agreed > most {
				best, most = i, agreed
			}
		}
		paired = append(paired, unused[best])
		unused = slices.Delete(unused, best, best+1)
	}
	return paired
}

func (e element) agreement(other model.Value) int {
	count := 0
	visit(e.fields, other, func(f *field, v model.Value, entered bool) {
		if !entered && !f.zero() && model.Equal(f.value, v) {
			count++
		}
	})
	return count
}

// alike reports whether two values say the same. For a legacy provider, null says the same as a zero.
// Lists are compared in any order, as a set's depends on the very values that may differ.
func alike(a, b model.Value, legacy bool) bool {
	if legacy && (a == nil || b == nil) {
		return (&field{value: a}).zero() && (&field{value: b}).zero()
	}
	switch a := a.(type) {
	case model.Object:
		b, ok := b.(model.Object)
		return ok && len(a) == len(b) && !slices.ContainsFunc(a.Keys(), func(key string) bool {
			_, has := b[key]
			return !has || !alike(a[key], b[key], legacy)
		})
	case model.List:
		b, ok := b.(model.List)
		return ok && alikeElements(a, slices.Clone(b), legacy)
	}
	return model.Equal(a, b)
}

func alikeElements(a, unused model.List, legacy bool) bool {
	for _, item := range a {
		i := slices.IndexFunc(unused, func(other model.Value) bool { return alike(item, other, legacy) })
		if i < 0 {
			return false
		}
		unused = slices.Delete(unused, i, i+1)
	}
	return len(unused) == 0
}
