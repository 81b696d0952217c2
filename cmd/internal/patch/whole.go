package patch

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/cmd/internal/tf/config"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

const (
	reasonConflict = "conflict: the code differs from the state too, which is a change that is not applied yet"
	reasonHeld     = "the provider would plan a change whatever is written: "
)

// wholeComparison compares a resource with a live object of its own type.
type wholeComparison struct {
	mappings.CodeComparison
	task *task
	code model.Object
	// inherited is what the provider block adds to the code, and wanted the object as generate would write it.
	inherited, wanted model.Object
	ignored           []model.Path
}

// compareCode compares some code of an instance with a live object, as a plan from a state would.
func (r *run) compareCode(
	instance *config.Instance, code model.Object, state mappings.Expected, t *task,
) *wholeComparison {
	w := &wholeComparison{task: t, code: code, ignored: state.Ignored}
	w.wanted, _ = literally(t.item.Attributes).(model.Object)
	hooks := r.catalog.Drift
	if hooks.IgnoredByProvider != nil {
		state.Ignored = slices.Concat(state.Ignored, hooks.IgnoredByProvider(argumentsOf(instance.Provider()), t.item))
	}
	if hooks.Inherited != nil {
		w.inherited, state.Attributes = hooks.Inherited(argumentsOf(instance.Provider()), state.Attributes)
	}
	planned := maps.Clone(code)
	for name := range w.inherited {
		if code[name] != unknown {
			members := maps.Clone(w.inherited.Object(name))
			maps.Copy(members, code.Object(name))
			planned[name] = members
		}
	}
	w.CodeComparison, _ = r.catalog.CompareCode(planned, state, t.item) // drift has compiled the type
	return w
}

func (o *object) compareWhole(set *differenceSet, t *task, c *comparison) {
	stored := o.resource
	state := mappings.Expected{Attributes: stored.Attributes, Ignored: stored.Ignored, Sensitive: stored.Sensitive}
	w := o.compareCode(c.instance, c.code, state, t)
	var own []*difference
	for _, change := range w.Pending {
		d := w.locate(change)
		if d == nil {
			continue
		}
		d = set.add(d)
		d.note(change, isDrift(change, t.source().Changes))
		if len(d.changes) == 1 {
			own = append(own, d)
		}
		if d.steps != nil {
			d.steps = append(d.steps, w.stepFor(d, change))
		}
	}
	for _, d := range own {
		if d.objection == "" {
			d.objection = w.objection(d)
		}
	}
}

// locate follows a change's path for as long as both the code and the wanted value have something
// there. It returns nil if the code leaves the value to the provider, and so has nothing to say.
func (w *wholeComparison) locate(change mappings.Change) *difference {
	length := len(change.Path)
	rearranges := change.Edit != mappings.Updated
	if rearranges {
		length--
	}
	for depth := 1; depth <= length; depth++ {
		if w.endsAt(change, depth) {
			length = depth
			rearranges = false
		}
	}
	d := &difference{task: w.task, path: change.Path[:length], live: change.LivePath[:length], zone: change.Path[:1]}
	d.id = d.live.String()
	d.outer = func(length int) (model.Value, bool) { return w.wantedAt(d.live[:length]) }
	if rearranges {
		d.id += " elements"
		d.steps = []step{}
		return d
	}
	wanted, found := w.wantedAt(d.live)
	live := d.live.In(w.task.item.Values)
	isInherited := d.path.In(w.inherited) != nil
	switch {
	case found && wanted == nil && d.path.In(w.code) == nil && !isInherited:
		return nil
	case isInherited && live == nil:
		d.objection = "it comes from the provider's default_tags, which other resources share"
	case !found && length == len(change.Path):
		d.wanted = change.Live
	case wanted == nil && (isInherited || w.isPlainDefault(d.live)):
		d.wanted = live
	case !found, wanted == nil && !model.IsZero(live) && !w.task.item.IsDefault(d.live, live):
		d.objection = "the live value cannot be written there"
	default:
		d.wanted = wanted
	}
	return d
}

// endsAt reports whether the value at the first steps of a change's path is to be written as a whole.
func (w *wholeComparison) endsAt(change mappings.Change, depth int) bool {
	path, live := change.Path[:depth], change.LivePath[:depth]
	if depth == 1 && len(change.Path) > 1 && w.inherited[path[0].Name] != nil {
		return false
	}
	switch path.In(w.code).(type) {
	case model.Object, model.List:
		wanted, _ := w.wantedAt(live)
		return wanted == nil && model.IsZero(live.In(w.task.item.Values)) && !w.isPlainDefault(change.LivePath)
	}
	return true
}

