package solve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/import-infra/import-infra/mappings/model"
)

// spell puts a solution on a line for each thing that it says.
func spell(s *Solution) string {
	if s.Err != nil {
		return "error " + s.Err.Error()
	}
	lines := []string{model.JSON(evaluate(s.Attributes))}
	for _, name := range s.Attributes.Keys() {
		if model.Holds[model.Call](s.Attributes[name]) {
			lines = append(lines, "jsonencode "+name)
		}
	}
	for _, ignored := range s.Ignored {
		lines = append(lines, "ignore "+ignored.Path.String())
	}
	for _, change := range s.Changes {
		lines = append(lines, fmt.Sprintf("change %s to %s", change.Path, model.JSON(change.To)))
	}
	return strings.Join(append(lines, s.Warnings...), "\n")
}

func refusing(message string, test func(model.Object) bool) func(model.Object) string {
	return func(arguments model.Object) string {
		if test(arguments) {
			return message
		}
		return ""
	}
}

func TestSolutions(t *testing.T) {
	for name, c := range map[string]struct {
		kind        *fakeType
		state, want string
	}{
		"a computed value stays, although it is quiet when absent": {
			&fakeType{attributes: []string{"encrypted bool optional computed", "arn string computed"}},
			`{"encrypted": true, "arn": "arn:1"}`,
			`{"encrypted":true}`,
		},
		"a default goes, and a zero that overrides one stays": {
			&fakeType{
				attributes: []string{"size number optional", "enabled bool optional", "note string optional"},
				defaults:   `{"size": 5, "enabled": true}`,
			},
			`{"size": 5, "enabled": false, "note": ""}`,
			`{"enabled":false}`,
		},
		"an empty block stays": {
			&fakeType{attributes: []string{"selector block"}},
			`{"selector": [{}]}`,
			`{"selector":[{}]}`,
		},
		"a default that the import leaves null is ignored by name": {
			&fakeType{attributes: []string{"wait bool optional"}, defaults: `{"wait": true}`},
			`{}`,
			"{}\nignore wait",
		},
		"of two sides of a conflict, the derived one goes without a warning": {
			&fakeType{
				attributes: []string{"zone string optional computed", "zone_id string optional computed"},
				refuse: refusing(`"zone": conflicts with zone_id`, func(a model.Object) bool {
					return a["zone"] != nil && a["zone_id"] != nil
				}),
			},
			`{"zone": "north-a", "zone_id": "n1"}`,
			`{"zone":"north-a"}`,
		},
		"a state that is no valid configuration is respelt": {
			&fakeType{
				attributes: []string{"url string required"},
				refuse: refusing("url needs a scheme", func(a model.Object) bool {
					return !strings.HasPrefix(a.Text("url"), "https://")
				}),
				normalise: func(_ string, v model.Value) model.Value {
					return model.String(strings.TrimPrefix(model.Text(v), "https://"))
				},
			},
			`{"url": "ci.example.com"}`,
			`{"url":"https://ci.example.com"}`,
		},
		"a value is not given up to quieten a plan": {
			&fakeType{
				attributes: []string{"size number optional"},
				normalise:  func(string, model.Value) model.Value { return model.Int(8) },
			},
			`{"size": 7}`,
			"{\"size\":7}\nchange size to 8\na rebuild would have another value of size",
		},
		"a required value that is not read back has a stand-in": {
			&fakeType{attributes: []string{"password string required sensitive"}},
			`{}`,
			"{\"password\":\"not-the-real-value\"}\nignore password\n" +
				"a rebuild would lack password, which the provider needs and does not read back",
		},
		"a zero that satisfies a choice is named": {
			&fakeType{
				attributes: []string{"filename string optional", "image_uri string optional"},
				refuse: refusing("one of `filename,image_uri` must be specified", func(a model.Object) bool {
					return a["filename"] == nil && a["image_uri"] == nil
				}),
			},
			`{"image_uri": ""}`,
			"{\"image_uri\":\"\"}\n" +
				"a rebuild would lack one of filename, image_uri: the provider reads none of them back",
		},
		"content that is not read back is named": {
			&fakeType{attributes: []string{"content string optional", "source string optional"}},
			`{}`,
			"{}\nif it was made from content, source, the import did not read that, and a rebuild would lack it",
		},
		"JSON is encoded only where that gives the same": {
			&fakeType{attributes: []string{"tight string optional", "spaced string optional"}},
			`{"tight": "{\"a\":1}", "spaced": "{ \"a\": 1 }"}`,
			`{"spaced":"{ \"a\": 1 }","tight":"{\"a\":1}"}` + "\njsonencode tight",
		},
		"a plan to create that fails costs only the minimising": {
			&fakeType{
				attributes: []string{"size number optional"}, defaults: `{"size": 5}`,
				createError: context.DeadlineExceeded,
			},
			`{"size": 5}`,
			"{\"size\":5}\nthe provider did not finish a plan to create it, so its defaults are written too, " +
				"and what a rebuild would lack is not known",
		},
		"a known misreading is named": {
			&fakeType{name: "kubernetes_pod_v1", attributes: []string{"enable_service_links bool optional"}},
			`{"enable_service_links": false}`,
			"{}\nthe provider may have misread enable_service_links: it reads an unset value as false or 0, " +
				"which is not the default, and the next update would set that. Check the live object",
		},
		"nothing valid is an error with the provider's message": {
			&fakeType{
				attributes: []string{"name string required"},
				refuse:     refusing("name is too long", func(model.Object) bool { return true }),
			},
			`{"name": "a"}`,
			"error no configuration of it is valid: name is too long",
		},
	} {
		t.Run(name, func(t *testing.T) {
			solution := solveAlone(t.Context(), c.kind.object(c.state))
			if diff := cmp.Diff(c.want, spell(solution)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func queues() *fakeType {
	return &fakeType{
		attributes: []string{
			"name string required", "delay number optional", "class string optional", "wait bool optional",
		},
		defaults: `{"delay": 30, "class": "standard", "wait": true}`,
	}
}

func TestReuseGivesWhatSolvingEachAloneDoesInThreeCalls(t *testing.T) {
	kind := queues()
	var objects []Object
	for i := range 40 {
		const state = `{"name": "q%d", "delay": %d, "class": %q}`
		objects = append(objects, kind.object(fmt.Sprintf(state, i, 30+i%3, []string{"fifo", "standard"}[i%2])))
	}
	solveAlone(t.Context(), objects[0])
	first := kind.calls.Swap(0)
	together := All(t.Context(), slices.Values(objects), 4, func() {})
	if calls := kind.calls.Load(); calls != first+3*39 {
		t.Errorf("%d calls, where the first object takes %d", calls, first)
	}
	for i, object := range objects {
		alone := solveAlone(t.Context(), object)
		if diff := cmp.Diff(spell(alone), spell(together[i])); diff != "" {
			t.Errorf("object %d (-alone +together):\n%s", i, diff)
		}
	}
}

func TestAnInterruptedSolutionIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := solveAlone(ctx, queues().object(`{"name": "q"}`)).Err; !errors.Is(err, ctx.Err()) {
		t.Errorf("got %v", err)
	}
}

func TestAnObjectIsSolvedBeforeTheNextHasCome(t *testing.T) {
	solved := make(chan struct{}, 2)
	objects := func(yield func(Object) bool) {
		for _, state := range []string{`{"name": "first"}`, `{"name": "second"}`} {
			yield(queues().object(state))
			<-solved
		}
	}
	solutions := All(t.Context(), objects, 1, func() { solved <- struct{}{} })
	if len(solutions) != 2 || solutions[0].Err != nil || solutions[1].Err != nil {
		t.Errorf("got %+v, want two solutions", solutions)
	}
}

func solveAlone(ctx context.Context, object Object) *Solution {
	return All(ctx, slices.Values([]Object{object}), 1, func() {})[0]
}
