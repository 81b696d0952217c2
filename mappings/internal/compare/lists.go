package compare

import (
	"cmp"
	"slices"

	"github.com/import-infra/import-infra/mappings/internal/fields"
	"github.com/import-infra/import-infra/mappings/internal/parallel"
	"github.com/import-infra/import-infra/mappings/model"
	"github.com/import-infra/import-infra/mappings/schema"
)

const (
	unpaired = -1
	// likeEnough is the share of attributes on which two elements must agree to be one that changed.
	likeEnough = 0.5
	// mostTrials bounds the search for likeness, which tries every pair that is left.
	mostTrials = 250_000
)

// pairing works out which element of a live list is which of the expected one.
type pairing struct {
	want, got model.List
	// partner holds the live position of each expected element.
	partner []int
	taken   []bool
	// identity returns what identifies an element, or "" if nothing does.
	identity func(model.Value) string
}

func (c *comparer) elements(want, got model.List, f *fields.Field, t schema.Type, at position) {
	element := elementType(t)
	if c.exact {
		for i := range max(len(want), len(got)) {
			step := model.Path{}.Index(i)
			c.value(step.In(want), step.In(got), f, element, at.index(i, i))
		}
		return
	}
	at.InSet = at.InSet || fields.IsSet(t)
	ordered := !fields.IsSet(t) && !slices.Contains(c.live.Unordered, f.Path)
	p := c.pair(want, got, f, t, at)
	if ordered {
		p.byPosition(f)
	}
	inOrder := longestIncreasing(p.partner)
	for i, j := range p.partner {
		if j == unpaired {
			c.report(Removed, want[i], nil, f, element, c.enter(at.index(i, i), want[i], f))
			continue
		}
		moved := ordered && !inOrder[i]
		if f.Bulk && !moved && equalButForNulls(want[i], got[j]) {
			continue
		}
		inner := c.enter(at.index(i, j), want[i], f)
		if moved {
			c.report(Moved, want[i], got[j], f, element, inner)
		}
		c.value(want[i], got[j], f, element, inner)
	}
	for j, taken := range p.taken {
		if !taken {
			c.report(Added, nil, got[j], f, element, c.enter(at.index(j, j), got[j], f))
		}
	}
}

// equalButForNulls finds at little cost the elements that have not changed, which are nearly all.
func equalButForNulls(want, got model.Value) bool {
	a, isObject := want.(model.Object)
	b, areObjects := got.(model.Object)
	if !isObject || !areObjects {
		return model.Equal(want, got)
	}
	for name, member := range a {
		if !equalButForNulls(member, b[name]) {
			return false
		}
	}
	for name, member := range b {
		if member != nil && a[name] == nil {
			return false
		}
	}
	return true
}

// enter notes what a person would call the element at a position.
func (c *comparer) enter(at position, element model.Value, f *fields.Field) position {
	object, _ := element.(model.Object)
	for _, name := range []string{"name", "description", "ref"} {
		child := f.Children.Named(name)
		if child != nil && object.Text(name) != "" && !c.isSecret(object[name], at.attribute(child)) {
			at.element = object.Text(name)
			break
		}
	}
	return at
}

func (c *comparer) pair(want, got model.List, f *fields.Field, t schema.Type, at position) *pairing {
	p := &pairing{want: want, got: got, taken: make([]bool, len(got))}
	p.partner = slices.Repeat([]int{unpaired}, len(want))
	p.identity = func(v model.Value) string { return IdentityOf(v, c.live.ElementKeys[f.Path]) }
	for _, name := range []string{"ref", "id"} {
		if !f.Bulk || f.Children.Named(name) != nil { // a pass over a bulk list is not worth a name that it lacks
			p.byKey(func(v model.Value) string { return memberText(v, name) })
		}
	}
	p.byKey(p.identity)
	p.byKey(model.JSON)
	p.byKey(func(v model.Value) string {
		if shown := c.shown(v, f, elementType(t), at); !model.Holds[model.Variable](shown) {
			return model.JSON(shown)
		}
		return ""
	})
	p.byLikeness(func(i, j int) float64 { return c.likeness(want[i], got[j], f, elementType(t), at.index(i, j)) })
	return p
}

// IdentityOf spells the values of an element's dotted keys. It is "" if the element has none of them.
func IdentityOf(element model.Value, keys []string) string {
	identity := ""
	for _, key := range keys {
		if text := memberText(element, key); text != "" {
			identity += key + "=" + PlainAddress(text) + "\n"
		}
	}
	return identity
}

// mayJoin reports whether two elements that are left over may be one that changed.
func (p *pairing) mayJoin(i, j int) bool {
	return p.identity(p.want[i]) == "" || p.identity(p.got[j]) == ""
}

