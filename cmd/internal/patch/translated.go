package patch

import (
	"maps"
	"slices"

	"github.com/import-infra/import-infra/cmd/internal/drift"
	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file compares a resource that is of another type or release than its live object, such as a
// queue's policy, or a record of Cloudflare's provider 4.

const reasonOtherShape = "the resource holds it in another form than the live object, and that is not translated back"

func (o *object) compareTranslated(set *differenceSet, t *task, c *comparison) {
	for _, translation := range t.item.Type.Drift.Translations {
		if translation.Type != o.resource.Type || translation.Inline != "" {
			continue
		}
		attributes, _ := laidOver(o.resource.Attributes, c.code).(model.Object)
		for name, synonym := range translation.Synonyms {
			if c.code[synonym] != nil {
				attributes[name] = attributes[synonym]
			}
		}
		parts := translation.Parts(attributes)
		for _, part := range parts {
			isItem := func(id mappings.ID) bool { return id.ImportID == part.ImportID }
			if slices.ContainsFunc(t.item.IDs(), isItem) || (t.predecessor != nil && len(parts) == 1) {
				tr := &translatedPart{object: o, task: t, Translation: translation, part: part, code: c.code}
				tr.attributes = attributes
				tr.compare(set)
			}
		}
	}
}

// laidOver returns code with the state's value wherever it says nothing, or cannot be worked out.
// Elements are taken for the same only if each side has one.
func laidOver(stored, code model.Value) model.Value {
	switch code := code.(type) {
	case nil, model.Keyword:
		return stored
	case model.Object:
		old, _ := stored.(model.Object)
		object := model.Object{}
		maps.Copy(object, old)
		for name, member := range code {
			object[name] = laidOver(old[name], member)
		}
		return object
	case model.List:
		if old := elementsOf(stored); len(old) == 1 && len(code) == 1 {
			return model.List{laidOver(old[0], code[0])}
		}
	}
	return code
}

// translatedPart is what one resource's code expects of one live object.
type translatedPart struct {
	mappings.Translation
	object *object
	task   *task
	part   mappings.Part
	// attributes are the code laid over the state.
	code, attributes model.Object
}

func (tr *translatedPart) compare(set *differenceSet) {
	item := tr.task.item
	expected := mappings.Expected{Attributes: tr.part.Over(item.Values)}
	comparison, _ := tr.object.catalog.Compare(expected, item) // drift has compiled the type
	for _, change := range comparison.Changes {
		own := tr.part.OwnPath(change.Path)
		if own == nil {
			continue
		}
		isDrifted := isDrift(change, tr.task.source().Changes)
		d := &difference{task: tr.task, live: change.LivePath, wanted: change.Live}
		change.Path = tr.inCode(own)
		d.path = change.Path
		if change.Edit != mappings.Updated && change.Path[len(change.Path)-1].IsIndex() {
			d.path, d.live = listOf(d.path), listOf(d.live)
			d.steps = []step{}
			d.id = "elements of "
		}
		if d.steps == nil && model.IsZero(change.Live) && d.path.In(tr.code) == nil {
			continue // the code says nothing, and there is nothing to say
		}
		d.id += d.live.String()
		d.zone = d.path
		d = set.add(d)
		d.note(change, isDrifted)
		tr.complete(d, change)
	}
}

// inCode returns a path with a step into each block that holds what the live object has as an object.
func (tr *translatedPart) inCode(own model.Path) model.Path {
	var path model.Path
	for _, step := range own {
		if _, isBlocks := tr.sample(path).(model.List); isBlocks && !step.IsIndex() {
			path = path.Index(0)
		}
		path = append(path, step)
	}
	if synonym := tr.Synonyms[path[0].Name]; tr.code[synonym] != nil {
		path[0].Name = synonym
	}
	return path
}

// sample returns what the state has at a path, in whichever elements have the most there.
func (tr *translatedPart) sample(path model.Path) model.Value {
	values := model.List{tr.object.resource.Attributes}
	for _, step := range path {
		var next model.List
		for _, value := range values {
			if step.IsIndex() {
				next = append(next, elementsOf(value)...)
			} else if member := (model.Path{step}).In(value); member != nil {
				next = append(next, member)
			}
		}
		values = next
	}
	if len(values) == 0 {
		return nil
	}
	return slices.MaxFunc(values, func(a, b model.Value) int { return len(model.JSON(a)) - len(model.JSON(b)) })
}

// complete gives a difference its step or its objection.
func (tr *translatedPart) complete(d *difference, change mappings.Change) {
	var fits bool
	if d.steps != nil {
		s := stepOf(change)
		s.value, fits = tr.shaped(change.Path, s.value)
		d.steps = append(d.steps, s)
	} else {
		d.wanted, fits = tr.shaped(d.path, d.wanted)
		written := d.path.In(tr.attributes)
		fits = fits && agrees(written, change.Expected)
	}
	switch {
	case isSecret(change), slices.ContainsFunc(tr.object.resource.Sensitive, d.path.Overlaps):
		d.objection = reasonSecret
	case slices.Contains(tr.Unrefreshed, d.path[0].Name):
		d.objection = "this release of the provider does not read it back, and would replace the object to change it"
	case !fits:
		d.objection = reasonOtherShape
	case d.steps == nil && slices.ContainsFunc(tr.task.source().Changes, func(found drift.Change) bool {
		return isUnapplied(change, found.Exact)
	}):
		d.objection = reasonConflict
	}
}

// isUnapplied reports whether the code and the state say different things of the place that a change is at.
func isUnapplied(pending, drifted mappings.Change) bool {
	isSamePlace := drifted.Edit == mappings.Updated && drifted.LivePath.String() == pending.LivePath.String()
	areUnset := model.IsZero(pending.Expected) && model.IsZero(drifted.Expected)
	return isSamePlace && !areUnset && !meansTheSame(pending.Expected, drifted.Expected)
}

// shaped returns a live value as the resource takes it at a path. It returns false unless the state
// shows that the resource has a place for each part of it.
func (tr *translatedPart) shaped(path model.Path, value model.Value) (model.Value, bool) {
	if last := path[len(path)-1]; !last.IsIndex() && !last.Key {
		holder, _ := tr.sample(listOf(path)).(model.Object)
		if _, isKnown := holder[last.Name]; !isKnown {
			return nil, false
		}
	}
	object, isObject := value.(model.Object)
	if !isObject {
		return value, !model.Holds[model.Object](value)
	}
	_, isBlock := tr.sample(path).(model.List)
	if isBlock {
		path = path.Index(0)
	}
	shaped := model.Object{}
	for name, member := range object {
		var fits bool
		shaped[name], fits = tr.shaped(path.Attribute(name), member)
		if !fits {
			return nil, false
		}
	}
	if isBlock {
		return model.Blocks{shaped}, true
	}
	return shaped, true
}
