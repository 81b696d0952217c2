package patch

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/emit"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file compares the objects that a resource lists within itself, such as a security group's rules.

const reasonWhichMember = "it is not certain which element of the code stands for it"

// memberList is one inline attribute, as the state and the code have it.
type memberList struct {
	mappings.Translation
	object *object
	task   *task
	// childType is the type of the objects.
	childType string
	// attributes are the state's, with the code's elements in place of its own.
	attributes      model.Object
	stored, written []mappings.Part
	// drifted holds the ids of the objects that have changed.
	drifted map[string]bool
}

func (o *object) compareMembers(set *differenceSet, t *task, c *comparison) {
	byAttribute := map[string][]mappings.Change{}
	for _, change := range t.source().Changes {
		if name := change.Exact.Path[0].Name; change.Member {
			byAttribute[name] = append(byAttribute[name], change.Exact)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byAttribute)) {
		list := o.memberList(t, name, c.code)
		for _, change := range byAttribute[name] {
			switch change.Edit {
			case mappings.Added:
				list.compareAdded(set, change)
			case mappings.Removed:
				list.compareRemoved(set, change, byAttribute[name])
			default:
				list.compareUpdated(set, change, byAttribute[name])
			}
		}
		for _, part := range list.written {
			if !list.drifted[part.ImportID] {
				set.add(&difference{task: t, id: part.ImportID + emit.Inline(part.Element, nil), isKept: true})
			}
		}
	}
}

func (o *object) memberList(t *task, name string, code model.Object) *memberList {
	list := &memberList{object: o, task: t, attributes: maps.Clone(o.resource.Attributes), drifted: map[string]bool{}}
	list.attributes[name] = code[name]
	for _, child := range o.catalog.Types {
		for _, translation := range child.Drift.Translations {
			if translation.Type == o.resource.Type && translation.Inline == name && list.Parts == nil {
				list.Translation = translation
				list.childType = child.Name
			}
		}
	}
	list.stored = list.Parts(o.resource.Attributes)
	list.written = list.Parts(list.attributes)
	return list
}

// inCode returns the part of the code that has an id, and marks that as drifted.
func (l *memberList) inCode(id string) (mappings.Part, bool) {
	l.drifted[id] = true
	i := slices.IndexFunc(l.written, func(part mappings.Part) bool { return part.ImportID == id })
	if i < 0 {
		return mappings.Part{}, false
	}
	return l.written[i], true
}

// isUncertain reports whether the code has an element that is neither in the state nor live as it is evaluated.
func (l *memberList) isUncertain() bool {
	return l.attributes[l.Inline] == unknown || slices.ContainsFunc(l.written, func(part mappings.Part) bool {
		isStored := slices.ContainsFunc(l.stored, func(old mappings.Part) bool { return old.ImportID == part.ImportID })
		return !isStored && l.object.live[mappings.ID{Type: l.childType, ImportID: part.ImportID}] == nil
	})
}

func (l *memberList) add(set *differenceSet, id string, path model.Path, change mappings.Change) *difference {
	d := set.add(&difference{task: l.task, id: id, path: path, live: path, zone: path[:1]})
	d.note(change, true)
	d.takesBlocks = len(path) == 1 && l.takesBlocks(change)
	if isSecret(change) {
		d.objection = reasonSecret
	}
	return d
}

// takesBlocks reports whether the list is an attribute of objects, and no nested block of the schema.
func (l *memberList) takesBlocks(change mappings.Change) bool {
	resource, err := l.object.catalog.Table.Resource(l.task.item.Type.Name)
	if err != nil || resource.Attributes[l.Inline] == nil || resource.Attributes[l.Inline].Nesting != "" {
		return false
	}
	return model.Holds[model.Object](change.Live) || model.Holds[model.Object](change.Expected)
}

func (l *memberList) compareAdded(set *differenceSet, change mappings.Change) {
	alone := maps.Clone(l.attributes)
	alone[l.Inline] = model.List{change.Live}
	for _, part := range l.Parts(alone) {
		if _, isWritten := l.inCode(part.ImportID); isWritten {
			return
		}
	}
	d := l.add(set, l.Inline, change.Path[:1], change)
	// New elements come last, so their positions need only lie beyond the list's end.
	position := len(l.attributes.List(l.Inline)) + len(d.steps)
	d.steps = append(d.steps, step{edit: mappings.Added, to: position, value: change.Live})
	if model.Holds[model.Keyword](l.attributes[l.Inline]) && l.isUncertain() {
		d.objection = "the code has an element that cannot be worked out, and that may be this one"
	}
}

