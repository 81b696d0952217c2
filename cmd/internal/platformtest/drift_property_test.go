package platformtest_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/import-infra/import-infra/cmd/internal/clitest"
	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/report/console"
	"github.com/import-infra/import-infra/cmd/internal/survey"
	"github.com/import-infra/import-infra/cmd/internal/tf/run"
	"github.com/import-infra/import-infra/cmd/internal/workspace"
	"github.com/import-infra/import-infra/discover"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// Each field of each object is changed in turn. The oracle is generate: an attribute that it would
// write differently has changed. It shares no code with the comparison.
func TestAChangeToAnyAttributeIsReportedOrListedAsNotChecked(t *testing.T) {
	t.Parallel()
	take := func(t *testing.T, env console.Env, request survey.Request) *survey.Survey {
		t.Helper()
		s := clitest.Must(survey.Take(t.Context(), &console.Console{Env: env, Quiet: true}, request))
		t.Cleanup(s.Close)
		return s
	}
	t.Run("cloudflare", func(t *testing.T) {
		changeEveryField(t, clitest.FixtureSurvey(t, clitest.Serve(t, clitest.FixtureEstate(t))))
	})
	t.Run("docker", func(t *testing.T) {
		changeEveryField(t, take(t, serveDocker(t).env, survey.Request{Platform: "docker"}))
	})
	t.Run("docker engine", func(t *testing.T) {
		engine := startDocker(t)
		engine.populate(t)
		changeEveryField(t, take(t, engine.env, survey.Request{Platform: "docker"}))
	})
	t.Run("ovirt", func(t *testing.T) {
		request := survey.Request{Platform: "ovirt", Filter: survey.Filter{Types: []string{"*", "vm_start"}}}
		changeEveryField(t, take(t, clitest.StartOvirt(t).Env, request))
	})
	t.Run("aws", func(t *testing.T) {
		request := survey.Request{Platform: "aws", Scope: discover.Scope{"region": {"eu-west-1", "us-east-1"}}}
		changeEveryField(t, take(t, seededMoto(t).env, request))
	})
}

func changeEveryField(t *testing.T, s *survey.Survey) {
	t.Helper()
	var fields, attributes int
	for _, object := range s.Inventory.Objects {
		one := objectAlone{s, object}
		before := one.item(object.Body)
		if before.Skipped() {
			continue
		}
		baselines := one.baselines(before)
		for path, body := range editsOf(object.Body) {
			fields++
			after := one.item(body)
			if differingLeaves(withWatched(before), withWatched(after)) == nil {
				continue
			}
			attributes += min(len(rewritten(before, after, true)), 1)
			for name, baseline := range baselines {
				edited := rewritten(before, after, baseline.Snapshot != nil || baseline.Locks != nil)
				if fault := faultOf(one.check(baseline, body), before, after, edited); fault != "" {
					t.Errorf("%s %s, %s, against %s: %s", object.Type, object.ID, path, name, fault)
				}
			}
		}
	}
	t.Logf("changed %d fields, %d of them in what is written or watched", fields, attributes)
	if attributes == 0 {
		t.Error("no change reached an attribute")
	}
}

// editsOf returns, by its path, a body with another value of the same kind in each of its scalars.
func editsOf(body string) map[string]string {
	edits := map[string]string{}
	var visit func(path string, node gjson.Result)
	visit = func(path string, node gjson.Result) {
		switch {
		case node.Type == gjson.JSON:
			node.ForEach(func(key, member gjson.Result) bool {
				visit(strings.TrimPrefix(path+"."+gjson.Escape(key.String()), "."), member)
				return true
			})
		case node.IsBool():
			edits[path] = clitest.Must(sjson.Set(body, path, !node.Bool()))
		case node.Type == gjson.Number:
			edits[path] = clitest.Must(sjson.Set(body, path, 2*node.Int()+1))
		case node.Type == gjson.String && node.Str == strconv.FormatInt(node.Int(), 10):
			edits[path] = withNumber(body, path, node.Int())
		case node.Type == gjson.String:
			edits[path] = clitest.Must(sjson.Set(body, path, "x"+node.Str))
		}
	}
	visit("", gjson.Parse(body))
	return edits
}

// withNumber changes a number that is spelt as text. Docker gives a port of the host both as
// it was asked for and as it is bound, so that changes in each place.
func withNumber(body, path string, old int64) string {
	text := strconv.FormatInt(2*old+1, 10)
	if strings.HasSuffix(path, ".HostPort") {
		return strings.ReplaceAll(body, fmt.Sprintf(`"HostPort":"%d"`, old), `"HostPort":"`+text+`"`)
	}
	return clitest.Must(sjson.Set(body, path, text))
}

