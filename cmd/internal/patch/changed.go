package patch

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/tf/addrs"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// object is an instance whose live values have changed. It has several tasks if it manages several objects.
type object struct {
	*run
	address  addrs.Address
	resource *drift.Resource
	tasks    []*task
	// whys holds the reason that the search gave for each difference that it did not settle, by its id.
	whys map[string]reason
	// seen holds the comparison in each of the last two readings that it was asked about.
	seen [2]*comparison
}

// comparison is how an object's code stands to what is live.
type comparison struct {
	reading *reading
	// instance is nil if the code does not declare the object.
	instance    *config.Instance
	code        model.Object
	differences []*difference
}

// difference is the changes that one edit would settle.
type difference struct {
	task *task
	// id names the difference in any reading.
	id string
	// path leads to the value in the code, and live to that in the live object.
	path, live model.Path
	// changes are in the code's terms. drifted are those of them that the platform made, and no rule ignores.
	changes, drifted []mappings.Change
	wanted           model.Value
	// steps, if there are any, rearrange the list at path, in place of giving it the wanted value.
	steps []step
	// objection says why it must be left alone whatever is written there.
	objection string
	// zone is the part of the code that an edit may change.
	zone model.Path
	// takesBlocks says that the list at path is an attribute that may be written as blocks. Written with "=", each
	// of its objects needs every member. With neither form, the resource leaves the list to others.
	takesBlocks bool
	// isKept marks what the code must go on saying, although it is no drift.
	isKept bool
	// outer, if set, gives what is wanted at the first steps of path.
	outer func(length int) (model.Value, bool)
}

// step adds, removes or moves one element. from counts in the code, and to in the list as it is to be.
type step struct {
	edit     mappings.Edit
	from, to int
	value    model.Value
}

func (d *difference) isDrift() bool { return len(d.drifted) > 0 }

// differenceSet gathers changes by the edit that would settle them.
type differenceSet struct {
	all  []*difference
	byID map[string]*difference
}

// add returns the difference that already has a new one's id, or else the new one.
func (set *differenceSet) add(d *difference) *difference {
	d.id = d.task.ID + " " + d.id
	if set.byID == nil {
		set.byID = map[string]*difference{}
	}
	if set.byID[d.id] == nil {
		set.byID[d.id] = d
		set.all = append(set.all, d)
	}
	return set.byID[d.id]
}

func (d *difference) note(change mappings.Change, isDrift bool) {
	d.changes = append(d.changes, change)
	if isDrift {
		d.drifted = append(d.drifted, change)
	}
}

func (o *object) compare(in *reading) *comparison {
	for _, known := range o.seen {
		if known != nil && known.reading == in {
			return known
		}
	}
	if in.tried != nil && len(o.compare(in.tried).differences) == 0 {
		return o.compare(in.tried) // there is nothing to propose, so origins are not worth an evaluation
	}
	c := &comparison{reading: in, instance: in.root.Instance(o.address)}
	if c.instance != nil {
		c.code = codeOf(c.instance)
		set := &differenceSet{}
		for _, t := range o.tasks {
			if t.source().Translated {
				o.compareTranslated(set, t, c)
			} else {
				o.compareWhole(set, t, c)
			}
			o.compareMembers(set, t, c)
		}
		c.differences = set.all
	}
	// The reading that a pass starts from stays, while its trials come and go.
	if in == o.code {
		o.seen = [2]*comparison{c}
	} else {
		o.seen[1] = c
	}
	return c
}

// source returns the finding that has the task's resource and its changes.
func (t *task) source() *drift.Finding {
	if t.predecessor != nil {
		return t.predecessor.Finding
	}
	return t.Finding
}

// change brings the live values of managed objects into their code, and lists those that it cannot.
func (r *run) change() error {
	byAddress := r.gatherObjects()
	permits := func(t *trial, address addrs.Address) bool {
		return byAddress[address] != nil && byAddress[address].hasOnlyGained(t)
	}
	initial := map[*object][]*difference{}
	for _, o := range r.objects {
		initial[o] = o.compare(r.code).differences
	}
	// Values come first, so that an element moves with what has changed in it.
	for _, lists := range []bool{false, true} {
		for again := true; again; {
			again = r.changeOnce(lists, permits)
		}
	}
	for _, o := range r.objects {
		o.conclude(initial[o])
	}
	return nil
}