func (w *wholeComparison) isPlainDefault(live model.Path) bool {
	value := live.In(w.task.item.Values)
	return model.Text(value) != "" && w.task.item.IsDefault(live, value)
}

// wantedAt returns what generate would write at a live path. It is not found
// within a list of which generate leaves elements out.
func (w *wholeComparison) wantedAt(live model.Path) (wanted model.Value, found bool) {
	for i, step := range live {
		list := live[:i]
		if step.IsIndex() && len(elementsOf(list.In(w.wanted))) != len(elementsOf(list.In(w.task.item.Values))) {
			return nil, false
		}
	}
	return live.In(w.wanted), true
}

func (w *wholeComparison) stepFor(d *difference, change mappings.Change) step {
	s := stepOf(change)
	if wanted, found := w.wantedAt(change.LivePath); found && change.Edit == mappings.Added {
		s.value = wanted
	}
	if model.Holds[model.Variable](s.value) {
		d.objection = reasonSecret
	}
	return s
}

func stepOf(change mappings.Change) step {
	s := step{edit: change.Edit, from: change.Path[len(change.Path)-1].Index}
	s.to = change.LivePath[len(change.LivePath)-1].Index
	if change.Edit == mappings.Added {
		s.value = change.Live
	}
	return s
}

// isDrift tells a difference that the platform made from one that only the code made, or that a rule ignores.
func isDrift(pending mappings.Change, drifted []drift.Change) bool {
	leaves := func(change mappings.Change) bool {
		return change.Edit == mappings.Removed || change.Edit == mappings.Moved
	}
	return slices.ContainsFunc(drifted, func(found drift.Change) bool {
		switch change := found.Exact; {
		case found.Member || found.Outside:
			return false
		case leaves(change) && change.Edit == pending.Edit:
			return listOf(change.LivePath).Within(listOf(pending.LivePath)) &&
				len(change.LivePath) == len(pending.LivePath)
		case leaves(pending):
			return !leaves(change) && listOf(pending.LivePath).Within(change.LivePath)
		case leaves(change):
			return listOf(change.LivePath).Within(pending.LivePath)
		default:
			return pending.LivePath.Overlaps(change.LivePath)
		}
	})
}

func listOf(element model.Path) model.Path { return element[:len(element)-1] }

func isSecret(change mappings.Change) bool {
	return change.Sensitive() && change.Edit != mappings.Moved
}

// objection says why a difference must be left alone whatever is written there, or is "".
func (w *wholeComparison) objection(d *difference) string {
	item := w.task.item
	switch {
	case slices.ContainsFunc(d.changes, isSecret), model.Holds[model.Variable](d.wanted):
		return reasonSecret
	case slices.ContainsFunc(w.Unapplied, d.conflictsWith):
		return reasonConflict
	case w.Shifted[d.path[0].Name]:
		return "the list has elements that the platform does not report, so it is not certain which one changed"
	case item.HoldAt(d.live) != "":
		return reasonHeld + item.HoldAt(d.live)
	}
	for _, ignored := range item.Lifecycle.Ignored {
		if ignored.Path.Overlaps(d.live) {
			return "the live value needs " + ignored.Path.String() + " in ignore_changes"
		}
	}
	for _, ignored := range w.ignored {
		if ignored.Within(d.path) {
			return "ignore_changes names " + ignored.String() + ", which the edit would disturb"
		}
	}
	return ""
}

// conflictsWith reports whether an edit of the difference would touch a change that is not applied yet.
func (d *difference) conflictsWith(unapplied mappings.Change) bool {
	rearranges := d.steps != nil
	isOfTheList := !rearranges || len(unapplied.Path) == len(d.path)+1
	if unapplied.Edit != mappings.Updated && listOf(unapplied.Path).Within(d.path) && isOfTheList {
		return true
	}
	if rearranges && len(unapplied.Path) > len(d.path) { // it is within an element, which may stay
		return slices.ContainsFunc(d.changes, func(change mappings.Change) bool {
			return change.Edit == mappings.Removed && unapplied.Path.Within(change.Path)
		})
	}
	return (unapplied.Edit == mappings.Updated || unapplied.Edit == mappings.Removed) && unapplied.Path.Overlaps(d.path)
}