// objectAlone is one object of a survey, as if there were no other.
type objectAlone struct {
	whole  *survey.Survey
	object *discover.Object
}

func (o objectAlone) survey(body string) *survey.Survey {
	object := *o.object
	object.Body = body
	s := *o.whole
	s.Detach()
	s.Selection = mappings.Selection{Types: []*mappings.Type{s.Catalog.Type(object.Type)}}
	s.Inventory = &discover.Inventory{
		Scope:   s.Inventory.Scope,
		Roots:   s.Inventory.Roots,
		Whole:   []discover.Listing{{Type: object.Type, Root: object.Root.ID}},
		Objects: []*discover.Object{&object},
	}
	return &s
}

func (o objectAlone) item(body string) *mappings.Item {
	return clitest.Must(o.survey(body).Items(nil))[0]
}

func (o objectAlone) check(baseline *drift.Baseline, body string) *drift.Report {
	check := drift.Check{Survey: o.survey(body), Baseline: baseline}
	return clitest.Must(check.Run()).Report
}

// baselines returns the three ways in which the object may have been recorded.
func (o objectAlone) baselines(item *mappings.Item) map[string]*drift.Baseline {
	snapshot := o.survey(o.object.Body).Inventory
	if err := o.whole.Catalog.Redact(snapshot); err != nil {
		panic(err)
	}
	state := func(attributes model.Object) []drift.Resource {
		return []drift.Resource{{Instance: run.Instance{Type: item.Type.Name, Attributes: attributes}}}
	}
	imported := maps.Clone(item.Values)
	for name := range imported {
		if _, isPlace := item.Type.Set[name]; item.IsNotReadBack(name) && !isPlace {
			imported[name] = nil
		}
	}
	lock := &workspace.Lock{Objects: []workspace.Entry{workspace.NewEntry(item)}}
	return map[string]*drift.Baseline{
		"a snapshot":                   {Snapshot: snapshot},
		"a state that created it":      {Resources: state(item.Values)},
		"an import, and its lock file": {Resources: state(imported), Locks: []*workspace.Lock{lock}},
	}
}

// faultOf says how a report fails to account for the edited attributes, or reports others, or returns "".
func faultOf(report *drift.Report, before, after *mappings.Item, edited []string) string {
	var accounted []string
	for _, tally := range report.NotCompared {
		accounted = append(accounted, tally.Attribute+".")
	}
	differing := append(differingLeaves(before.Values, after.Values), differingLeaves(before.Watched, after.Watched)...)
	for _, f := range report.Findings {
		if f.Status != drift.Changed {
			return "" // it has become another object
		}
		for _, change := range f.Changes {
			name := change.Exact.Path.Dotted() + "."
			if !overlapsAny(name, differing) {
				return fmt.Sprintf("%s is reported, and only %q differ", change.Path, differing)
			}
			accounted = append(accounted, name)
		}
	}
	// One field rewrites several attributes only if it says what kind of object this is.
	if len(edited) > 0 && !slices.ContainsFunc(accounted, func(name string) bool { return overlapsAny(name, edited) }) {
		return fmt.Sprintf("%q changed, which is neither reported nor listed", edited)
	}
	return ""
}

// withWatched returns an item's values with those that it watches.
func withWatched(item *mappings.Item) model.Object {
	all := maps.Clone(item.Values)
	maps.Copy(all, item.Watched)
	return all
}

// rewritten names what is watched and differs, and the attributes that generate
// writes differently for two items because their own values differ. Where the baseline has no record
// of what is watched, such a value that is gone has left no trace on either side, and does not count.
func rewritten(before, after *mappings.Item, hasRecord bool) []string {
	values := differingLeaves(before.Values, after.Values)
	written := slices.DeleteFunc(differingLeaves(before.Attributes, after.Attributes), func(name string) bool {
		return !overlapsAny(name, values)
	})
	watched := slices.DeleteFunc(differingLeaves(before.Watched, after.Watched), func(name string) bool {
		return !hasRecord && !slices.Contains(differingLeaves(nil, after.Watched), name)
	})
	return append(written, watched...)
}

// differingLeaves returns dotted names, each with a dot at its end.
func differingLeaves(before, after model.Object) []string {
	type leaf struct {
		name  string
		value model.Value
	}
	balance := map[leaf]int{}
	for sign, object := range map[int]model.Object{1: before, -1: after} {
		model.MapLeaves(object, nil, func(at model.Path, v model.Value) model.Value {
			balance[leaf{at.Dotted() + ".", v}] += sign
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

// overlapsAny reports whether a name is, encloses or is within one of some others.
func overlapsAny(name string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		return strings.HasPrefix(name, other) || strings.HasPrefix(other, name)
	})
}
