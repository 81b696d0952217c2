package drift_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"pgregory.net/rapid"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// liveField is one scalar in the body of one object of the fixtures.
type liveField struct {
	object *discover.Object
	path   string
	value  gjson.Result
}

func (f liveField) String() string { return f.object.Type + " " + f.object.ID + " " + f.path }

func everyLiveField(t *testing.T) []liveField {
	t.Helper()
	request := survey.Request{Scope: discover.Scope{"account": {clitest.AccountID}, "all-zones": {"true"}}}
	for _, f := range clitest.LoadFixtures(t) {
		request.Types = append(request.Types, f.Type)
	}
	s := clitest.Must(
		survey.Take(
			t.Context(),
			&console.Console{Env: clitest.Serve(t, clitest.FixtureEstate(t)).Env, Quiet: true},
			request,
		),
	)
	defer s.Close()
	var all []liveField
	for _, object := range s.Inventory.Objects {
		all = append(all, fieldsUnder(liveField{object: object, value: gjson.Parse(object.Body)})...)
	}
	return all
}

func fieldsUnder(f liveField) (all []liveField) {
	if f.value.Type != gjson.JSON {
		return []liveField{f}
	}
	f.value.ForEach(func(key, value gjson.Result) bool {
		all = append(
			all,
			fieldsUnder(liveField{f.object, strings.TrimPrefix(f.path+"."+gjson.Escape(key.String()), "."), value})...)
		return true
	})
	return all
}

// another returns the field's body with another value of the same kind in it.
func (f liveField) another(number int, text string) string {
	var value any = text + f.value.Str
	switch {
	case f.value.IsBool():
		value = !f.value.Bool()
	case f.value.Type == gjson.Number:
		value = f.value.Int() + int64(number)
	}
	return clitest.Must(sjson.Set(f.object.Body, f.path, value))
}

func (f liveField) convert(body string) *mappings.Item {
	object, catalog := *f.object, clitest.CloudflareCatalog()
	object.Body = body
	return clitest.Must(catalog.Convert(&discover.Inventory{Objects: []*discover.Object{&object}}, mappings.Selection{Types: []*mappings.Type{catalog.Type(object.Type)}}))[0]
}

func attributeName(path model.Path) (name string) {
	for _, step := range path {
		if !step.IsIndex() {
			name += step.Name + "."
		}
	}
	return name
}

// touches reports whether a path is, encloses or is within one of the named attributes.
func touches(path model.Path, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return overlap(name, attributeName(path)) })
}

func overlap(a, b string) bool { return strings.HasPrefix(a, b) || strings.HasPrefix(b, a) }

func isConfigurable(typeName string, path model.Path) bool {
	name := attributeName(slices.DeleteFunc(slices.Clone(path), func(step model.Step) bool { return step.Key }))
	attribute := clitest.Must(clitest.CloudflareCatalog().Table.Resource(typeName)).Attributes[strings.TrimSuffix(name, ".")]
	return attribute != nil && (attribute.Required || attribute.Optional)
}

// rewritten returns the attributes that generate writes differently for two items
// because their own values differ. It is the oracle, and shares no code with the comparison.
func rewritten(before, after *mappings.Item) []string {
	values := differingLeaves(before.Values, after.Values)
	return slices.DeleteFunc(differingLeaves(before.Attributes, after.Attributes), func(name string) bool {
		return !slices.ContainsFunc(values, func(other string) bool { return overlap(name, other) })
	})
}

func differingLeaves(before, after model.Object) []string {
	type leaf struct {
		name  string
		value model.Value
	}
	balance := map[leaf]int{}
	for sign, object := range map[int]model.Object{1: before, -1: after} {
		model.MapLeaves(object, nil, func(at model.Path, v model.Value) model.Value {
			balance[leaf{attributeName(at), v}] += sign
			return v
		})
	}
	names := map[string]bool{}
	for l, count := range balance {
		if count != 0 {
			names[l.name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// checkOneEdit holds the comparison of two bodies of one object to the oracle. It returns whether a change was reported.
func checkOneEdit(f liveField, earlier, later string) (reported bool, err error) {
	before, after := f.convert(earlier), f.convert(later)
	if before.ImportID != after.ImportID {
		return false, nil // it is another object
	}
	comparison := clitest.Must(
		clitest.CloudflareCatalog().Compare(mappings.Expected{Attributes: before.Values, Observed: true}, after),
	)
	accounted, differing := slices.Clone(comparison.Unchecked), differingLeaves(before.Values, after.Values)
	for _, change := range comparison.Changes {
		accounted = append(accounted, change.Path)
		if !touches(change.Path, differing) || !isConfigurable(f.object.Type, change.Path) {
			return false, fmt.Errorf(
				"%s: %s is reported, but is computed or is not among %q",
				f,
				change.Path,
				differing,
			)
		}
	}
	// One field rewrites several attributes only if it says what kind of object this is.
	edited := rewritten(before, after)
	if len(edited) > 0 && !slices.ContainsFunc(accounted, func(path model.Path) bool { return touches(path, edited) }) {
		return false, fmt.Errorf("%s: the configuration differs in %q, which is not reported", f, edited)
	}
	// Where order means nothing, an element that is no longer like itself is removed, and another is added.
	if changes := comparison.Changes; len(differing) == 1 && len(changes) > 1 && !isReplacement(changes) {
		return false, fmt.Errorf("%s: one edit is reported as %+v", f, changes)
	}
	return len(comparison.Changes) > 0, nil
}

func isReplacement(changes []mappings.Change) bool {
	return len(changes) == 2 && changes[0].Edit == mappings.Removed && changes[1].Edit == mappings.Added
}

func TestDriftReportsExactlyTheOneAttributeThatChanged(t *testing.T) {
	t.Parallel()
	all := slices.DeleteFunc(everyLiveField(t), func(f liveField) bool { return f.value.Type == gjson.Null })
	reports := map[string]int{}
	for _, f := range all {
		reported, err := checkOneEdit(f, f.object.Body, f.another(1, "x"))
		if err != nil {
			t.Error(err)
		} else if reported {
			reports[f.object.Type]++
		}
	}
	for _, f := range clitest.LoadFixtures(t) {
		if reports[f.Type] == 0 && f.Written > 0 && slices.ContainsFunc(all, func(field liveField) bool {
			return field.object.Type == f.Type && hasMoreThanItsIdentity(field.convert(field.object.Body))
		}) {
			t.Errorf("no change to a %s was reported", f.Type)
		}
	}
	t.Logf("changed %d fields; %d types reported changes", len(all), len(reports))
	if t.Failed() {
		return
	}
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.SampledFrom(all).Draw(t, "field")
		body := f.another(
			rapid.IntRange(1, 1000).Draw(t, "number"),
			rapid.StringMatching(`[a-z][a-z0-9é<"$]{0,8}`).Draw(t, "text"),
		)
		if _, err := checkOneEdit(f, body, f.object.Body); err != nil {
			t.Fatal(err)
		}
	})
}

func hasMoreThanItsIdentity(item *mappings.Item) bool {
	return slices.ContainsFunc(item.Chosen().Keys(), func(name string) bool {
		text := item.Values.Text(name)
		return item.Values[name] != nil && (text == "" || !strings.Contains(item.ImportID, text))
	})
}