func (r *run) gatherObjects() map[addrs.Address]*object {
	byAddress := map[addrs.Address]*object{}
	for _, t := range r.tasks {
		isReimported := t.predecessor != nil && t.resource != nil
		if t.Status != drift.Changed && !isReimported {
			continue
		}
		instance, why := r.locate(t)
		if instance == nil || t.item == nil {
			t.refuse(why.or(reason{text: reasonUndeclared}), exactChanges(t.source().Changes)...)
			continue
		}
		if byAddress[t.address] == nil {
			byAddress[t.address] = &object{run: r, address: t.address, resource: t.resource, whys: map[string]reason{}}
			r.objects = append(r.objects, byAddress[t.address])
		}
		byAddress[t.address].tasks = append(byAddress[t.address].tasks, t)
		r.fit(t.item, instance.Provider())
	}
	return byAddress
}

func exactChanges(changes []drift.Change) []mappings.Change {
	exact := make([]mappings.Change, len(changes))
	for i, change := range changes {
		exact[i] = change.Exact
		if change.Own != nil {
			exact[i].Path = change.Own
		}
	}
	return exact
}

// changeOnce searches for the edits of values, or of lists. It reports whether another search may find more.
func (r *run) changeOnce(lists bool, permits func(*trial, addrs.Address) bool) bool {
	var goals []*goal
	var noters []func()
	for _, o := range r.objects {
		c := o.compare(r.code)
		for _, d := range c.differences {
			if !d.isDrift() || (d.steps != nil) != lists {
				continue
			}
			g := o.goalFor(c, d)
			goals = append(goals, g)
			noters = append(noters, func() { o.whys[d.id] = g.why })
		}
	}
	before := r.code
	r.reach(goals, permits)
	for _, note := range noters {
		note()
	}
	isWaiting := func(g *goal) bool { return g.wasCrowdedOut && g.accepted == nil }
	return r.code != before && slices.ContainsFunc(goals, isWaiting)
}

func (o *object) goalFor(c *comparison, d *difference) *goal {
	p := o.newProposer(d.task, c.instance)
	g := &goal{address: o.address, attribute: d.path[0].Name}
	g.judge = func(t *trial, _ *candidate) (bool, reason) {
		after := o.compare(t.after)
		if after.instance == nil {
			return false, reason{text: "the value is part of the instance's key, so an edit would change its address"}
		}
		return !slices.ContainsFunc(after.differences, func(left *difference) bool { return left.id == d.id }), reason{}
	}
	objection := d.objection
	switch {
	case objection != "":
	case len(d.drifted) < len(d.changes):
		objection = "the edit would also take in a change that is ignored"
	case o.withdrawn[d.task.Finding] != "":
		objection = o.withdrawn[d.task.Finding]
	default:
		objection = o.release().objectionToSetting(o.resource, d.path)
	}
	if objection != "" {
		g.why = reason{text: objection, place: p.placeOfValue(d.path)}
		g.attribute = "" // what it reads is not to change
		return g
	}
	p.settle(d)
	g.candidates = p.finished()
	g.why = p.why.or(reason{place: p.placeOfValue(d.path)})
	// The evaluator gives a reference to a collection what the state has, which the next apply would replace.
	if live := d.task.item.Values[g.attribute]; !d.task.source().Translated && !isScalar(live) && live != nil {
		for i := range g.candidates {
			g.candidates[i].objects = config.State{o.address: {g.attribute: live}}
		}
	}
	return g
}