func memberText(v model.Value, name string) string {
	object, _ := v.(model.Object)
	return object.Text(name)
}

func (p *pairing) join(i, j int) {
	p.partner[i] = j
	p.taken[j] = true
}

// remaining returns the positions on each side that have no partner yet.
func (p *pairing) remaining() (want, got []int) {
	want = make([]int, 0, len(p.want))
	got = make([]int, 0, len(p.got))
	for i, j := range p.partner {
		if j == unpaired {
			want = append(want, i)
		}
	}
	for j, taken := range p.taken {
		if !taken {
			got = append(got, j)
		}
	}
	return want, got
}

// byKey pairs elements with the same key, in order. The empty key pairs none. key must be safe for concurrent use.
func (p *pairing) byKey(key func(model.Value) string) {
	want, got := p.remaining()
	gotKeys := parallel.Map(got, func(_, j int) string { return key(p.got[j]) })
	if !slices.ContainsFunc(gotKeys, func(text string) bool { return text != "" }) {
		return
	}
	// first leads to the first live element that waits with a key, and next from each to the one after it.
	first := make(map[string]int, len(got))
	next := make([]int, len(p.got))
	for n, j := range slices.Backward(got) {
		later, isWaiting := first[gotKeys[n]]
		if !isWaiting {
			later = unpaired
		}
		next[j] = later
		first[gotKeys[n]] = j
	}
	for n, text := range parallel.Map(want, func(_, i int) string { return key(p.want[i]) }) {
		if j, isKnown := first[text]; text != "" && isKnown && j != unpaired {
			p.join(want[n], j)
			first[text] = next[j]
		}
	}
}

// byLikeness pairs the most alike first, and of those the nearest.
func (p *pairing) byLikeness(likeness func(i, j int) float64) {
	type candidate struct {
		i, j  int
		score float64
	}
	want, got := p.remaining()
	var candidates []candidate
	for n, i := range want {
		tried := got
		if len(want)*len(got) > mostTrials {
			tried = got[min(n, len(got)):min(n+1, len(got))]
		}
		for _, j := range tried {
			if !p.mayJoin(i, j) {
				continue
			}
			if score := likeness(i, j); score >= likeEnough {
				candidates = append(candidates, candidate{i, j, score})
			}
		}
	}
	distance := func(c candidate) int { return max(c.i-c.j, c.j-c.i) }
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(distance(a), distance(b)))
	})
	for _, c := range candidates {
		if p.partner[c.i] == unpaired && !p.taken[c.j] {
			p.join(c.i, c.j)
		}
	}
}

// byPosition pairs what stands at the same place, unless ids say that they are two things.
func (p *pairing) byPosition(f *fields.Field) {
	want, _ := p.remaining()
	for _, i := range want {
		if i < len(p.got) && !p.taken[i] && p.mayJoin(i, i) && !haveOtherIDs(f, p.want[i], p.got[i]) {
			p.join(i, i)
		}
	}
}

// haveOtherIDs reports whether the API has given two of the field's elements different ids.
func haveOtherIDs(f *fields.Field, want, got model.Value) bool {
	id := f.Children.Named("id")
	a, b := memberText(want, "id"), memberText(got, "id")
	return id != nil && id.Computed && a != "" && b != "" && a != b
}

// likeness is 1 for elements that mean the same, and else the share of their attributes that do.
func (c *comparer) likeness(want, got model.Value, f *fields.Field, t schema.Type, at position) float64 {
	trial := *c
	trial.Result = Result{}
	trial.value(want, got, f, t, at)
	if len(trial.Changes) == 0 {
		return 1
	}
	differing := map[string]bool{}
	for _, change := range trial.Changes {
		if len(change.Path) == len(at.Path) {
			return 0
		}
		differing[change.Path[len(at.Path)].Name] = true
	}
	shown, _ := c.shown(want, f, t, at).(model.Object)
	agreeing := len(slices.DeleteFunc(shown.Keys(), func(name string) bool { return differing[name] }))
	if haveOtherIDs(f, want, got) {
		differing["id"] = true
	}
	return float64(agreeing) / float64(agreeing+len(differing))
}

// longestIncreasing marks a longest run of partners that are in order: the rest have moved.
func longestIncreasing(partner []int) []bool {
	var ends []int // ends[n] is where the best run of length n+1 ends
	before := make([]int, len(partner))
	for i, j := range partner {
		if j == unpaired {
			continue
		}
		n, _ := slices.BinarySearchFunc(ends, j, func(end, j int) int { return cmp.Compare(partner[end], j) })
		before[i] = unpaired
		if n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	inOrder := make([]bool, len(partner))
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i != unpaired; i = before[i] {
			inOrder[i] = true
		}
	}
	return inOrder
}
