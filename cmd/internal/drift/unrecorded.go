package drift

import (
	"maps"
	"slices"
	"strings"

	"github.com/import-infra/import-infra/mappings"
	"github.com/import-infra/import-infra/mappings/model"
)

// This file compares what a state does not hold, against the snapshot or the lock file.

// compareWatched adds the changes to what the provider cannot hold. Without an earlier reading, that is unchecked.
func (d *difference) compareWatched(e *expectation, item *mappings.Item) {
	if item.Watched == nil {
		return
	}
	before, isWhole := e.watched(item.Type)
	after := maps.Clone(item.Watched)
	for _, name := range after.Keys() {
		_, known := before[name]
		known = known || isWhole
		if holdsMask(model.List{before[name], after[name]}) || (!known && !model.IsZero(after[name])) {
			d.unchecked = append(d.unchecked, model.Path{}.Attribute(name))
		}
		if !known {
			delete(after, name)
		}
	}
	for _, exact := range mappings.DocumentChanges(before, after) {
		exact.Path[0].Key = false // it reads as an attribute
		exact.LivePath = exact.Path
		change := newChange(exact)
		change.Outside = true
		d.changes = append(d.changes, change)
		d.expected[exact.Path[0].Name] = before[exact.Path[0].Name]
	}
}

func holdsMask(v model.Value) bool { return strings.Contains(model.JSON(v), mappings.Redacted) }

// watched returns the earlier reading of what a type watches, and whether that is all of it.
func (e *expectation) watched(t *mappings.Type) (values model.Object, isWhole bool) {
	values = model.Object{}
	switch {
	case e.earlier != nil:
		return e.earlier.Watched, true
	case e.entry != nil:
		maps.Copy(values, e.entry.Watched)
		isWhole = e.entry.Watched != nil
	}
	if t.Drift.WatchedInState != nil {
		maps.Copy(values, t.Drift.WatchedInState(e.attributes()))
	}
	return values, isWhole
}

// compareWithLock adds the changes to attributes that an import leaves empty, against what generate wrote.
func (c *checker) compareWithLock(d *difference, e *expectation, item *mappings.Item) error {
	if e.entry == nil {
		return nil
	}
	written := model.Object{}
	for _, name := range slices.Concat(e.entry.Model.Keys(), item.Attributes.Keys()) {
		if e.leavesToLock(name, item) {
			written[name] = e.entry.Model[name]
		}
	}
	if len(written) == 0 {
		return nil
	}
	unpacked, err := model.Unpack(written)
	if err != nil {
		return err
	}
	before, _ := literal(unpacked).(model.Object)
	after, _ := literal(item.Attributes.Pick(written.Keys()...)).(model.Object)
	live := *item
	live.Values = after
	comparison, err := c.Survey.Catalog.Compare(mappings.Expected{Attributes: before, Observed: true}, &live)
	for _, exact := range comparison.Changes {
		name := exact.Path[0].Name
		d.changes = append(d.changes, newChange(exact))
		d.expected[name] = before[name]
	}
	d.unchecked = slices.DeleteFunc(d.unchecked, func(path model.Path) bool {
		_, compared := written[path[0].Name]
		return compared && !model.Holds[model.Variable](item.Attributes[path[0].Name]) // the lock file has no secret
	})
	return err
}

// leavesToLock reports whether the lock file is the only record of an attribute: the provider does not
// read it back, the state lacks it, and the user has neither taken it out of the code nor chosen to ignore it.
func (e *expectation) leavesToLock(name string, item *mappings.Item) bool {
	path := model.PathTo(name)
	if !model.IsZero(e.attributes()[name]) || !item.IsNotReadBack(name) {
		return false
	}
	if model.Holds[model.File](item.Attributes[name]) {
		return false
	}
	ignoredAsWritten := slices.ContainsFunc(e.entry.Lifecycle.Ignored, func(ignored model.Ignored) bool {
		return path.Within(ignored.Path)
	})
	takenOut := e.resource.block != nil && e.entry.Model[name] != nil && !e.resource.sets(name)
	return !takenOut && (ignoredAsWritten || !e.resource.ignores(path))
}