// hasOnlyGained reports whether all that a trial changes in the object's code brings it nearer to what is live.
func (o *object) hasOnlyGained(t *trial) bool {
	before, after := o.compare(t.before), o.compare(t.after)
	for _, path := range changedPaths(before.code, after.code) {
		mayChange := func(d *difference) bool { return d.isDrift() && d.objection == "" && d.zone.Overlaps(path) }
		if !slices.ContainsFunc(before.differences, mayChange) {
			return false
		}
	}
	was, is := before.signatures(), after.signatures()
	for signature := range is {
		if _, isOld := was[signature]; !isOld {
			return false
		}
	}
	for signature, mustStay := range was {
		if _, stays := is[signature]; mustStay && !stays {
			return false
		}
	}
	return true
}

// signatures returns a text for each change that names it in any reading, with whether it must stay.
func (c *comparison) signatures() map[string]bool {
	all := map[string]bool{}
	for _, d := range c.differences {
		mustStay := d.isKept || (d.isDrift() && (d.objection != "" || d.task.isWithdrawn))
		all[d.id] = mustStay
		for _, change := range d.changes {
			signature := d.id + " " + string(change.Edit)
			if change.Edit == mappings.Updated {
				signature += change.LivePath.String() + emit.Inline(change.Expected, nil)
			}
			all[signature] = mustStay
		}
	}
	return all
}

// conclude tells each task what was settled, and lists what was not.
func (o *object) conclude(initial []*difference) {
	c := o.compare(o.code)
	isLeft := map[string]bool{}
	for _, d := range c.differences {
		isLeft[d.id] = true
		if !d.isKept {
			d.task.left = append(d.task.left, d.path)
		}
		if !d.isDrift() {
			continue
		}
		why := o.whys[d.id]
		p := o.newProposer(d.task, c.instance)
		if why.place.file == "" {
			why.place = p.placeOfValue(d.path)
		}
		if why.text == "" {
			why = why.or(p.explain(d.path))
		}
		d.task.refuse(why, d.drifted...)
	}
	for _, d := range initial {
		if d.isDrift() && !isLeft[d.id] {
			d.task.isPatched = true
			d.task.settled = append(d.task.settled, d.path)
		}
	}
	for _, t := range o.tasks {
		o.listUnseen(t, c)
	}
}

// listUnseen lists the changes that no code can say, and that a comparison with the code therefore passes over.
func (o *object) listUnseen(t *task, c *comparison) {
	for _, change := range t.source().Changes {
		text := ""
		switch {
		case change.Outside:
			text = "the provider cannot hold this value, so no code can say it"
		case change.Own == nil && slices.ContainsFunc(o.resource.Ignored, change.Exact.Path.Within):
			text = "ignore_changes names it, so a plan passes over what the code says"
		case !c.passesOver(change.Exact):
			continue
		case t.item.HoldAt(change.Exact.LivePath) != "":
			text = reasonHeld + t.item.HoldAt(change.Exact.LivePath)
		case slices.ContainsFunc(t.item.Lifecycle.Ignored, func(ignored model.Ignored) bool {
			return change.Exact.LivePath.Within(ignored.Path)
		}):
			text = "the provider does not read this value back, so it needs an entry in ignore_changes too"
		default:
			continue
		}
		t.refuse(reason{text: text, place: o.newProposer(t, c.instance).placeOfValue(change.Exact.Path)}, change.Exact)
	}
}

// passesOver reports whether the code lacks a live value, and no difference says so.
func (c *comparison) passesOver(change mappings.Change) bool {
	isAbout := func(d *difference) bool { return d.isDrift() && d.live.Overlaps(change.LivePath) }
	return change.Edit == mappings.Updated && !slices.ContainsFunc(c.differences, isAbout) &&
		!agrees(change.Path.In(c.code), change.Live)
}

// argumentsOf returns the arguments of a provider block, with model.Unknown for what cannot be worked out.
func argumentsOf(provider *config.Provider) model.Object {
	arguments, _ := model.FromCty(provider.Body.Value()).(model.Object)
	return arguments
}

// fit amends a task's item for the provider block that it is to be managed through.
func (r *run) fit(item *mappings.Item, provider *config.Provider) {
	if r.catalog.FitToProvider != nil {
		item.Attributes = maps.Clone(item.Attributes)
		r.catalog.FitToProvider(argumentsOf(provider), item)
	}
}
