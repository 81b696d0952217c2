package run

import "testing"

const (
	savedSeed = `{"version":4,"resources":[{"module":"module.m[\"k\"]","mode":"managed","type":"t","name":"a",
"instances":[{"index_key":0,"attributes":{"id":"1","n":1.5e3,"l":[{"s":"x"},null]},"sensitive_attributes":
[[{"type":"get_attr","value":"l"},{"type":"index","value":{"value":0,"type":"number"}}]]},
{"index_key":"k","deposed":"d","attributes_flat":{"id":"2"}}]},{"mode":"data","type":"t","name":"b","instances":[]}]}`
	shownValuesSeed = `{"root_module":{"child_modules":[{"address":"module.m","resources":[{"address":"module.m.t.a[0]",
"mode":"managed","type":"t","name":"a","index":0,"values":{"id":"1","l":[1]},"sensitive_values":{"l":[true]}}]}]}}`
	planSeed = `{"format_version":"1.2","planned_values":{},"variables":{"v":{"value":[1]}},"resource_changes":[
{"address":"t.a","mode":"managed","type":"t","name":"a","change":{"actions":["delete","create"],"before":{"id":"1"},
"after":null,"after_unknown":{"id":true},"before_sensitive":false,"importing":{"id":"1"}}}],
"resource_drift":[{"mode":"managed","change":{"actions":[]}}],"prior_state":{"values":` + shownValuesSeed + `}}`
	eventsSeed = `{"type":"refresh_complete","hook":{"resource":{"addr":"t.a[0]"}}}
{"type":"diagnostic","diagnostic":{"severity":"error","summary":"s","range":{"filename":"a.tf","start":{"line":1}},` +
		`"snippet":{"values":[{"traversal":"each.value.ttl","statement":"is 9"}]}}}
`
)

// A state is refused with a reason, or gives instances that the evaluator can take.
func FuzzState(f *testing.F) {
	f.Add([]byte(savedSeed))
	f.Add([]byte(`{"format_version":"1.0","values":` + shownValuesSeed + `}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		state, err := ParseWholeState(text)
		if err != nil && len(state.Managed()) > 0 {
			t.Errorf("a state that is refused with %q still has objects", err)
		}
		Values(state)
	})
}

// A plan is refused, or only a change that does nothing passes for one.
func FuzzPlan(f *testing.F) {
	f.Add([]byte(planSeed))
	f.Fuzz(func(t *testing.T, text []byte) {
		plan, err := ParsePlan(text)
		if err != nil {
			return
		}
		for _, change := range append(plan.Changes, plan.Drift...) {
			if change.Action() == "no-op" && !change.Change.Actions.NoOp() {
				t.Errorf("%v passes for no change", change.Change.Actions)
			}
		}
		Values(plan.Prior)
	})
}

// The events of a plan give the same count wherever the stream is cut, and errors that can be described.
func FuzzEvents(f *testing.F) {
	f.Add([]byte(eventsSeed), uint(20))
	f.Fuzz(func(t *testing.T, text []byte, cut uint) {
		countIn := func(pieces ...[]byte) (count int) {
			events := &planEvents{report: func() { count++ }, seen: map[string]bool{}}
			for _, piece := range pieces {
				_, _ = events.Write(piece) // it does not fail
			}
			return count
		}
		cut = min(cut, uint(len(text)))
		if whole, inTwo := countIn(text), countIn(text[:cut], text[cut:]); whole != inTwo {
			t.Errorf("%d objects, but %d when cut at %d", whole, inTwo, cut)
		}
		for _, diagnostic := range ErrorsIn(text) {
			diagnostic.Place()
			diagnostic.EachValue()
		}
	})
}
