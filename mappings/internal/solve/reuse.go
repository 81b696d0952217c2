package solve

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/import-infra/import-infra/mappings/model"
)

// All solves objects, so many at a time, and calls done after each. The first object of a shape is
// solved in full, and the others start from its result. The solutions do not depend on timing.
func All(ctx context.Context, objects []Object, parallelism int, done func()) []Solution {
	solutions := make([]Solution, len(objects))
	var firsts []int
	others := map[int][]int{}
	firstOf := map[[sha256.Size]byte]int{}
	for i, object := range objects {
		shape := shapeOf(object)
		if first, seen := firstOf[shape]; seen {
			others[first] = append(others[first], i)
			continue
		}
		firstOf[shape] = i
		firsts = append(firsts, i)
	}

	var examples sync.Map
	var workers errgroup.Group
	workers.SetLimit(parallelism)
	start := func(i int, example *solver) {
		workers.Go(func() error {
			defer done()
			s := newSolver(objects[i])
			if err := s.solveLike(ctx, example); err != nil {
				solutions[i].Err = err
				return nil
			}
			solutions[i] = s.solution()
			if len(others[i]) > 0 && s.best.quiet {
				examples.Store(i, s)
			}
			return nil
		})
	}
	for _, i := range firsts {
		start(i, nil)
	}
	_ = workers.Wait() // each error is in its solution
	for _, first := range firsts {
		found, _ := examples.Load(first)
		example, _ := found.(*solver)
		for _, i := range others[first] {
			start(i, example)
		}
	}
	_ = workers.Wait()
	return solutions
}

// shapeOf is the same for objects of one type whose fields are null, zero and JSON in the same places.
func shapeOf(object Object) [sha256.Size]byte {
	shape := []byte(object.Type())
	for _, f := range newTree(object).all {
		shape = fmt.Appendln(shape, f.name, f.value == nil, f.zero(), document(f.value) != nil, len(f.elements))
	}
	return sha256.Sum256(shape)
}

// solveLike tries the switches of a solved object of the same shape, if there is one. They stand
// only if the provider confirms them, in a plan and in a plan to create. Otherwise it starts afresh.
func (s *solver) solveLike(ctx context.Context, example *solver) error {
	if example == nil {
		return s.solve(ctx)
	}
	all, defaulted := s.settingsLike(example)
	var err error
	s.best, err = s.try(ctx, all)
	if err == nil && s.best.quiet && example.hasPlannedCreate() {
		s.created, s.createErrors, err = s.create(ctx, all)
	}
	if err != nil || !s.best.quiet || (s.created == nil) != (example.created == nil) || !s.agrees(defaulted, example) {
		s.created, s.createErrors = nil, nil
		return s.solve(ctx)
	}
	for _, f := range example.placeholders {
		s.placeholders = append(s.placeholders, s.tree.all[f.index])
	}
	return nil
}

// settingsLike adapts an example's switches to this object's values.
// It also returns the fields that it leaves out for being the default.
func (s *solver) settingsLike(example *solver) (all settings, defaulted []*field) {
	all = example.best.settings.with()
	for i, f := range s.tree.all {
		theirs := example.tree.all[i]
		fallback, hasDefault := example.defaults[theirs]
		isDefault := hasDefault && model.Equal(f.value, fallback)
		switch same := model.Equal(f.value, theirs.value); {
		case same && all[i].redundant:
			defaulted = append(defaulted, f)
		case isDefault && !same:
			all[i] = setting{redundant: true}
			defaulted = append(defaulted, f)
		case same || !f.configurable() || f.zero() || all[i].duplicate || (f.Deprecated && !hasDefault):
		case all[i].form == absent: // what was a default, or was refused, says nothing of this value
			all[i] = setting{form: live}
		}
	}
	return all, defaulted
}

// agrees reports whether the plan to create gives each of the fields the default that it had in the example.
func (s *solver) agrees(fields []*field, example *solver) bool {
	values := s.tree.valuesIn(s.created)
	for _, f := range fields {
		if !alike(example.defaults[example.tree.all[f.index]], values[f], s.best.legacy) {
			return false
		}
	}
	return true
}