// storedFor returns the parts of the state at the element that a change is to.
func (l *memberList) storedFor(change mappings.Change) []mappings.Part {
	return slices.DeleteFunc(slices.Clone(l.stored), func(part mappings.Part) bool {
		isAnother := change.Edit == mappings.Removed && !model.Equal(part.Element, change.Expected)
		return isAnother || !change.Path.Within(part.At)
	})
}

func (l *memberList) compareRemoved(set *differenceSet, change mappings.Change, all []mappings.Change) {
	stored := l.storedFor(change)
	if len(stored) == 0 {
		return // another type's translation of the attribute speaks of the same element
	}
	part, isWritten := l.inCode(stored[0].ImportID)
	if !isWritten {
		if l.isUncertain() {
			l.add(set, stored[0].ImportID, change.Path[:1], change).objection = reasonWhichMember
		}
		return
	}
	if !l.hasSurvivor(part.At, all) {
		d := l.add(set, l.Inline, change.Path[:1], change)
		removal := step{edit: mappings.Removed, from: part.At[1].Index}
		isRemoval := func(s step) bool { return s.edit == removal.edit && s.from == removal.from }
		if !slices.ContainsFunc(d.steps, isRemoval) {
			d.steps = append(d.steps, removal)
		}
		return
	}
	l.removePeer(set, part, change)
}

// hasSurvivor reports whether an element of the code also stands for an object that is not removed.
func (l *memberList) hasSurvivor(element model.Path, all []mappings.Change) bool {
	return slices.ContainsFunc(l.written, func(part mappings.Part) bool {
		return part.At.Within(element) && !slices.ContainsFunc(all, func(change mappings.Change) bool {
			isThis := func(old mappings.Part) bool { return old.ImportID == part.ImportID }
			return change.Edit == mappings.Removed && slices.ContainsFunc(l.storedFor(change), isThis)
		})
	})
}

// removePeer takes one object out of an element that stands for several, as a rule does for each of its ranges.
func (l *memberList) removePeer(set *differenceSet, part mappings.Part, change mappings.Change) {
	own, _ := part.Element.(model.Object)
	for _, name := range own.Keys() {
		path := part.At.Attribute(name)
		peer := own.List(name)
		switch {
		case len(peer) == 1:
			isPeer := func(v model.Value) bool { return isSame(v, peer[0]) }
			from := slices.IndexFunc(elementsOf(path.In(l.attributes)), isPeer)
			l.add(set, part.ImportID, path, change).steps = []step{{edit: mappings.Removed, from: from}}
			return
		case own[name] == model.Bool(true):
			l.add(set, part.ImportID, path, change).wanted = model.Bool(false)
			return
		}
	}
	l.add(set, part.ImportID, part.At, change).objection = reasonWhichMember
}

func (l *memberList) compareUpdated(set *differenceSet, change mappings.Change, all []mappings.Change) {
	stored := l.storedFor(change)
	if len(stored) == 0 {
		return
	}
	within := change.Path[len(stored[0].At):]
	id := stored[0].ImportID + " " + within.String()
	part, isWritten := l.inCode(stored[0].ImportID)
	if !isWritten {
		l.add(set, id, change.Path[:1], change).objection = reasonWhichMember
		return
	}
	for _, peer := range stored {
		l.drifted[peer.ImportID] = true
	}
	path := slices.Concat(part.At, within)
	written := path.In(l.attributes)
	if agrees(written, change.Live) {
		return
	}
	alike := slices.DeleteFunc(slices.Clone(all), func(other mappings.Change) bool {
		return other.Path.String() != change.Path.String() || !model.Equal(other.Live, change.Live)
	})
	d := l.add(set, id, path, change)
	d.wanted = change.Live
	switch {
	case len(alike) < len(stored):
		d.objection = "it is shared: the element stands for several objects, and not all of them have changed so"
	case written != unknown && !agrees(written, change.Expected):
		d.objection = reasonConflict
	}
}

// agrees reports whether code says a value, or leaves unset one that is empty.
func agrees(written, value model.Value) bool {
	return meansTheSame(written, value) || (model.IsZero(written) && model.IsZero(value))
}
