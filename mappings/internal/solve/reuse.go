package solve

import (
	"context"
	"crypto/sha256"
	"fmt"
	"iter"
	"sync"

	"github.com/import-infra/import-infra/mappings/model"
)

// All solves objects as they come, so many at a time, and calls done after each. The first object of a
// shape is solved in full, and the others start from its result. The solutions do not depend on timing.
func All(ctx context.Context, objects iter.Seq[Object], parallelism int, done func()) []*Solution {
	slots := make(chan struct{}, parallelism)
	// solveInto returns the solver if it can be an example.
	solveInto := func(solution *Solution, example *solver) *solver {
		slots <- struct{}{}
		defer func() { <-slots }()
		defer done()
		s := newSolver(solution.Object)
		solution.Err = s.solveLike(ctx, example)
		if solution.Err != nil {
			return nil
		}
		*solution = s.solution()
		if !s.best.quiet {
			return nil
		}
		return s
	}

	var solutions []*Solution
	var workers sync.WaitGroup
	firsts := map[[sha256.Size]byte]func() *solver{}
	for object := range objects {
		solution := &Solution{Object: object}
		solutions = append(solutions, solution)
		shape := shapeOf(object)
		if first, seen := firsts[shape]; seen {
			workers.Go(func() { solveInto(solution, first()) })
			continue
		}
		first := sync.OnceValue(func() *solver { return solveInto(solution, nil) })
		firsts[shape] = first
		workers.Go(func() { first() })
	}
	workers.Wait()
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
